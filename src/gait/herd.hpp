#pragma once

#include <array>
#include <span>

#include "gait/walker.hpp"
#include "space/flock.hpp"

namespace volery {

/// Arrays by slot, for the grade along x and z of the ground on which each walker ends its step.
/// They are null if no one needs it.
struct GroundGrades {
  float *x = nullptr, *z = nullptr;
};

/// Moves the walkers of one state in a 3D world, a batch at a time. They look ahead and turn from
/// what is in their way. Most then take a short step over open ground, which needs one sample.
class Herd {
 public:
  /// `solids` are those that collide with these boids. All arguments must outlive it.
  Herd(const StepView& world, const SpeciesView& role, const SolidSet& solids, Flock& flock,
       GroundGrades grades);

  static constexpr std::uint32_t kBatchSize = 16;

  /// Moves up to `kBatchSize` boids, and is fastest if they are near each other. It passes those
  /// whose step isn't simple to `walk`, with the velocity that they have turned to.
  void step(std::span<const std::uint32_t> slots,
            FunctionRef<void(std::uint32_t slot, Vec3d desired)> walk);

 private:
  using Lanes = std::array<float, kBatchSize>;

  void load(std::span<const std::uint32_t> slots);
  void find_nearby_solids(double seconds);
  Ground::Column nearby_column(const Stature& body, Vec3d point, double depth) const;

  bool is_clear_ahead(const Stature& body, Vec3d center, Vec3d heading, double distance) const;
  bool is_walled_off(const Ground& ground, Vec3d center, Vec3d ahead) const;
  void look_ahead(std::uint32_t lane, std::uint32_t slot);

  void aim();
  void sample_floors(std::uint32_t count);
  void sample_terrain(std::uint32_t lane);
  void sample_floor(std::uint32_t lane);
  void step_in_the_open();

  const SolidSet& solids_;
  const SpeciesView& role_;
  float* swerves_;
  GroundGrades grades_;
  double dt_;
  Stature body_;           ///< For all positions at which rounding doesn't enlarge it.
  double lookahead_time_;  ///< How many seconds ahead a boid probes the ground.
  double swerve_rate_;     ///< The tangent of the angle by which it turns aside in one step.
  /// A boid probes in the steps in which its id, plus `beat_`, has none of the bits of this mask.
  /// While it swerves, it checks four times as often whether the way is clear again.
  std::uint32_t probe_mask_, beat_;
  Box3f open_box_;  ///< Where no edge of the world, and no rounding, has a say.

  // The batch, as arrays over which compilers run the loops on vectors.
  std::array<Lanes, 3> position_{}, desired_{}, next_position_{}, next_velocity_{};
  Lanes speed_{}, level_speed_{};
  Lanes floor_{}, grade_x_{}, grade_z_{};  ///< The floor is infinite where it isn't open ground.
  std::array<std::int32_t, kBatchSize> is_done_{};

  // `find_nearby_solids` sets these for the batch. They never change a result.
  SolidSet nearby_;
  /// One of these is set if that is the only solid nearby, and there is no seam.
  const TerrainSolid* only_terrain_ = nullptr;
  const MeshSolid* only_mesh_ = nullptr;
  const Plane* only_plane_ = nullptr;
};

}  // namespace volery
