// Reads glTF and GLB. An error doesn't name the file. Other files are sought in `folder`.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "animation/model_asset.hpp"

namespace volery {

/// Reads only what an obstacle needs: no clips, materials or attributes for drawing.
Rig read_gltf_shape(std::string bytes, const std::filesystem::path& folder);

/// Reads a boid's model. Without a folder, it must need no other file.
std::shared_ptr<const ModelAsset> read_gltf_model(
    std::string bytes, const std::optional<std::filesystem::path>& folder);

}  // namespace volery
