// Refuses the files that assimp would misread, crash on or hang on. Each `screened_` function takes
// a file's bytes, and returns the bytes to give to assimp. An `Error` here doesn't name the file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace volery {

std::string screened_gltf(std::string bytes);
std::string screened_stl(std::string bytes);
std::string screened_ply(std::string_view bytes);

bool is_glb(std::string_view bytes);

/// Throws if a mesh of this many triangles would exceed `kMaxTriangles`.
void check_triangle_count(double triangles);

/// Converts text to UTF-8 with LF line ends.
std::string to_utf8_text(std::string_view bytes);

std::uint32_t little_endian_at(std::string_view bytes, std::size_t offset);

}  // namespace volery
