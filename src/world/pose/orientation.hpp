// How boids face and bank. This is for drawing, and never feeds back into the motion.
#pragma once

#include <array>
#include <cmath>

#include "rules/pose_rates.hpp"
#include "scene/bounds.hpp"
#include "space/flock.hpp"
#include "volery/buffers.hpp"

namespace volery {

inline constexpr std::array kOrientationColumns{kBank, kFacing, kUp, kLastFacing, kLastPosition};

void keep_orientations(Flock& flock);

/// Levels a boid along its velocity, with no earlier state to come from.
void reset_orientation(Flock& flock, std::uint32_t slot);

/// Follows the step just taken, whose old state is in the back buffers.
void update_orientations(Flock& flock, Range slots, const PoseRates<float>& rates);

/// Where a boid is drawn, and the unit vectors of its front and its banked back.
struct Pose {
  Vec3f position, facing, up;
};

inline constexpr std::uint32_t kOrientedAtOnce = 128;

/// A copy of one column of a few consecutive boids. A hot one reads as 0 where it has no axis.
class BatchVectors {
 public:
  BatchVectors(const Flock& flock, Column column, Range slots);
  static BatchVectors from_back(Flock& flock, Column column, Range slots);

  /// For a cold column.
  void store(Flock& flock, Column column, Range slots) const;

  Vec3f operator[](std::size_t i) const { return {axes_[0][i], axes_[1][i], axes_[2][i]}; }
  void set(std::size_t i, Vec3f v) {
    for (int k = 0; k < 3; ++k) axes_[k][i] = v[k];
  }

 private:
  BatchVectors() = default;
  void load(int axis, const float* array, Range slots);

  std::array<std::array<float, kOrientedAtOnce>, 3> axes_;
};

/// The bearings of a few consecutive boids, at `part` of the way through the last step.
class PoseBatch {
 public:
  PoseBatch(const Flock& flock, Range slots, float part, const Bounds& bounds);

  Pose operator[](std::size_t i) const { return {position_[i], facing_[i], up_[i]}; }

 private:
  void go_back(const Flock& flock, Range slots, float share, const Bounds& bounds);
  void turn_back(const Flock& flock, Range slots, float share);

  BatchVectors position_, facing_, up_;
};

/// Where a rotation takes the x, y and z axes.
using Basis = std::array<Vec3f, 3>;

/// The largest part is found first, for accuracy.
inline Quaternion rotation_of(const Basis& basis) {
  const auto& [x, y, z] = basis;
  const std::array<Quaternion, 4> scaled{{
      {1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
      {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
      {x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
      {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]},
  }};
  // Which is largest can't be predicted, so it is found without a branch.
  const std::size_t low = scaled[1][1] > scaled[0][0];
  const std::size_t high = 2 + static_cast<std::size_t>(scaled[3][3] >= scaled[2][2]);
  const std::size_t best = low + (high - low) * (scaled[high][high] >= scaled[low][low]);
  const Quaternion& q = scaled[best];
  const float scale = 0.5F / std::sqrt(q[best]);
  return {q[0] * scale, q[1] * scale, q[2] * scale, q[3] * scale};
}

}  // namespace volery
