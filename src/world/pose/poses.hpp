// Orientations and animation, which are only for drawing and never feed back into the motion.
#pragma once

#include "gait/gaits.hpp"
#include "world/state/world_state.hpp"

namespace volery {

/// Each starts to keep its columns for all boids, unless they are kept already.
void start_poses(WorldState& world);
void start_animation(WorldState& world);

/// For a boid that has no earlier pose to come from.
void reset_pose(WorldState& world, BoidLocation boid);

/// For a boid that stops taking steps, so that it is drawn at rest between them.
void freeze_pose(Flock& flock, std::uint32_t slot);

/// For the boid that an emitter has just added to a species. It is then drawn arriving at its
/// speed, and not waiting at its place until the step's end.
void extrapolate_birth(WorldState& world, std::uint32_t species);

/// Where the gaits leave the slopes that `update_poses` leans walkers with, which saves it a query
/// of the solids for each. It is scratch memory that lasts until the next sort.
GroundGrades ground_grades(const Flock& flock);

/// Follows the step just taken on the CPU, whose old state is in the back buffers.
void update_poses(WorldState& world);

}  // namespace volery
