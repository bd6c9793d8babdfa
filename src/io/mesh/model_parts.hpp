// What the readers of STL and PLY share. Each reader takes a file's bytes, and its errors
// don't name the file. Those that know a line begin with "line:12: ".
#pragma once

#include <cstdint>
#include <string_view>

#include "scene/surface.hpp"

namespace volery {

Mesh read_stl(std::string_view bytes);
Mesh read_ply(std::string_view bytes);

/// Throws if a mesh of this many triangles would exceed `kMaxTriangles`.
void check_triangle_count(double triangles);

/// Throws unless each coordinate is a number that a scene can hold.
void add_vertex(Mesh& mesh, Vec3d point);

/// Reads all of `bytes`, which are at most 8, as an unsigned number.
std::uint64_t unsigned_in(std::string_view bytes, bool is_big_endian);

inline std::uint32_t little_endian_at(std::string_view bytes, std::size_t offset) {
  return static_cast<std::uint32_t>(unsigned_in(bytes.substr(offset, 4), false));
}

}  // namespace volery
