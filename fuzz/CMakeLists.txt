# The fuzzers, with a library of their own. `make fuzz` builds and runs them.
cmake_minimum_required(VERSION 3.22...3.25)
project(volery_fuzz LANGUAGES CXX)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# `make lint` configures this with any compiler, just to learn the include paths.
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  string(APPEND CMAKE_CXX_FLAGS
    " -O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all")
endif()
# Highway's scalar target alone. Its emulated vectors take many minutes to compile with sanitizers.
set(VOLERY_SIMD_DISPATCH OFF)
set(VOLERY_BUILD_TRACKS ON)
add_compile_definitions(HWY_BROKEN_EMU128=1 FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
add_subdirectory(.. volery)

# stb_image lets the arithmetic on a damaged JPEG's samples overflow, which only spoils its pixels.
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  set_source_files_properties(../src/io/image.cpp TARGET_DIRECTORY volery_objects
    PROPERTIES COMPILE_OPTIONS -fno-sanitize=shift,signed-integer-overflow)
endif()

add_executable(fuzz_readers readers.cpp)
target_include_directories(fuzz_readers PRIVATE ../tests ../apps)
target_link_libraries(fuzz_readers PRIVATE volery_tracks volery_options -fsanitize=fuzzer)

set(writers encoding export_frame npy_writer table_writer)
list(TRANSFORM writers REPLACE ".+" "../apps/record/\\0.cpp")
add_executable(fuzz_seeds seeds.cpp ${writers})
target_include_directories(fuzz_seeds PRIVATE ../apps)
target_compile_definitions(fuzz_seeds PRIVATE VOLERY_FUZZ_SAMPLES="${PROJECT_SOURCE_DIR}/samples")
target_link_libraries(fuzz_seeds PRIVATE volery_tracks volery_options)
