# The libraries that Volery is built from. Only their headers are used, so that libvolery needs
# none of them at run time, and a cross build can take them from the machine that it runs on.
include(FetchContent)

# volery_use_headers(TARGET NAME HEADER [FOLDER folder] [URL url SHA256 hash])
#
# Lets an interface target's users include HEADER, and what lies beside it, as system headers.
# They are looked for on this machine, also in a subfolder NAME; VOLERY_<NAME>_INCLUDE_DIR overrides
# that. Where they are missing, the archive at URL is fetched, which has them under FOLDER.
function(volery_use_headers target name header)
  cmake_parse_arguments(PARSE_ARGV 3 archive "" "FOLDER;URL;SHA256" "")
  string(TOUPPER "${name}" upper_name)
  find_path(VOLERY_${upper_name}_INCLUDE_DIR ${header}
    PATHS /usr/local/include /usr/include PATH_SUFFIXES ${name} CMAKE_FIND_ROOT_PATH_BOTH)
  set(headers ${VOLERY_${upper_name}_INCLUDE_DIR})

  if(archive_URL AND (VOLERY_FETCH_DEPENDENCIES OR NOT headers))
    message(STATUS "Volery takes ${name} from ${archive_URL}")
    # There is no such subfolder, so the library's own build is left out.
    FetchContent_Declare(volery_${name}
      URL ${archive_URL} URL_HASH SHA256=${archive_SHA256} SOURCE_SUBDIR headers-only)
    FetchContent_MakeAvailable(volery_${name})
    set(headers ${volery_${name}_SOURCE_DIR}/${archive_FOLDER})
  elseif(NOT headers)
    message(FATAL_ERROR "${header} is missing. Install ${name}, "
      "or set VOLERY_${upper_name}_INCLUDE_DIR to the folder that holds it.")
  elseif(CMAKE_CROSSCOMPILING AND header MATCHES "^([^/]+)/")
    # The folder may also hold this machine's C library, which would hide the other machine's.
    file(COPY ${headers}/${CMAKE_MATCH_1} DESTINATION ${volery_BINARY_DIR}/headers/${name})
    set(headers ${volery_BINARY_DIR}/headers/${name})
  endif()
  target_include_directories(${target} SYSTEM INTERFACE ${headers})
  set(${name}_headers ${headers} PARENT_SCOPE)
endfunction()

option(VOLERY_FETCH_DEPENDENCIES "Fetch the pinned libraries even where they are installed" OFF)

add_library(volery_dependencies INTERFACE)
volery_use_headers(volery_dependencies highway hwy/highway.h
  URL https://github.com/google/highway/archive/refs/tags/1.0.3.tar.gz
  SHA256 566fc77315878473d9a6bd815f7de78c73734acdcb745c3dde8579560ac5440e)
volery_use_headers(volery_dependencies fmt fmt/format.h FOLDER include
  URL https://github.com/fmtlib/fmt/archive/9.1.0.tar.gz
  SHA256 5dea48d1fcddc3ec571ce2058e13910a0d4a6bab4cc09a809d8b1dd1c88ae6f2)
volery_use_headers(volery_dependencies tomlplusplus toml++/toml.h FOLDER include
  URL https://github.com/marzer/tomlplusplus/archive/v3.3.0.tar.gz
  SHA256 fc1a5eb410f3c67e90e5ad1264a1386d020067cfb01b633cc8c0441789aa6cf2)
volery_use_headers(volery_dependencies fast_float fast_float/fast_float.h FOLDER include
  URL https://github.com/fastfloat/fast_float/archive/refs/tags/v3.9.0.tar.gz
  SHA256 a10443e13748291709b422b2da49fc6753a1a43bf24205d4600595dfe3d811bb)
volery_use_headers(volery_dependencies stb stb_image.h
  URL https://github.com/nothings/stb/archive/8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55.tar.gz
  SHA256 c47cf5abe21e1d620afccd159c23fe71dfa86eb270015a7646a4f79e9bfd5503)

# {fmt} gets a namespace of its own, so that it can't clash with a host's copy in a static link.
# src/libraries/fmt.cpp compiles version 9 once. Any other is compiled into each file that uses it.
target_compile_definitions(volery_dependencies INTERFACE
  "FMT_BEGIN_NAMESPACE=namespace fmt { inline namespace for_volery {" "FMT_END_NAMESPACE=}}")
file(STRINGS ${fmt_headers}/fmt/core.h fmt_is_9 REGEX "^#define FMT_VERSION 9")
if(NOT fmt_is_9)
  target_compile_definitions(volery_dependencies INTERFACE FMT_HEADER_ONLY)
endif()

# Highway compiles only the targets that src/base/simd.cpp names, and never aborts.
target_compile_definitions(volery_dependencies INTERFACE HWY_IS_DEBUG_BUILD=0
  "HWY_DISABLED_TARGETS=~(HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_NEON|HWY_WASM|HWY_EMU128|HWY_SCALAR)")
# GCC for Windows doesn't align the stack for AVX.
if(NOT VOLERY_SIMD_DISPATCH OR (WIN32 AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"))
  target_compile_definitions(volery_dependencies INTERFACE HWY_COMPILE_ONLY_STATIC)
endif()
# NEON is always there on 64-bit Arm. Dispatch would give the kernels target attributes, with which
# GCC can't compile a struct of vectors, and this is Highway's only switch for it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)")
  target_compile_definitions(volery_dependencies INTERFACE TOOLCHAIN_MISS_SYS_AUXV_H)
endif()
