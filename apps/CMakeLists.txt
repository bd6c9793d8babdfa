# Two programs share the commands. `volery` links no graphics library, and passes `view` and
# `render` on to `volery-view`.
find_package(CLI11 REQUIRED)

find_package(PkgConfig QUIET)
set(can_draw OFF)
if(PKG_CONFIG_FOUND AND UNIX AND NOT APPLE AND NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(window QUIET glfw3 imgui epoxy)
  if(window_FOUND)
    set(can_draw ON)
  endif()
endif()
set(VOLERY_WITH_VIEWER AUTO CACHE STRING "Build volery-view: ON, OFF, or AUTO for where it can be")
if(VOLERY_WITH_VIEWER STREQUAL "AUTO")
  set(VOLERY_WITH_VIEWER ${can_draw})
endif()
if(VOLERY_WITH_VIEWER)
  pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)
  pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui glfw3)
else()
  message(STATUS "Volery is built without `view` and `render`, which need GLFW, ImGui and libepoxy")
endif()
add_subdirectory(draw)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(volery_commands OBJECT ${cli_sources})
target_link_libraries(volery_commands PUBLIC volery_studio PRIVATE CLI11::CLI11)
# The library does the work, and CLI11 is slow to compile at higher levels.
set(light $<$<AND:$<NOT:$<CONFIG:Debug>>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O1>)
target_compile_options(volery_commands PRIVATE ${light})

function(volery_add_program target name)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE volery_commands)
  target_compile_options(${target} PRIVATE ${light})
  # The generator expression keeps multi-configuration generators from adding a folder.
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
endfunction()

volery_add_program(volery_cli volery view/hand_over.cpp)
if(VOLERY_WITH_VIEWER)
  target_sources(volery_cli PRIVATE view/process.cpp)
  target_compile_definitions(volery_cli PRIVATE VOLERY_WITH_VIEWER)

  file(GLOB view_sources CONFIGURE_DEPENDS view/*.cpp)
  list(FILTER view_sources EXCLUDE REGEX "/hand_over\\.cpp$")
  volery_add_program(volery_view volery-view ${view_sources})
  target_link_libraries(volery_view PRIVATE volery_draw PkgConfig::imgui ${CMAKE_DL_LIBS})
  target_compile_definitions(volery_view PRIVATE GLFW_INCLUDE_NONE)
  add_dependencies(volery_cli volery_view)
endif()
