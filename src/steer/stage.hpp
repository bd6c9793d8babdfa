// What the kernels read during a step.
#pragma once

#include <array>
#include <vector>

#include "base/trig.hpp"
#include "scene/model.hpp"
#include "solid/solids.hpp"
#include "space/flock.hpp"
#include "space/index.hpp"

namespace volery {

/// Exceeds any coordinate and any distance between boids, yet has a finite square.
inline constexpr float kNowhere = 1e18F;

/// Exceeds the square of any distance between boids.
inline constexpr float kEverywhere2 = 1e33F;

inline float squared(double length) {
  return static_cast<float>(std::min<double>(length * length, kEverywhere2));
}

/// What follows from a species' parameters, worked out once.
struct Traits {
  Traits() = default;
  Traits(const Species& species, const Model& model);

  /// Squared radii. Separation's is 0 if it has no weight.
  float vision2 = 0, separation2 = 0;

  /// Separation's ε.
  float epsilon = 0;

  /// How far apart the world's images are along each axis, or `kNowhere` if it doesn't wrap.
  Vec3f period;

  /// A search up to this squared radius can't meet two images of one boid.
  float one_image2 = kEverywhere2;

  /// A boid is in the cone if cos·|cos| of its bearing exceeds this.
  float cone = kAllRound;
  static constexpr float kAllRound = -2;

  bool sees_whole_flock = false;
  bool feels_walls = false;

  /// Unit vectors as (ahead, sideways, up). A boid at rest spreads its rays all round.
  std::vector<Vec3f> rays, rays_at_rest;

  /// The largest turn in one step, if there is a limit.
  std::optional<CosSin> turn;

  /// Keys of the draws that hold for a whole run.
  std::uint64_t spread_key = 0, twins_key = 0;
};

/// Sums over a whole flock.
struct Totals {
  double count = 0, mass = 0;
  Vec3d moment, velocity, heading;

  void add(const Totals& other) {
    count += other.count;
    mass += other.mass;
    moment += other.moment;
    velocity += other.velocity;
    heading += other.heading;
  }
};

/// One species' boids, and what is known about them.
struct Population {
  Flock flock;
  Index index;
  Traits traits;
  Totals totals;                               ///< Only if someone sees this flock whole.
  std::array<std::vector<float>, 3> headings;  ///< Only if someone matches this flock's headings.
};

struct Stage {
  Model model;
  std::vector<Population> populations;  ///< One per species.
  Solids solids;
  std::vector<Vec3f> goal_places;  ///< Where each goal is now.
  std::uint64_t step = 0;
  double time = 0;
};

}  // namespace volery
