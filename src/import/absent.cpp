// Stands in for this folder in a build without assimp.
#include "base/text.hpp"
#include "io/mesh/model_parts.hpp"

namespace volery {

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real reader takes the bytes over.
Mesh read_gltf(std::string /*bytes*/, const std::filesystem::path& /*file*/) {
  fail(
      "this build of Volery reads only .obj, .stl and .ply meshes (build it with "
      "-DVOLERY_WITH_ASSIMP=ON for glTF)");
}

}  // namespace volery
