// Compiles cgltf.
#include <fast_float/fast_float.h>

#include <algorithm>
#include <cfloat>
#include <cstdlib>
#include <cstring>

namespace {

/// `atof` would follow the host's locale, where the decimal mark may be a comma.
double parse_gltf_number(const char* text) {
  double number = 0;
  fast_float::from_chars(text, text + std::strlen(text), number);
  return std::clamp<double>(number, -FLT_MAX, FLT_MAX);
}

/// cgltf adds 1 to an index, which must not overflow.
int parse_gltf_integer(const char* text) {
  return static_cast<int>(std::clamp(parse_gltf_number(text), -1e9, 1e9));
}

}  // namespace

#define CGLTF_IMPLEMENTATION
#define CGLTF_ATOF parse_gltf_number
#define CGLTF_ATOI parse_gltf_integer
// Sizes are kept within what a 32-bit platform can count.
#define CGLTF_ATOLL(text) \
  static_cast<long long>(std::min(std::max(0.0, parse_gltf_number(text)), 4294967295.0))
#ifndef NDEBUG
#define NDEBUG
#endif
#include "io/gltf/cgltf.hpp"
