# The readers of boid tables and trackers' files. The program and the Python package link them, and
# a game doesn't.
add_library(volery_tracks_dependencies INTERFACE)
volery_use_headers(volery_tracks_dependencies date date/date.h FOLDER include
  URL https://github.com/HowardHinnant/date/archive/refs/tags/v3.0.1.tar.gz
  SHA256 7a390f200f0ccd207e8cff6757e04817c1a0aec3e327b006b7eb451c57ee3538)
include(${PROJECT_SOURCE_DIR}/cmake/Utf8proc.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(volery_tracks STATIC ${sources} ${utf8proc_source})
volery_set_up_objects(volery_tracks)
target_compile_definitions(volery_tracks PRIVATE ONLY_C_LOCALE=1 UTF8PROC_STATIC)
target_link_libraries(volery_tracks PUBLIC volery PRIVATE volery_tracks_dependencies ${utf8proc_library})
# Where date 3.0.1 fails to read the seconds, it converts an unset variable before it gives up.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-ftrivial-auto-var-init=zero VOLERY_CAN_ZERO_VARIABLES)
if(VOLERY_CAN_ZERO_VARIABLES)
  set_source_files_properties(time_text.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS "-ftrivial-auto-var-init=zero;$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>")
endif()

# For the Python package of `make python`, which is built in a folder of its own.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/volery-tracks-$<CONFIG>.cmake CONTENT "\
add_library(volery_tracks STATIC IMPORTED)
set_target_properties(volery_tracks PROPERTIES IMPORTED_LOCATION \"$<TARGET_FILE:volery_tracks>\"
  INTERFACE_LINK_LIBRARIES \"volery::static;${utf8proc_library}\")
")
