#pragma once

#include <array>
#include <span>

#include "gait/boid_step.hpp"
#include "gait/support.hpp"

namespace volery {

/// The character controller for the walking boids of one state, in a 3D world. Headings are
/// horizontal unit vectors.
class Walker {
 public:
  /// `solids` are those that collide with these boids.
  Walker(const SolidSet& solids, const Role& role, double dt);

  static constexpr std::uint32_t kBatchSize = 16;

  /// Moves up to `kBatchSize` boids. It is fastest if they are near each other.
  void step(std::span<BoidStep> boids);

  /// Whether a boid there is near enough to the ground to be standing on it.
  bool stands_at(Vec3d position) const;

 private:
  struct Start {
    Vec3d at;
    /// The height of its center above the ground, and of the tallest step that it can climb.
    double lift, step_height;
  };

  struct Foothold : Support {
    const SolidSet::Entry* wall = nullptr;  ///< The solid that blocks the path to it, or null.
  };

  struct Stride {
    Vec3d heading;
    double lift = 0, speed = 0, distance = 0;
    Foothold ground;
    bool has_foothold = false;
  };

  void find_nearby_solids(std::span<const BoidStep> boids);
  void find_support(Vec3d above, double depth, Support& support) const;
  bool find_foothold(const Start& from, Vec3d heading, double distance, Foothold& found) const;
  const SolidSet::Entry* blocking_wall(const Start& from, Vec3d heading, double distance,
                                       const Support& goal) const;
  Vec3d steer(const Start& from, Vec3d heading, double speed, std::uint32_t id) const;
  Vec3d swerve(const Start& from, Vec3d heading, double lookahead, std::uint32_t id) const;
  void move_when_blocked(BoidStep& boid, const Start& from, Vec3d heading, double distance,
                         double speed) const;
  void advance(BoidStep& boid, const Start& from, Vec3d heading, double distance, double speed,
               const Support& support) const;

  SolidSet solids_;
  const Role& role_;
  double dt_, max_grade_;
  double lookahead_time_;  ///< How many seconds ahead a boid probes the ground.
  double swerve_rate_;     ///< The tangent of the angle by which it turns aside in one step.
  std::array<Stride, kBatchSize> strides_{};
  // `find_nearby_solids` sets these for each batch.
  double highest_lift_ = 0;
  bool has_walls_ = true;  ///< Whether a seam or any solid other than a terrain is nearby.
  const SolidSet::Entry* only_terrain_ = nullptr;
};

}  // namespace volery
