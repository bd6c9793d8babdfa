find_package(CLI11 REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(epoxy QUIET IMPORTED_TARGET GLOBAL epoxy)
add_subdirectory(draw)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(volery_cli ${cli_sources})
target_include_directories(volery_cli PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(volery_cli PRIVATE volery_studio CLI11::CLI11)
# The generator expression keeps multi-configuration generators from adding a folder.
set_target_properties(volery_cli PROPERTIES
  OUTPUT_NAME volery RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
# The library does the work, and CLI11 is slow to compile at higher levels.
target_compile_options(volery_cli PRIVATE
  $<$<AND:$<NOT:$<CONFIG:Debug>>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O1>)
