// Equal meshes, terrains and models are one object in all scenes of the process, and so are read
// and baked once. The registry owns nothing: an asset is freed when the last scene lets go of it.
#pragma once

#include <memory>
#include <string_view>

#include "animation/model_asset.hpp"
#include "scene/surface.hpp"

namespace volery {

// Each returns an equal one that is in use, or else the one that it is given.
std::shared_ptr<const Mesh> share_asset(Mesh mesh);
std::shared_ptr<const Heights> share_asset(Heights heights);
std::shared_ptr<const ModelAsset> share_asset(const std::shared_ptr<const ModelAsset>& model);

/// Gives null unless a model with this `source` is in use.
std::shared_ptr<const ModelAsset> find_shared_model(std::string_view source);

}  // namespace volery
