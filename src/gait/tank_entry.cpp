#include "gait/tank_entry.hpp"

namespace volery {

Gap TankEntry::gap_at(Vec3d point) const {
  Gap nearest{radius_, {}};
  solids_.for_each_in({point, point}, [&](const SolidSet::Entry& entry, const Solid& solid) {
    if (!entry.is_state_tank_of(species_)) return;
    if (const Gap gap = solid.gap(point, radius_); gap.distance < nearest.distance) nearest = gap;
  });
  return nearest;
}

Vec3d TankEntry::offset_to_interior(Vec3d from, double max_depth) const {
  constexpr int kMaxDepenetrations = 8;
  Vec3d inside = from;
  for (int exits = 0; exits < kMaxDepenetrations; ++exits) {
    const SolidSet::Entry* container = solids_.container(inside);
    if (!container) break;
    inside = exit_from(container->solid, inside, 8 * solids_.skin(inside));
    inside = Vec3d(solids_.bounds.within_walls(Vec3f(inside)));
  }
  const Vec3d direction = inside == from ? gap_at(from).normal : unit(inside - from);
  const double room =
      solids_.free_length(Vec3f(inside), Vec3f(direction), static_cast<float>(2 * max_depth));
  return solids_.bounds.nearest_image(inside + direction * (room / 2) - from);
}

bool TankEntry::is_complete(Vec3d from, Vec3d to) const {
  if (solids_.container(to)) return false;
  const double gap = gap_at(to).distance;
  return gap >= radius_ || (!solids_.container(from) && gap <= gap_at(from).distance);
}

}  // namespace volery
