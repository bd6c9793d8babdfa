# Highway, and which SIMD targets the kernels are compiled for.
#
# To choose among them at run time takes the one part of Highway that is not a header, which asks
# the processor what it can run. This sets `highway_sources` or `highway_library` to that part.
set(dispatch ${VOLERY_SIMD_DISPATCH})
# The compiler is asked, since a Mac builds for processors other than its own.
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("
  #if !(defined(__x86_64__) || defined(_M_X64) || defined(__i386__) || defined(_M_IX86))
  #error
  #endif
  int main() {}" VOLERY_FOR_X86)
if(NOT VOLERY_FOR_X86 AND NOT CMAKE_OSX_ARCHITECTURES MATCHES x86_64)
  set(dispatch OFF)
endif()

if(dispatch AND NOT VOLERY_FETCH_DEPENDENCIES AND NOT FETCHCONTENT_SOURCE_DIR_VOLERY_HIGHWAY)
  find_library(VOLERY_HIGHWAY_LIBRARY hwy)
  if(VOLERY_HIGHWAY_LIBRARY)
    set(highway_library ${VOLERY_HIGHWAY_LIBRARY})
  endif()
endif()
if(dispatch AND NOT highway_library)
  set(fetch_highway ALWAYS_FETCH)
endif()
volery_use_headers(volery_dependencies highway hwy/highway.h ${fetch_highway}
  URL https://github.com/google/highway/archive/refs/tags/1.2.0.tar.gz
  SHA256 7e0be78b8318e8bdbf6fa545d2ecb4c90f947df03f7aadc42c1967f019e63343)
if(fetch_highway)
  # Only the Arm half of a universal Mac library calls into per_target.cc.
  file(GLOB highway_sources ${highway_headers}/hwy/targets.cc ${highway_headers}/hwy/abort.cc
    ${highway_headers}/hwy/per_target.cc)
  if(NOT highway_sources)
    message(FATAL_ERROR "${highway_headers} has no hwy/targets.cc. Name a whole release of Highway.")
  endif()
elseif(highway_library AND NOT PROJECT_IS_TOP_LEVEL)
  message(STATUS "Volery links ${highway_library}. VOLERY_FETCH_DEPENDENCIES=ON compiles it in.")
endif()

# From Highway 1.0.4 on, NEON stands for processors that also have AES, which no kernel needs.
file(STRINGS ${highway_headers}/hwy/detect_targets.h plain_neon REGEX "^#define HWY_NEON_WITHOUT_AES")
if(plain_neon)
  set(neon HWY_NEON_WITHOUT_AES)
else()
  set(neon HWY_NEON)
  # Before that, GCC on Linux gives the kernels an attribute for AES, with which it can't compile a
  # struct of vectors. This is how Highway's own build turns that off.
  target_compile_definitions(volery_dependencies INTERFACE TOOLCHAIN_MISS_SYS_AUXV_H)
endif()

# Only the targets that src/base/simd.cpp names are compiled, and Highway never aborts. On
# 32-bit Arm, NEON divides and takes roots by estimates, so it would give other bits.
target_compile_definitions(volery_dependencies INTERFACE HWY_IS_DEBUG_BUILD=0
  "HWY_DISABLED_TARGETS=~(HWY_AVX3|HWY_AVX2|HWY_SSE4|${neon}*HWY_ARCH_ARM_A64|HWY_WASM|HWY_EMU128|HWY_SCALAR)")
if(NOT dispatch)
  target_compile_definitions(volery_dependencies INTERFACE HWY_COMPILE_ONLY_STATIC)
endif()

# GCC for Windows doesn't align the stack for AVX, so the assembler makes its moves unaligned.
if(WIN32 AND VOLERY_FOR_X86 AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(volery_dependencies INTERFACE -Wa,-muse-unaligned-vector-move)
endif()
