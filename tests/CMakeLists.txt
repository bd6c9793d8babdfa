# Each folder here is one GoogleTest program, test_FOLDER. support/ holds their shared headers.
# A folder's setup.cmake, if it has one, adds what its program needs besides.
find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

set(VOLERY_SHARED_DATA "$ENV{VOLERY_SHARED}/data" CACHE PATH
  "Real meshes, terrain and tracks. Tests that need them are skipped where they are absent")
set(VOLERY_TEST_TIMEOUT 300 CACHE STRING "How many seconds a test may take")

file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
file(GLOB setups CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */setup.cmake)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE areas)
list(REMOVE_DUPLICATES areas)
foreach(part cli draw record view)
  if(NOT TARGET volery_${part})
    list(REMOVE_ITEM areas ${part})
  endif()
endforeach()
if(NOT VOLERY_WITH_GPU)
  list(REMOVE_ITEM areas gpu)
endif()

foreach(area IN LISTS areas)
  set(sources ${test_sources})
  list(FILTER sources INCLUDE REGEX "^${area}/")
  add_executable(test_${area} ${sources})
  target_include_directories(test_${area} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ../apps)
  target_link_libraries(test_${area} PRIVATE volery_tracks volery_options GTest::gmock_main rapidcheck)
  target_compile_definitions(test_${area} PRIVATE
    VOLERY_SHARED_DATA="${VOLERY_SHARED_DATA}"
    VOLERY_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    VOLERY_PROGRAM="${PROJECT_BINARY_DIR}/volery${CMAKE_EXECUTABLE_SUFFIX}")
  # Compiling the tests takes longer than running them.
  target_compile_options(test_${area} PRIVATE
    $<$<AND:$<NOT:$<CONFIG:Debug>>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O1>)
  if(NOT area STREQUAL gpu)
    gtest_discover_tests(test_${area} TEST_PREFIX ${area}. DISCOVERY_MODE PRE_TEST
      DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT ${VOLERY_TEST_TIMEOUT} ENVIRONMENT RC_PARAMS=seed=1)
  endif()
  if(${area}/setup.cmake IN_LIST setups)
    include(${area}/setup.cmake)
  endif()
endforeach()

if(TARGET test_cli)
  add_dependencies(test_cli volery_cli)
endif()

# An outside reader of meshes, and a writer of PNGs.
find_package(tinyobjloader REQUIRED)
target_link_libraries(test_solid PRIVATE tinyobjloader::tinyobjloader)
target_compile_definitions(test_solid PRIVATE STB_IMAGE_WRITE_IMPLEMENTATION STB_IMAGE_WRITE_STATIC)

# Each example is a whole program, which may write where it runs.
file(GLOB examples CONFIGURE_DEPENDS ../examples/c/*.c ../examples/cpp/*.cpp)
foreach(source IN LISTS examples)
  string(REGEX REPLACE ".*/(c|cpp)/(.*)\\.c(pp)?$" "\\1_\\2" name ${source})
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE volery::shared)
  set_target_properties(example_${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  if(NOT MSVC)
    target_link_libraries(example_${name} PRIVATE m)
    target_compile_options(example_${name} PRIVATE
      -Wall -Wextra -pedantic $<$<BOOL:${VOLERY_WERROR}>:-Werror>)
  endif()
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/examples/${name})
  add_test(NAME example.${name} COMMAND example_${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/examples/${name})
endforeach()
