// What changes of the solids do to a boid that stands or sits on them.
#pragma once

#include "ground/ground.hpp"

namespace volery {

/// Returns where a walker ends up if the solid under it is being swept. It returns nothing if that
/// solid is still, or if another moving one runs into the walker.
std::optional<Vec3f> ride(const SolidSet& solids, const Behavior& role, Vec3f center);

/// The same for a boid that sits on the obstacle of this index.
std::optional<Vec3f> ride_obstacle(const SolidSet& solids, const Behavior& role, Vec3f center,
                                   std::size_t obstacle);

/// Returns a free position for a walker that is inside a solid. It prefers the ground beside that
/// solid to its roof, and never goes under the world's floor.
std::optional<Vec3f> free_ground_position(SolidSet solids, const Behavior& role, Vec3f center);

}  // namespace volery
