// Stands in for this folder in a build without assimp.
#include "base/text.hpp"
#include "io/mesh/surface_files.hpp"
#include "io/paths.hpp"

namespace volery {

Mesh read_model(const std::filesystem::path& file) {
  fail(
      "{}: this build of Volery reads only .obj meshes (build it with -DVOLERY_WITH_ASSIMP=ON for "
      "the others)",
      path_to_utf8(file));
}

}  // namespace volery
