#include "gait/walker.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <cmath>

#include "base/trig.hpp"

namespace volery {
namespace {

/// The turns that a boid tries, to either side: 30, 60, 85 and 135 degrees.
constexpr std::array<CosSin, 4> kDetours{{{0.8660254037844386, 0.5},
                                          {0.5, 0.8660254037844386},
                                          {0.08715574274765817, 0.9961946980917455},
                                          {-0.7071067811865476, 0.7071067811865476}}};

/// A boid hits a wall if it was approaching it at this share of its top speed.
constexpr double kHitSpeed = 0.3;

Vec3d left_of(Vec3d heading) { return {heading[2], 0, -heading[0]}; }

/// Calls `accept(detour, angle)` with ever sharper turns from a heading, until it returns true. The
/// side of the boid's route comes first, or else the one that its id picks.
template <class Accept>
bool try_detours(const BoidStep& boid, Vec3d heading, const Accept& accept) {
  const double toward_route = dot(boid.route, left_of(heading));
  const double own_side = (toward_route != 0 ? toward_route > 0 : boid.id % 2 == 0) ? 1 : -1;
  for (const auto [cos, sin] : kDetours)
    for (const double side : {own_side, -own_side})
      if (accept(heading * cos + left_of(heading) * (sin * side), CosSin{cos, sin * side}))
        return true;
  return false;
}

}  // namespace

Walker::Walker(const SolidSet& solids, const SpeciesView& role, double dt)
    : solids_(solids),
      role_(role),
      dt_(dt),
      body_(Stature::of(role, solids, {})),
      lookahead_time_(role.speed.max > 0 && role.avoid.weight > 0 && !solids.empty()
                          ? role.avoid.distance / role.speed.max
                          : 0),
      swerve_rate_(role.speed.max > 0 ? std::min(role.avoid.weight / role.speed.max * dt / 2, 0.5)
                                      : 0),
      nearby_(solids) {}

void Walker::find_nearby_solids(std::span<const BoidStep> boids) {
  Box3d box;
  double speed2 = 0;
  for (const BoidStep& boid : boids) {
    box.add(boid.position);
    speed2 = std::max(speed2, dot(boid.desired, boid.desired));
  }
  const double lift = std::max(lift_of(solids_, role_, box.low), lift_of(solids_, role_, box.high));
  has_usual_body_ = lift == body_.radius;
  Box3d reach = box.grown(4 * (lift + body_.step) + 1.001 * std::sqrt(speed2) *
                                                        std::max(lookahead_time_, dt_) *
                                                        (1 + body_.max_grade));
  reach.low[1] = -kInfinity;
  reach.high[1] = kInfinity;
  nearby_.entries = solids_.entries;
  only_terrain_ = nullptr;
  const Bounds& bounds = solids_.bounds;
  for (const int k : {0, 2})
    if (bounds.wraps(k) && (reach.low[k] < bounds.low[k] || reach.high[k] >= bounds.high[k]))
      return;

  const SolidSet::Entry *first = nullptr, *last = nullptr;
  solids_.for_each_in(reach, [&](const SolidSet::Entry& entry, const Solid& /*solid*/) {
    if (!first) first = &entry;
    last = &entry;
  });
  const std::size_t count = first ? static_cast<std::size_t>(last - first) + 1 : 0;
  if (count <= SolidSet::kMaxLinearScan) nearby_.entries = {first, count};
  if (count == 1 && first->solid.terrain()) only_terrain_ = first;
}

HWY_INLINE Stature Walker::body_at(Vec3d position) const {
  return has_usual_body_ ? body_ : Stature::of(role_, solids_, position);
}

/// Gives the same as `Ground::column_at`, wherever the floor is standable.
HWY_INLINE Ground::Column Walker::nearby_column(const Stature& body, Vec3d point,
                                                double depth) const {
  if (only_terrain_) {
    if (const std::optional<HeightSample> sample = only_terrain_->solid.terrain()->sample_at(point);
        sample && sample->height >= solids_.bounds.low[1]) {
      Ground::Column column;
      column.floor.height = sample->height;
      column.floor.grade = level_part(sample->grade);
      if (sample->height > point[1]) column.ceiling = -kInfinity;
      return column;
    }
  }
  return Ground(nearby_, body).column_at(point, depth);
}

/// Whether a wall stands between two centers. A stair or a solid that the boid chases is none.
bool Walker::is_walled_off(const Ground& ground, Vec3d center, Vec3d ahead) const {
  const Barrier wall = ground.wall_between(center, ahead);
  if (!wall || role_.chases_obstacle(wall.entry->obstacle)) return false;
  const Vec3d higher = kSkyward * (ground.body().step + std::abs(ahead[1] - center[1]) / 4);
  return std::abs(ahead[1] - center[1]) <= ground.body().step ||
         ground.wall_between(center + higher, ahead + higher);
}

/// Probes one point of the ground ahead, and the line to it.
HWY_INLINE bool Walker::is_clear_ahead(const Stature& body, Vec3d center, Vec3d heading,
                                       double distance) const {
  const double feet = center[1] - body.radius, max_rise = distance * body.max_grade + body.step;
  const Ground ground(nearby_, body);
  Vec3d ahead = center + heading * distance;
  const auto is_clear_below = [&](double highest) {
    ahead[1] = highest;
    const Ground::Column column = nearby_column(body, ahead, highest - feet + max_rise);
    double floor = column.floor.height;
    if (floor < feet - max_rise) {
      const std::optional<Foothold> over_gap = ground.straddle(ahead, feet - max_rise);
      if (!over_gap) return false;
      floor = over_gap->at[1];
    } else if (!ground.is_standable(column)) {
      const SolidSet::Entry* solid =
          column.ceiling < floor + body.headroom() ? column.ceiling_entry : column.floor.entry;
      return solid && role_.chases_obstacle(solid->obstacle);
    }
    ahead[1] = floor + body.radius;
    return only_terrain_ || !is_walled_off(ground, center, ahead);
  };
  // The highest floor in reach may be a bridge that the boid is about to pass under.
  return is_clear_below(feet + max_rise) ||
         (!only_terrain_ && max_rise > body.headroom() && is_clear_below(center[1] + body.step));
}

/// Turns a heading that is blocked toward the boid's route, or else toward walkable ground.
HWY_NOINLINE Vec3d Walker::swerve(const Stature& body, const BoidStep& boid, Vec3d heading,
                                  double lookahead) const {
  double turn = 0;
  if (boid.route != Vec3d{}) {
    turn = dot(boid.route, left_of(heading));
    turn = dot(boid.route, heading) > 0 ? std::clamp(2 * turn, -1.0, 1.0) : std::copysign(1.0, turn);
  } else {
    try_detours(boid, heading, [&](Vec3d detour, CosSin angle) {
      if (!is_clear_ahead(body, boid.position, detour, lookahead)) return false;
      turn = angle.cos > 0 ? angle.sin : std::copysign(1.0, angle.sin);
      return true;
    });
  }
  return unit(heading + left_of(heading) * (turn * swerve_rate_));
}

/// The limit lets a center follow a slope exactly, and spreads a stair over a few steps.
HWY_INLINE double Walker::height_after(const Stature& body, double height, double floor,
                                       double distance) const {
  const double max_climb = distance * body.max_grade + body.radius * (8 * dt_);
  return std::clamp(height + std::clamp(floor + body.radius - height, -max_climb, max_climb),
                    floor + body.radius / 4, floor + 2 * body.radius + body.step);
}

HWY_INLINE void Walker::arrive(BoidStep& boid, Vec3d position, const Stride& stride,
                               Vec3d grade) const {
  if (stride.distance > 0 || std::abs(position[1] - boid.position[1]) >= solids_.skin(position))
    boid.position = position;
  const double climb = dot(grade, stride.heading);
  boid.velocity = (stride.heading + kSkyward * climb) * (stride.speed / std::sqrt(1 + climb * climb));
  boid.grade = grade;
}

/// Takes the usual step, which is short, far from walls, and on a floor that goes on smoothly.
HWY_INLINE bool Walker::step_in_the_open(const Stature& body, BoidStep& boid,
                                         const Stride& stride) const {
  if (stride.distance > body.radius) return false;
  const Vec3d move = stride.heading * stride.distance, feet = boid.position - kSkyward * body.radius;
  const double reach = body.step + stride.distance * body.max_grade;
  const Ground::Column column = nearby_column(body, feet + move + kSkyward * reach, 2 * reach);
  const Support& floor = column.floor;
  const Ground ground(nearby_, body);
  if (!ground.is_standable(column) ||
      !(std::abs(floor.height - feet[1] - dot(floor.grade, move)) <= body.step / 4))
    return false;
  if (!only_terrain_ &&
      ground.may_have_walls_near(feet + move / 2 + kSkyward * body.chest(),
                                 std::max(body.radius, 1.25 * body.step) + stride.distance * 0.75))
    return false;
  Vec3d position = boid.position + move;
  position[1] = height_after(body, position[1], floor.height, stride.distance);
  arrive(boid, position, stride, floor.grade);
  boid.skips_overlap_test = true;
  return true;
}

/// Walks as far as it can, if that is at least `min_share` of the stride. Otherwise it leaves the
/// boid as it is, and returns what is in the way.
Barrier Walker::try_stride(const Ground& ground, BoidStep& boid, const Foothold& from,
                           Stride stride, double min_share) const {
  const Stature& body = ground.body();
  const Ground::Walk walk = ground.walk(from, stride.heading, stride.distance);
  if (walk.barrier && (walk.distance == 0 || walk.distance < min_share * stride.distance))
    return walk.barrier;
  stride.speed *= walk.distance / stride.distance;
  stride.distance = walk.distance;
  Vec3d position = walk.end.at;
  position[1] = height_after(body, boid.position[1], position[1], walk.distance);
  if (const Barrier wall = ground.wall_between(boid.position, position)) {
    // The feet get over something that the center doesn't, so the center rises first.
    const double top = std::max(from.at[1], walk.end.at[1]) + body.step + body.radius / 4;
    position[1] = std::max({position[1], boid.position[1], top});
    if (ground.wall_between(boid.position, position)) {
      position = boid.position;
      position[1] = std::min(top, from.at[1] + body.chest());
      if (position[1] <= boid.position[1] + body.radius / 64 ||
          ground.wall_between(boid.position, position))
        return wall;
    }
  }
  arrive(boid, position, stride, walk.end.grade);
  return {};
}

/// Slides along a barrier, takes a detour, or stops.
void Walker::go_around(const Ground& ground, BoidStep& boid, const Foothold& from,
                       const Stride& stride, const Barrier& barrier) const {
  // A boid that finds its own way keeps most of its speed along a wall, so that it gets around it.
  const bool follows_walls = lookahead_time_ > 0 && boid.route == Vec3d{} && !role_.body.collides &&
                             !(barrier.entry && role_.chases_obstacle(barrier.entry->obstacle));
  const double min_share = stride.speed > 0 ? std::min(role_.speed.min / stride.speed, 1.0) : 0;
  const auto accept = [&](Vec3d detour, CosSin angle) {
    const double share =
        std::max(follows_walls ? std::min(0.7 + 0.6 * angle.cos, 1.0) : angle.cos, min_share);
    return share > 0 && !try_stride(ground, boid, from,
                                    {detour, stride.speed * share, stride.distance * share}, 0.5);
  };
  if (barrier.normal != Vec3d{}) {
    const Vec3d along = unit(across(stride.heading, barrier.normal));
    const double cos = dot(along, stride.heading);
    if (cos > (follows_walls ? 0.5 : 0) && accept(along, {cos, 0})) return;
  }
  if (try_detours(boid, stride.heading, accept) || !try_stride(ground, boid, from, stride, 0))
    return;
  Vec3d position = boid.position;
  position[1] = height_after(ground.body(), position[1], from.at[1], 0);
  arrive(boid, position, {}, from.grade);
}

bool Walker::slide_downhill(const Ground& ground, BoidStep& boid, const Foothold& from,
                            double speed) const {
  const Vec3d down = -unit(from.grade);
  speed = std::max(speed, role_.speed.max / 2);
  const double distance = speed * dt_ / std::sqrt(1 + dot(from.grade, from.grade));
  Vec3d position = boid.position + down * distance;
  const Support below = support_under(solids_, position);
  position[1] = std::max(below.height, from.at[1] - speed * dt_) + ground.body().radius;
  if (below.height >= from.at[1] || ground.wall_between(boid.position, position)) return false;
  arrive(boid, position, {down, speed, distance}, from.grade);
  return true;
}

/// Moves a boid out from under a solid that has come too close above it.
void Walker::crawl_out(const Ground& ground, BoidStep& boid, const Foothold& from) const {
  const double height = boid.position[1] - from.at[1];
  const std::optional<Foothold> outside =
      ground.nearest_foothold(from.at, 64 * ground.body().radius, [&](const Foothold& place) {
        return !ground.wall_between(boid.position, place.at + kSkyward * height);
      });
  if (!outside) return arrive(boid, boid.position, {}, from.grade);
  const Vec3d offset = outside->at - from.at;
  const double distance = std::min(role_.speed.max * dt_, length(offset));
  arrive(boid, boid.position + unit(offset) * distance,
         {unit(level_part(offset)), distance / dt_, distance}, from.grade);
}

HWY_NOINLINE void Walker::step_with_care(const Stature& body, BoidStep& boid, Stride stride) const {
  const Ground ground(solids_, body);
  const std::optional<Foothold> from = ground.foothold_under(boid.position);
  if (!from) {
    boid.footing = kGliding;
    return;
  }
  if (length(from->grade) > body.max_grade && slide_downhill(ground, boid, *from, stride.speed))
    return;
  if (!only_terrain_ &&
      ground.column_at(boid.position, 0).ceiling < from->at[1] + 0.99 * body.headroom())
    return crawl_out(ground, boid, *from);

  // A body that overlaps a wall first backs away from it.
  const Vec3d before = boid.velocity;
  if (const Vec3d push = ground.walls_at(from->at).correction(); length(push) > body.radius / 16) {
    const Vec3d move =
        stride.heading * stride.distance + limit_length(push, role_.speed.max / 2 * dt_);
    if (move != Vec3d{} &&
        !try_stride(ground, boid, *from, {unit(move), stride.speed, length(move)}, 1)) {
      boid.velocity = stride.heading * stride.speed;
      return;
    }
  }
  if (stride.distance == 0) {
    Vec3d position = boid.position;
    position[1] = height_after(body, position[1], from->at[1], 0);
    return arrive(boid, position, {}, from->grade);
  }
  const Barrier barrier = try_stride(ground, boid, *from, stride, 1);
  if (!barrier) return;
  go_around(ground, boid, *from, stride, barrier);
  const double approach = barrier.normal != Vec3d{} ? -dot(before, barrier.normal)
                                                    : length(before - boid.velocity) / 2;
  if (barrier.kind == Barrier::kWall && approach > kHitSpeed * role_.speed.max)
    boid.hit_solid = barrier.entry;
}

// Each stage of a boid's step depends on the one before. With one loop per stage, the latencies of
// different boids overlap.
void Walker::step(std::span<BoidStep> boids) {
  find_nearby_solids(boids);
  for (std::size_t i = 0; i < boids.size(); ++i) {
    const BoidStep& boid = boids[i];
    const Vec3d level =
        reflect_off_walls(solids_.bounds, boid.position, level_part(boid.desired), dt_);
    const double level_speed = length(level);
    // The boid keeps its speed when the slope changes, up to three times its horizontal speed.
    strides_[i] = {level_speed > 0 ? level * (1 / level_speed) : Vec3d{},
                   std::min(length(boid.desired), 3 * level_speed), level_speed * dt_};
  }
  for (std::size_t i = 0; lookahead_time_ > 0 && i < boids.size(); ++i) {
    Stride& stride = strides_[i];
    const Stature body = body_at(boids[i].position);
    const double lookahead = body.radius + stride.speed * lookahead_time_;
    if (stride.distance > 0 && !is_clear_ahead(body, boids[i].position, stride.heading, lookahead))
      stride.heading = swerve(body, boids[i], stride.heading, lookahead);
  }
  for (std::size_t i = 0; i < boids.size(); ++i) {
    const Stature body = body_at(boids[i].position);
    if (!step_in_the_open(body, boids[i], strides_[i])) step_with_care(body, boids[i], strides_[i]);
  }
}

}  // namespace volery
