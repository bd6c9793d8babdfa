#pragma once

#include <array>
#include <span>

#include "gait/boid_step.hpp"
#include "ground/ground.hpp"
#include "rules/step_view.hpp"

namespace volery {

/// The character controller for the walking boids of one state, in a 3D world. Headings are
/// horizontal unit vectors.
class Walker {
 public:
  /// `solids` are those that collide with these boids. Both arguments must outlive it.
  Walker(const SolidSet& solids, const SpeciesView& role, double dt);

  static constexpr std::uint32_t kBatchSize = 16;

  /// Moves up to `kBatchSize` boids. It is fastest if they are near each other.
  void step(std::span<BoidStep> boids);

 private:
  struct Stride {
    Vec3d heading;
    double speed = 0, distance = 0;
  };

  void find_nearby_solids(std::span<const BoidStep> boids);
  Stature body_at(Vec3d position) const;
  Ground::Column nearby_column(const Stature& body, Vec3d point, double depth) const;

  bool is_clear_ahead(const Stature& body, Vec3d center, Vec3d heading, double distance) const;
  bool is_walled_off(const Ground& ground, Vec3d center, Vec3d ahead) const;
  Vec3d swerve(const Stature& body, const BoidStep& boid, Vec3d heading, double lookahead) const;

  bool step_in_the_open(const Stature& body, BoidStep& boid, const Stride& stride) const;
  void step_with_care(const Stature& body, BoidStep& boid, Stride stride) const;
  Barrier try_stride(const Ground& ground, BoidStep& boid, const Foothold& from, Stride stride,
                     double min_share) const;
  void go_around(const Ground& ground, BoidStep& boid, const Foothold& from, const Stride& stride,
                 const Barrier& barrier) const;
  bool slide_downhill(const Ground& ground, BoidStep& boid, const Foothold& from,
                      double speed) const;
  void crawl_out(const Ground& ground, BoidStep& boid, const Foothold& from) const;

  double height_after(const Stature& body, double height, double floor, double distance) const;
  void arrive(BoidStep& boid, Vec3d position, const Stride& stride, Vec3d grade) const;

  const SolidSet& solids_;
  const SpeciesView& role_;
  double dt_;
  Stature body_;           ///< For all positions at which rounding doesn't enlarge it.
  double lookahead_time_;  ///< How many seconds ahead a boid probes the ground.
  double swerve_rate_;     ///< The tangent of the angle by which it turns aside in one step.
  std::array<Stride, kBatchSize> strides_{};

  // `find_nearby_solids` sets these for each batch. They never change a result.
  SolidSet nearby_;
  bool has_usual_body_ = false;
  const SolidSet::Entry* only_terrain_ = nullptr;  ///< Set if no seam or other solid is nearby.
};

}  // namespace volery
