# A user's project in one language, which links SOURCE to each of the installed libraries.
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES ${LANGUAGE})

find_package(volery 0.1 REQUIRED)
foreach(library volery static)
  add_executable(with_${library} ${SOURCE})
  target_link_libraries(with_${library} PRIVATE volery::${library})
endforeach()
