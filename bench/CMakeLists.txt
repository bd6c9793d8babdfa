# The C++ peers of `make bench`, compiled as their users would: for this processor, and with fused
# multiply-add. So this is a project of its own, which takes the library from its build folder.
cmake_minimum_required(VERSION 3.22)
project(volery_bench LANGUAGES CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_STANDARD 20)

find_package(volery REQUIRED)
find_package(fmt REQUIRED)
find_path(NANOFLANN_INCLUDE_DIR nanoflann.hpp)

add_executable(bench_peers native/main.cpp)
target_link_libraries(bench_peers PRIVATE volery::volery fmt::fmt)
target_compile_options(bench_peers PRIVATE -march=native -fno-math-errno -Wall -Wextra -Wshadow)
if(NANOFLANN_INCLUDE_DIR)
  target_include_directories(bench_peers SYSTEM PRIVATE ${NANOFLANN_INCLUDE_DIR})
  target_compile_definitions(bench_peers PRIVATE WITH_NANOFLANN)
endif()
