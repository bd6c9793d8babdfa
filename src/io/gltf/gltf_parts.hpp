// The steps by which a `GltfDocument` becomes a `Rig`.
#pragma once

#include <map>

#include "animation/rig.hpp"
#include "io/gltf/gltf_document.hpp"

namespace volery {

/// Each node's index in the rig, by its index in the file.
using NodeOrder = std::vector<std::uint32_t>;

/// Takes a rig that has its nodes.
void read_clips(GltfDocument& document, const NodeOrder& order, Rig& rig);

/// Adds the materials that are asked for to a rig, each once, with their images.
class MaterialReader {
 public:
  MaterialReader(GltfDocument& document, Rig& rig) : document_(document), rig_(rig) {}

  /// Returns its index in the rig. Null stands for the default material.
  std::uint32_t add(const cgltf_material* material);

 private:
  std::int32_t add(const cgltf_image& image);

  GltfDocument& document_;
  Rig& rig_;
  std::map<const cgltf_material*, std::uint32_t> materials_;
  std::map<const cgltf_image*, std::int32_t> images_;
  std::size_t pixels_ = 0;
};

/// Which set of texture coordinates a material's color takes.
int uv_set_of(const cgltf_material* material);

/// Applies the material's KHR_texture_transform, so that no renderer has to.
void transform_uvs(const cgltf_material* material, std::vector<float>& uvs);

}  // namespace volery
