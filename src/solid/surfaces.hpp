// Meshes and terrains as solids.
#pragma once

#include <memory>

#include "solid/solid.hpp"

namespace volery {

/// What is slow to work out for a mesh or terrain. It holds wherever the obstacle is moved to.
struct BakedSurface;

/// Null if a 2D world's plane misses the shape, or if a terrain is all holes.
std::shared_ptr<const BakedSurface> make_surface(const Obstacle& obstacle, int dimensions);

/// Whether `make_surface` would give the same for `obstacle`.
bool fits(const BakedSurface& surface, const Obstacle& obstacle, int dimensions);

std::unique_ptr<Solid> place_surface(std::shared_ptr<const BakedSurface> surface, Vec3d at);

}  // namespace volery
