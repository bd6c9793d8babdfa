// NumPy's .npy format, for arrays of frames × animals × axes.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <istream>
#include <string>
#include <string_view>

namespace volery {

struct NpyHeader {
  std::array<std::uint64_t, 3> shape{};
  char kind = 'f';  ///< 'f' for floats, 'i' and 'u' for signed and unsigned whole numbers.
  int width = 4;    ///< Bytes per number.
  bool big_endian = false;
  bool fortran_order = false;

  /// The number whose bytes start here.
  double number_at(const char* bytes) const;
};

/// Goes by the name's extension or, for a regular file, by its first bytes.
bool is_npy(const std::filesystem::path& file);

/// Reads up to the first number. An array of another shape or type is an `Error` that names it.
NpyHeader read_npy_header(std::istream& stream, std::string_view name);

/// What stands before little-endian 32-bit floats. Its length is the same for every shape.
std::string npy_header(const std::array<std::uint64_t, 3>& shape);

}  // namespace volery
