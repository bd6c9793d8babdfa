// How boids face and bank. This is for drawing, and never feeds back into the motion.
#pragma once

#include "scene/model.hpp"
#include "space/flock.hpp"
#include "volery/world.hpp"

namespace volery {

void keep_orientations(Flock& flock);

/// Levels a boid along its velocity, with no earlier state to come from.
void reset_orientation(Flock& flock, std::uint32_t slot, int dimensions);

/// Follows the step just taken, whose old state is in the spare columns.
void follow_step(Flock& flock, Range slots, const Species& species, const Model& model);

/// The pose at `part` of the way through the last step.
Pose pose_between(const Flock& flock, std::uint32_t slot, float part, const Bounds& bounds);

}  // namespace volery
