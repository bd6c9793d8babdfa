# The WebAssembly build, a project of its own: emcmake cmake -S bindings/web -B build/wasm
# One compiled library goes into the module, the page and the test of the golden hash.
cmake_minimum_required(VERSION 3.22...3.25)
project(volery_web LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

add_compile_options(-O2 -DNDEBUG -msimd128 -fwasm-exceptions)
include_directories(BEFORE SYSTEM native/compat)
# Binaryen's passes, which linking runs above -O1, take long and win next to nothing here.
add_link_options(-O1 -fwasm-exceptions -Wl,--strip-all -sWASM_BIGINT -sALLOW_MEMORY_GROWTH
  -sASSERTIONS=0 -sTOTAL_STACK=1MB)
add_subdirectory(${root} volery EXCLUDE_FROM_ALL)

# JavaScript reaches neither the C API nor the tree, so they needn't be compiled.
get_target_property(sources volery_objects SOURCES)
list(FILTER sources EXCLUDE REGEX "/src/api/(c_.*|tree)\\.cpp$")
set_target_properties(volery_objects PROPERTIES SOURCES "${sources}")

add_subdirectory(${root}/apps/draw draw EXCLUDE_FROM_ALL)
if(VOLERY_UNITY_BUILD)
  volery_unite_folders(${root}/apps/draw)
endif()

# src/engine.ts hands over the compiled code, so the glue needs nothing of Node or of a browser.
add_library(bindings OBJECT native/convert.cpp native/scene.cpp)
target_link_libraries(bindings PUBLIC volery volery_options)
target_link_options(bindings INTERFACE --bind --no-entry -sMODULARIZE -sEXPORT_ES6
  -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0)

add_executable(module native/measures.cpp native/model.cpp native/world.cpp)
target_link_libraries(module PRIVATE bindings)

add_executable(page EXCLUDE_FROM_ALL native/show.cpp)
target_link_libraries(page PRIVATE bindings volery_draw)
target_link_options(page PRIVATE -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
  -sEXPORTED_RUNTIME_METHODS=GL)
set_target_properties(bindings module page PROPERTIES UNITY_BUILD ${VOLERY_UNITY_BUILD})

# clang-tidy reads all of native/ as one file, and has to be told what em++ tells Clang.
file(GLOB native native/*.cpp)
add_library(tidy OBJECT EXCLUDE_FROM_ALL ${native})
target_link_libraries(tidy PRIVATE volery_draw)
target_compile_options(tidy PRIVATE --target=wasm32-unknown-emscripten
  --sysroot=${EMSCRIPTEN_SYSROOT} -iwithsysroot/include/compat)
set_target_properties(tidy PROPERTIES UNITY_BUILD ON EXPORT_COMPILE_COMMANDS ON)

set(VOLERY_GOOGLETEST_SOURCE /usr/src/googletest CACHE PATH "GoogleTest's sources")
if(EXISTS ${VOLERY_GOOGLETEST_SOURCE})
  set(gtest ${VOLERY_GOOGLETEST_SOURCE}/googletest)
  add_executable(same_bits EXCLUDE_FROM_ALL ${gtest}/src/gtest-all.cc ${gtest}/src/gtest_main.cc
    ${root}/tests/engine/same_bits_test.cpp ${root}/tests/engine/random_scene.cpp)
  target_include_directories(same_bits SYSTEM PRIVATE
    ${gtest} ${gtest}/include ${VOLERY_GOOGLETEST_SOURCE}/googlemock/include)
  target_include_directories(same_bits PRIVATE ${root}/tests ${root}/apps)
  target_link_libraries(same_bits PRIVATE volery volery_options)
  target_compile_options(same_bits PRIVATE -O0 -w)
  target_link_options(same_bits PRIVATE -sENVIRONMENT=node -sEXIT_RUNTIME -sWASM_ASYNC_COMPILATION=0)
  set_target_properties(same_bits PROPERTIES UNITY_BUILD ON)
endif()
