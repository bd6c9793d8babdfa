# The native half of the Godot add-on. GODOT_HEADERS is the folder of gdextension_interface.h.
# Given volery_DIR, a build folder, it links the library that is compiled there, which is quick but
# needs this machine's shared libraries.
cmake_minimum_required(VERSION 3.22...3.25)
project(volery_godot LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
if(volery_DIR)
  find_package(volery CONFIG REQUIRED)
  include(${root}/cmake/Dependencies.cmake)
else()
  add_subdirectory(${root} library EXCLUDE_FROM_ALL)
endif()
add_library(volery_glm INTERFACE)
volery_use_headers(volery_glm glm glm/glm.hpp)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
add_library(volery_godot SHARED ${sources} ${root}/apps/draw/bodies.cpp)
set_target_properties(volery_godot PROPERTIES UNITY_BUILD ON EXPORT_COMPILE_COMMANDS ON
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
set_source_files_properties(${root}/apps/draw/bodies.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(volery_godot PRIVATE ${root}/src ${root}/apps)
target_include_directories(volery_godot SYSTEM PRIVATE ${GODOT_HEADERS})
target_link_libraries(volery_godot PRIVATE volery::static volery_dependencies volery_glm)
if(NOT MSVC)
  target_compile_options(volery_godot PRIVATE -Wall -Wextra -Wshadow
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<BOOL:${VOLERY_WERROR}>:-Werror>)
endif()

# It brings its own C++ library, which must not meet Godot's.
if(MINGW)
  target_link_options(volery_godot PRIVATE -static -s)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT volery_DIR)
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: volery_godot_init; local: *; };\n")
  target_link_options(volery_godot PRIVATE -s
    "$<$<CXX_COMPILER_ID:GNU>:-static-libstdc++;-static-libgcc>"
    LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map)
  # zig links no code that runs the static destructors when Godot unloads the library. They run at
  # exit, so the library has to stay mapped until then.
  target_link_options(volery_godot PRIVATE LINKER:-z,nodelete)
endif()

# It runs the engine that the library has, where Godot itself can't be run.
add_executable(checksums EXCLUDE_FROM_ALL tests/checksums.cpp)
target_link_libraries(checksums PRIVATE volery::static)
if(MINGW)
  target_link_options(checksums PRIVATE -static)
endif()
