# The library and the tests of its bits alone, for the other compilers and machines that
# make/portability.mk names. ONLY filters those tests. With EXPECTED_PROGRAM, it also builds the
# program, and compares its files with that one's.
cmake_minimum_required(VERSION 3.22...3.25)
project(volery_portability LANGUAGES C CXX)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(VOLERY_INSTALL ON)  # for the shared library on Windows
option(VOLERY_WERROR "" ON)
if(EXPECTED_PROGRAM)
  set(VOLERY_BUILD_APP ON)
  set(VOLERY_WITH_VIEWER OFF)
endif()
add_subdirectory(${root} volery)

# The system's GoogleTest is compiled for this machine only.
set(GOOGLETEST_SOURCES /usr/src/googletest/googletest CACHE PATH "GoogleTest's source folder")
add_library(gtest STATIC
  ${GOOGLETEST_SOURCES}/src/gtest-all.cc ${GOOGLETEST_SOURCES}/src/gtest_main.cc)
target_include_directories(gtest SYSTEM PUBLIC ${GOOGLETEST_SOURCES} ${GOOGLETEST_SOURCES}/include
  ${GOOGLETEST_SOURCES}/../googlemock/include)
target_compile_features(gtest PUBLIC cxx_std_20)
target_compile_options(gtest PRIVATE -w $<$<NOT:$<BOOL:${MSVC}>>:-O0>)

add_executable(same_bits ../engine/same_bits_test.cpp ../engine/random_scene.cpp
  ../engine/simd_test.cpp ../engine/thread_pool_test.cpp)
set_target_properties(same_bits PROPERTIES UNITY_BUILD ON)
target_include_directories(same_bits PRIVATE .. ../../apps)
target_link_libraries(same_bits PRIVATE volery volery_options gtest)

# Nothing here could run them.
if(APPLE AND CMAKE_CROSSCOMPILING)
  set_target_properties(gtest same_bits PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

add_executable(first_flock ${root}/examples/c/first_flock.c)
target_link_libraries(first_flock PRIVATE volery::shared)

set(ONLY * CACHE STRING "")
enable_testing()
add_test(NAME same_bits COMMAND same_bits --gtest_filter=${ONLY})
add_test(NAME shared_library COMMAND first_flock)
set_tests_properties(same_bits PROPERTIES FAIL_REGULAR_EXPRESSION "Running 0 tests")
if(EXPECTED_PROGRAM)
  add_test(NAME same_files COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/same_files.sh "$ENV{VOLERY_SHARED}/data"
    ${EXPECTED_PROGRAM} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:volery_cli>)
endif()
