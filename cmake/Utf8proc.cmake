# utf8proc is the one library of src/tracks that is more than headers. This sets `utf8proc_library`
# to an installed one, static if there is a choice, or else `utf8proc_source` to its fetched source.
if(NOT VOLERY_FETCH_DEPENDENCIES AND NOT FETCHCONTENT_SOURCE_DIR_VOLERY_UTF8PROC)
  find_library(VOLERY_UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc NAMES_PER_DIR)
  if(VOLERY_UTF8PROC_LIBRARY)
    set(utf8proc_library ${VOLERY_UTF8PROC_LIBRARY})
  endif()
endif()
if(NOT utf8proc_library)
  set(fetch_utf8proc ALWAYS_FETCH)
endif()
volery_use_headers(volery_tracks_dependencies utf8proc utf8proc.h ${fetch_utf8proc}
  URL https://github.com/JuliaStrings/utf8proc/archive/refs/tags/v2.9.0.tar.gz
  SHA256 18c1626e9fc5a2e192311e36b3010bfc698078f692888940f1fa150547abb0c1)
if(fetch_utf8proc)
  set(utf8proc_source ${utf8proc_headers}/utf8proc.c)
  enable_language(C)
  set_source_files_properties(${utf8proc_source} PROPERTIES
    COMPILE_OPTIONS -w SKIP_UNITY_BUILD_INCLUSION ON)
endif()
