// How boids face and bank. This is for drawing, and never feeds back into the motion.
#pragma once

#include <array>
#include <cmath>

#include "scene/model.hpp"
#include "space/flock.hpp"
#include "volery/buffers.hpp"

namespace volery {

void keep_orientations(Flock& flock);

/// Levels a boid along its velocity, with no earlier state to come from.
void reset_orientation(Flock& flock, std::uint32_t slot, int dimensions);

/// Follows the step just taken, whose old state is in the spare columns.
void follow_step(Flock& flock, Range slots, const Species& species, const Model& model);

/// Where a boid is drawn, and the unit vectors of its front and its banked back.
struct Bearing {
  Vec3f position, facing, up;
};

/// The bearings of a few consecutive boids, at `part` of the way through the last step.
class Bearings {
 public:
  static constexpr std::uint32_t kMost = 128;

  Bearings(const Flock& flock, Range slots, float part, const Bounds& bounds);

  Bearing operator[](std::uint32_t i) const { return {position_[i], facing_[i], up_[i]}; }

 private:
  struct Vectors {
    Vectors(const Flock& flock, Column first, Range slots);

    Vec3f operator[](std::uint32_t i) const { return {axes[0][i], axes[1][i], axes[2][i]}; }
    void set(std::uint32_t i, Vec3f v) {
      for (int k = 0; k < 3; ++k) axes[k][i] = v[k];
    }

    std::array<std::array<float, kMost>, 3> axes;
  };

  void go_back(const Vectors& last, float share, std::uint32_t count, const Bounds& bounds);
  void turn_back(const Vectors& last, float share, std::uint32_t count);

  Vectors position_, facing_, up_;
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
  std::size_t best = 3;
  for (std::size_t i = 0; i < 3; ++i)
    if (scaled[i][i] > scaled[best][best]) best = i;
  Quaternion q = scaled[best];
  const float scale = 0.5F / std::sqrt(q[best]);
  for (float& part : q) part *= scale;
  return q;
}

}  // namespace volery
