#pragma once

#include <array>
#include <span>

#include "gait/pace.hpp"
#include "gait/support.hpp"

namespace volery {

/// Walks the boids of one state over the ground of a 3D world. Its ways are level unit vectors.
class Walker {
 public:
  /// Takes the solids that stop them.
  Walker(const SolidSet& solids, const Role& role, double dt);

  static constexpr std::uint32_t kMaxAtOnce = 16;

  /// Takes a few boids that are near each other.
  void step(std::span<Pace> paces);

  /// Whether a boid there is near enough to the ground to be standing on it.
  bool stands_at(Vec3d position) const;

 private:
  struct Stand {
    Vec3d at;
    double lift, ledge;  ///< How high its center is, and the highest stair that it takes.
  };

  struct Foothold : Support {
    const SolidSet::Entry* wall = nullptr;  ///< What is in the way to it.
  };

  struct Stride {
    Vec3d way;
    double lift = 0, speed = 0, distance = 0;
    Foothold ground;
    bool holds = false;
  };

  void survey(std::span<const Pace> paces);
  void find_support(Vec3d above, double depth, Support& support) const;
  bool foothold(const Stand& from, Vec3d way, double distance, Foothold& found) const;
  const SolidSet::Entry* wall_before(const Stand& from, Vec3d way, double distance,
                                     const Support& goal) const;
  Vec3d steered(const Stand& from, Vec3d way, double speed, std::uint32_t id) const;
  Vec3d swerved(const Stand& from, Vec3d way, double sight, std::uint32_t id) const;
  void get_round(Pace& pace, const Stand& from, Vec3d way, double distance, double speed) const;
  void tread(Pace& pace, const Stand& from, Vec3d way, double distance, double speed,
             const Support& support) const;

  SolidSet solids_;
  const Role& role_;
  double dt_, steepest_;
  double sight_time_,
      swerve_;  ///< How many seconds ahead it feels, and the tangent of one step's turn.
  std::array<Stride, kMaxAtOnce> strides_{};
  // What `survey` has found near the boids.
  double highest_lift_ = 0;
  bool has_walls_ = true;  ///< Solids besides terrains.
  const SolidSet::Entry* only_terrain_ = nullptr;
};

}  // namespace volery
