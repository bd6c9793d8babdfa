// Streams and formations, as the kernels read them.
#pragma once

#include <array>

#include "base/simd.hpp"
#include "scene/spline.hpp"

namespace volery {

/// The place of a boid that has left the end of a stream. All others are from 0 to 1.
inline constexpr float kPastStream = 2;

struct StreamView {
  std::uint32_t tag = 0, goal = 0;  ///< `goal` is its index in `Model::goals`.
  SplineView spline;
  float weight = 0, rate = 0, speed = 0;
  float core_radius = 0;  ///< Within this distance of the curve, no boid is pulled toward it.
};

struct FormationView {
  std::uint32_t tag = 0, formation = 0;  ///< `formation` is its index in `Model::formations`.
  float weight = 0, rate = 0, circle = 0;
  float period = 0;  ///< The seconds of one turn, or 0 if it doesn't spin.
  std::uint64_t orbit_key = 0;

  Vec3f at;
  std::array<Vec3f, 3> axes;  ///< Where its own axes point now, each as long as its scale.
  Vec3f spin;                 ///< In radians per second.

  /// With a leader, this runs backward from it, and a spot is a number of ranks back and sideways.
  SplineView track;
  float leader_speed = 0, spacing_back = 0, spacing_side = 0;
};

/// A flock's columns for both. On the CPU, a `next` array is the one that it follows.
struct DirectionColumns {
  const std::uint32_t *streams = nullptr, *formations = nullptr;
  const float *stream_places = nullptr, *orbit_phases = nullptr;
  ConstAxes spots{};
  float *next_stream_places = nullptr, *next_orbit_phases = nullptr;
};

}  // namespace volery
