// What assimp would misread or choke on is refused before it gets a file. Each function takes a
// file's bytes and returns those to give it. An `Error` doesn't name the file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace volery {

std::string screened_gltf(std::string bytes);
std::string screened_stl(std::string bytes);
std::string screened_ply(std::string_view bytes);

bool is_glb(std::string_view bytes);

/// Refuses more than the limit.
void check_triangle_count(double triangles);

/// As UTF-8 with plain line ends.
std::string plain_text(std::string_view bytes);

std::uint32_t little_endian_at(std::string_view bytes, std::size_t offset);

}  // namespace volery
