#pragma once

#include <string>
#include <string_view>

namespace volery {

/// Refuses the files that assimp would misread, crash on or hang on, and returns the bytes to give
/// to it. Those lack all that a collider doesn't need. An `Error` here doesn't name the file.
std::string screened_gltf(std::string bytes);

bool is_glb(std::string_view bytes);

}  // namespace volery
