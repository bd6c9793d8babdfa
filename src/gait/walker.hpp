#pragma once

#include "gait/boid_step.hpp"
#include "ground/ground.hpp"
#include "rules/step_view.hpp"

namespace volery {

/// A center climbs a stair at this many body radii a second, which spreads it over a few steps.
inline constexpr float kStairRate = 8;

inline Vec3d left_of(Vec3d heading) { return {heading[2], 0, -heading[0]}; }

/// Calls `accept(detour, angle)` with ever sharper turns from a heading, until it returns true. The
/// side of the boid's route comes first, or else the one that its id picks.
template <class Accept>
bool try_detours(std::uint32_t id, Vec3d route, Vec3d heading, const Accept& accept) {
  // The turns are of 30, 60, 85 and 135 degrees.
  constexpr std::array<CosSin, 4> kDetours{{{0.8660254037844386, 0.5},
                                            {0.5, 0.8660254037844386},
                                            {0.08715574274765817, 0.9961946980917455},
                                            {-0.7071067811865476, 0.7071067811865476}}};
  const double toward_route = dot(route, left_of(heading));
  const double own_side = (toward_route != 0 ? toward_route > 0 : id % 2 == 0) ? 1 : -1;
  for (const auto [cos, sin] : kDetours)
    for (const double side : {own_side, -own_side})
      if (accept(heading * cos + left_of(heading) * (sin * side), CosSin{cos, sin * side}))
        return true;
  return false;
}

/// The character controller for one walker in a 3D world. It handles stairs, walls, edges and long
/// steps. `Herd` takes the simple steps, and leaves the others to this.
class Walker {
 public:
  /// `solids` are those that collide with the boid. All arguments must outlive it.
  Walker(const SolidSet& solids, const SpeciesView& role, double dt, BoidStep& boid)
      : ground_(solids, Stature::of(role, solids, boid.position)),
        role_(role),
        dt_(dt),
        boid_(boid) {}

  /// Moves the boid by its desired velocity, as far as the ground lets it.
  void step();

 private:
  struct Stride;

  double height_after(double floor, double distance) const;
  Barrier try_stride(Stride stride, double min_share);
  void go_around(const Stride& stride, const Barrier& barrier);
  bool slide_downhill(double speed);
  void crawl_out();
  void stand_still();
  void arrive(Vec3d position, const Stride& stride, Vec3d grade);

  Ground ground_;
  const SpeciesView& role_;
  double dt_;
  BoidStep& boid_;
  Foothold from_;
};

}  // namespace volery
