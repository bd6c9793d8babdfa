# The libraries that Volery takes as headers. libvolery needs none of them at run time, and a cross
# build can take them from the machine that it runs on.
include(FetchContent)

# volery_use_headers(TARGET NAME HEADER [WITH folder] [ALWAYS_FETCH] [FOLDER folder]
#                    [URL url SHA256 hash])
#
# Lets an interface target's users include HEADER, and what lies beside it or in WITH, as system
# headers. They are looked for on this machine, also in a subfolder NAME; VOLERY_<NAME>_INCLUDE_DIR overrides
# that. Where they are missing, the archive at URL is fetched, which has them under FOLDER.
function(volery_use_headers target name header)
  cmake_parse_arguments(PARSE_ARGV 3 archive ALWAYS_FETCH "WITH;FOLDER;URL;SHA256" "")
  string(TOUPPER "${name}" upper_name)
  find_path(VOLERY_${upper_name}_INCLUDE_DIR ${header}
    PATHS /usr/local/include /usr/include PATH_SUFFIXES ${name} CMAKE_FIND_ROOT_PATH_BOTH)
  set(headers ${VOLERY_${upper_name}_INCLUDE_DIR})

  if(archive_URL AND (archive_ALWAYS_FETCH OR VOLERY_FETCH_DEPENDENCIES OR NOT headers))
    message(STATUS "Volery takes ${name} from ${archive_URL}")
    # There is no such subfolder, so the library's own build is left out.
    FetchContent_Declare(volery_${name}
      URL ${archive_URL} URL_HASH SHA256=${archive_SHA256} SOURCE_SUBDIR headers-only)
    FetchContent_MakeAvailable(volery_${name})
    set(headers ${volery_${name}_SOURCE_DIR}/${archive_FOLDER})
  elseif(NOT headers)
    message(FATAL_ERROR "${header} is missing. Install ${name}, "
      "or set VOLERY_${upper_name}_INCLUDE_DIR to the folder that holds it.")
  elseif(CMAKE_CROSSCOMPILING AND EXISTS ${headers}/stdio.h)
    # The folder also holds this machine's C library, which would hide the compiler's own.
    string(REGEX MATCH "^[^/.]+" stem ${header})
    file(GLOB parts ${headers}/${stem} ${headers}/${stem}.h)
    if(archive_WITH)
      list(APPEND parts ${headers}/${archive_WITH})
    endif()
    file(COPY ${parts} DESTINATION ${PROJECT_BINARY_DIR}/headers/${name})
    set(headers ${PROJECT_BINARY_DIR}/headers/${name})
  endif()
  target_include_directories(${target} SYSTEM INTERFACE ${headers})
  set(${name}_headers ${headers} PARENT_SCOPE)
endfunction()

option(VOLERY_FETCH_DEPENDENCIES "Fetch the pinned libraries even where they are installed" OFF)

add_library(volery_dependencies INTERFACE)
volery_use_headers(volery_dependencies fmt fmt/format.h FOLDER include
  URL https://github.com/fmtlib/fmt/archive/12.2.0.tar.gz
  SHA256 8b852bb5aa6e7d8564f9e81394055395dd1d1936d38dfd3a17792a02bebd7af0)
volery_use_headers(volery_dependencies tomlplusplus toml++/toml.h FOLDER include
  URL https://github.com/marzer/tomlplusplus/archive/refs/tags/v3.3.0.tar.gz
  SHA256 fc1a5eb410f3c67e90e5ad1264a1386d020067cfb01b633cc8c0441789aa6cf2)
volery_use_headers(volery_dependencies fast_float fast_float/fast_float.h FOLDER include
  URL https://github.com/fastfloat/fast_float/archive/v8.1.0.tar.gz
  SHA256 4bfabb5979716995090ce68dce83f88f99629bc17ae280eae79311c5340143e1)
volery_use_headers(volery_dependencies stb stb_image.h
  URL https://github.com/nothings/stb/archive/8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55.tar.gz
  SHA256 c47cf5abe21e1d620afccd159c23fe71dfa86eb270015a7646a4f79e9bfd5503)
volery_use_headers(volery_dependencies utf8cpp utf8.h FOLDER source
  URL https://github.com/nemtrif/utfcpp/archive/v4.0.9.tar.gz
  SHA256 397a9a2a6ed5238f854f490b0177b840abc6b62571ec3e07baa0bb94d3f14d5a)
target_compile_definitions(volery_dependencies INTERFACE FMT_HEADER_ONLY)

find_package(Threads REQUIRED)

# Most C libraries have iconv, and Windows has calls of its own.
if(NOT WIN32 AND NOT EMSCRIPTEN)
  find_package(Iconv REQUIRED)
  if(NOT Iconv_IS_BUILT_IN)
    set(iconv_library ${Iconv_LIBRARIES})
  endif()
endif()
