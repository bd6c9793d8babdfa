#include "ground/displace.hpp"

namespace volery {

namespace {

Vec3d attached_to(const SolidSet::Entry& entry, Vec3d point) {
  return entry.shape_sweep->attached(point - entry.shift) + entry.shift;
}

/// The body keeps its feet's place in the solid's own frame, so no rate of moves or of steps makes
/// it drift.
std::optional<Vec3f> ride_on(const SolidSet& solids, const SolidSet::Entry* platform, Vec3d feet,
                             Vec3f center) {
  if (!platform || !platform->shape_sweep) return std::nullopt;
  const Vec3d from(center), to = attached_to(*platform, feet) + (from - feet);
  if (!(largest(absolute(to)) < kFarthest)) return std::nullopt;

  // Each moving solid is tested in its own frame, so a rail that travels along is no obstacle.
  bool is_struck = false;
  solids.for_each_in({min_each(from, to), max_each(from, to)}, [&](const SolidSet::Entry& entry,
                                                                   const Solid& solid) {
    if (!entry.shape_sweep || is_struck) return;
    const Vec3d start = attached_to(entry, from);
    is_struck = solid.contains(to) || solid.contains(start) ||
                solid.hit({start, to - start, solids.skin(to) / 1024}).has_value();
  });
  if (is_struck) return std::nullopt;
  SolidSet still = solids;
  still.unchanged_only = true;
  return slide_toward(still, center, Vec3f(to));
}

}  // namespace

std::optional<Vec3f> ride(const SolidSet& solids, const Behavior& role, Vec3f center) {
  SolidSet before = solids;
  before.moment = 0;
  const std::optional<Foothold> foothold =
      Ground(before, Stature::of(role, solids, Vec3d(center))).foothold_under(Vec3d(center));
  return foothold ? ride_on(solids, foothold->entry, foothold->at, center) : std::nullopt;
}

std::optional<Vec3f> ride_obstacle(const SolidSet& solids, const Behavior& role, Vec3f center,
                                   std::size_t obstacle) {
  const double lift = lift_of(solids, role, Vec3d(center));
  const Vec3d feet = Vec3d(center) - kSkyward * lift;
  SolidSet all = solids;
  all.species.set();
  const SolidSet::Entry* platform = nullptr;
  all.for_each_in(Box3d{feet, feet}.grown(2 * lift),
                  [&](const SolidSet::Entry& entry, const Solid& /*solid*/) {
                    if (entry.obstacle == obstacle) platform = &entry;
                  });
  return ride_on(solids, platform, feet, center);
}

std::optional<Vec3f> free_ground_position(SolidSet solids, const Behavior& role, Vec3f center) {
  const Vec3d from(center);
  if (!solids.container(from)) return center;
  const Stature body = Stature::of(role, solids, from);
  SolidSet above_floor = solids;
  if (Bounds& box = above_floor.bounds; center[1] >= box.low[1] && center[1] <= box.high[1]) {
    box.high[1] = box.max_coordinate(1);
    box.edges[1] = Edge::kBounce;
  }
  const std::optional<Vec3f> nearest = nearest_free_point(above_floor, center);
  if (!nearest) return nearest_free_point(solids, center);

  SolidSet barriers = solids;
  barriers.unchanged_only = true;
  const Vec3d lift = kSkyward * body.radius;
  const std::optional<Foothold> beside =
      Ground(solids, body)
          .nearest_foothold(from - lift, 4 * (length(Vec3d(*nearest) - from) + body.radius),
                            [&](const Foothold& place) {
                              return !Ground(barriers, body).wall_between(from, place.at + lift);
                            });
  if (!beside) return nearest;
  const Vec3f position = solids.bounds.confined(Vec3f(beside->at + lift));
  return solids.container(Vec3d(position)) ? nearest : position;
}

}  // namespace volery
