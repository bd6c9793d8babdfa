# A user's project, which takes Volery from the git repository at URL.
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES C CXX)

include(FetchContent)
FetchContent_Declare(volery GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(volery)

add_executable(game first_flock.c)
target_link_libraries(game PRIVATE volery::volery)
