// Shares baked surfaces among all worlds and threads of the process. The cache owns nothing: a
// surface is freed when the last pointer to it is.
#pragma once

#include <memory>

#include "scene/model.hpp"
#include "solid/baked_surface.hpp"

namespace volery {

/// Returns the surface that is in use for any obstacle that bakes alike, or else bakes one on the
/// calling thread. If another thread is baking the same surface, it waits for that one. The result
/// is null where `BakedSurface::bake` returns null.
std::shared_ptr<const BakedSurface> shared_surface(const Obstacle& obstacle, int dimensions);

/// Bakes a model's meshes, hulls and terrains on the calling thread, which may be any. While the
/// result is held, no world bakes them again. An obstacle that can't be baked is an `Error`.
[[nodiscard]] std::shared_ptr<const void> prepare_solids(const Model& model);

}  // namespace volery
