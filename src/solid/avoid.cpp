// The `avoid` urge. The manual's page on obstacles states the equations.
#include <algorithm>
#include <array>

#include "base/simd.hpp"
#include "solid/solid_set.hpp"

namespace volery {
namespace {

/// A boid within this many radians of head-on takes its own side.
constexpr double kHeadOn = 1e-3;

/// A turn across the heading, as strong as the heading opposes `away`.
Vec3d turn_from(const SolidSet& set, std::uint32_t id, Vec3d heading, Vec3d away) {
  const double approach = -dot(heading, away);
  if (approach <= 0) return {};
  const Vec3d aside = away + heading * approach;
  const double size = length(aside);
  if (size <= kHeadOn * approach) return set.side(id, heading) * approach;
  return aside * (approach / size);
}

}  // namespace

void avoid_solids(const SolidSet& set, const Species& species, const Group& boids, Axes push) {
  const int dimensions = set.bounds().dimensions;
  for (int k = 0; k < dimensions; ++k) std::fill_n(push[k], boids.count, 0.0F);
  if (species.avoid.weight == 0 || species.avoid.distance <= 0) return;

  const double reach = species.avoid.distance + species.body.radius;
  const double per_distance = 1 / species.avoid.distance;
  const auto add_push = [&](std::uint32_t i, Vec3d urge) {
    for (int k = 0; k < dimensions; ++k)
      push[k][i] += static_cast<float>(urge[k] * species.avoid.weight);
  };
  const auto turn = [&](std::uint32_t i, Vec3d away) {
    const Vec3d velocity(read_lane(boids.velocity, i, dimensions));
    if (dot(velocity, away) >= 0) return Vec3d{};
    return turn_from(set, boids.id[i], velocity * (1 / length(velocity)), away);
  };

  // Planes turn a boid as one surface. One by one they would funnel it into their corner.
  std::array<Vec3f, kMostLanes> from_planes{};
  Lanes near_planes = 0;

  const Box3d box = box_round(boids.position, boids.count, dimensions).grown(reach);
  set.for_each_in(box, [&](const SolidSet::Member& member) {
    const bool is_plane = member.solid->is_plane();
    for_each_lane(member.lanes_near(boids, dimensions, reach), [&](std::uint32_t i) {
      const Gap gap = member.solid->felt(Vec3d(read_lane(boids.position, i, dimensions)), reach);
      if (gap.distance >= reach) return;
      const double closeness = std::min((reach - gap.distance) * per_distance, 1.0);
      const Vec3d away = gap.normal * closeness;
      const Vec3d shove = away * (closeness * closeness * closeness);
      add_push(i, is_plane ? shove : shove + turn(i, away));
      if (!is_plane) return;
      from_planes[i] += Vec3f(away);
      near_planes |= 1U << i;
    });
  });
  for_each_lane(near_planes, [&](std::uint32_t i) { add_push(i, turn(i, Vec3d(from_planes[i]))); });
}

}  // namespace volery
