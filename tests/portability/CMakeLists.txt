# The library and the tests of its bits alone, for the other compilers and machines that
# make/portability.mk names.
cmake_minimum_required(VERSION 3.22...3.25)
project(volery_portability LANGUAGES C CXX)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(VOLERY_INSTALL ON)  # for the shared library on Windows
set(VOLERY_WERROR ON)
add_subdirectory(${root} volery)

# The system's GoogleTest is compiled for this machine only.
set(GOOGLETEST_SOURCES /usr/src/googletest/googletest CACHE PATH "GoogleTest's source folder")
add_library(gtest STATIC
  ${GOOGLETEST_SOURCES}/src/gtest-all.cc ${GOOGLETEST_SOURCES}/src/gtest_main.cc)
target_include_directories(gtest SYSTEM PUBLIC ${GOOGLETEST_SOURCES} ${GOOGLETEST_SOURCES}/include
  ${GOOGLETEST_SOURCES}/../googlemock/include)
target_compile_options(gtest PRIVATE -O0)

add_executable(same_bits ../engine/same_bits_test.cpp ../engine/random_scene.cpp)
target_include_directories(same_bits PRIVATE ..)
target_link_libraries(same_bits PRIVATE volery volery_options gtest)

add_executable(first_flock ${root}/examples/c/first_flock.c)
target_link_libraries(first_flock PRIVATE volery::shared)

enable_testing()
add_test(NAME same_bits COMMAND same_bits --gtest_filter=${ONLY})
add_test(NAME shared_library COMMAND first_flock)
set_tests_properties(same_bits PROPERTIES FAIL_REGULAR_EXPRESSION "Running 0 tests")
