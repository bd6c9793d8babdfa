// The SIMD pass that follows a step with the boids' poses.
#pragma once

#include <span>

#include "base/function_ref.hpp"
#include "space/flock.hpp"
#include "world/pose/pose_rates.hpp"

namespace volery {

/// The constants of one state, or of a species that has none.
struct RolePose {
  PoseRates<float> rates;
  float top_speed, flight_speed;  ///< Both are above 0.
  float stride;                   ///< The length of ground that one walk cycle covers.
};

/// One species, just after a step whose old state is in the back buffers.
struct PoseJob {
  Flock& flock;
  std::span<const RolePose> roles;
  float dt;          ///< Seconds.
  bool lands;        ///< Whether its boids may ever be other than flying.
  ConstAxes grades;  ///< Of the ground under each walker. It has no y, and in 2D is all null.
  /// Takes a slot, and gives the level direction that a perched boid turns to, or 0.
  FunctionRef<Vec3f(std::uint32_t)> seated_facing;
};

/// The range may begin and end at any slot.
void update_pose_range(SimdTarget target, const PoseJob& job, Range slots);

}  // namespace volery
