#include "gait/walker.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/trig.hpp"

namespace volery {
namespace {

/// The turns that a boid tries, to either side: 30, 60, 90 and 135 degrees.
constexpr std::array<CosSin, 4> kDetours{{{0.8660254037844386, 0.5},
                                          {0.5, 0.8660254037844386},
                                          {0, 1},
                                          {-0.7071067811865476, 0.7071067811865476}}};

Vec3d left_of(Vec3d heading) { return {heading[2], 0, -heading[0]}; }

/// Calls `accept(detour, angle)` with ever sharper turns from a heading, until it returns true. The
/// boid's id decides which side comes first.
template <class Accept>
bool try_detours(Vec3d heading, std::uint32_t id, const Accept& accept) {
  const double own_side = id % 2 == 0 ? 1 : -1;
  for (const auto [cos, sin] : kDetours)
    for (const double side : {own_side, -own_side})
      if (accept(heading * cos + left_of(heading) * (sin * side), CosSin{cos, sin * side}))
        return true;
  return false;
}

Vec3d velocity_at(const Motion& motion, Vec3d point) {
  return Vec3d(motion.velocity) + cross(Vec3d(motion.spin), point - Vec3d(motion.pivot));
}

}  // namespace

Walker::Walker(const SolidSet& solids, const Role& role, double dt)
    : solids_(solids),
      role_(role),
      dt_(dt),
      max_grade_(steepest_grade(role)),
      lookahead_time_(
          role.speed.max > 0 && role.avoid.weight > 0 ? role.avoid.distance / role.speed.max : 0),
      swerve_rate_(role.speed.max > 0 ? std::min(role.avoid.weight / role.speed.max * dt / 2, 0.5)
                                      : 0) {}

void Walker::find_nearby_solids(std::span<const BoidStep> boids) {
  Box3d box;
  double speed2 = 0;
  for (const BoidStep& boid : boids) {
    box.add(boid.position);
    speed2 = std::max(speed2, dot(boid.desired, boid.desired));
  }
  const double speed = 1.001 * std::sqrt(speed2);
  highest_lift_ = std::max(lift_of(solids_, role_, box.low), lift_of(solids_, role_, box.high));
  const Box3d reach =
      box.grown((3 * highest_lift_ + speed * std::max(lookahead_time_, dt_)) * (1 + max_grade_));
  const Bounds& bounds = solids_.bounds;
  std::size_t terrains = 0;
  has_walls_ = false;
  for (const int k : {0, 2})
    has_walls_ = has_walls_ || (bounds.wraps(k) &&
                                (reach.low[k] < bounds.low[k] || reach.high[k] >= bounds.high[k]));
  solids_.for_each_in(reach, [&](const SolidSet::Entry& entry, const Solid& solid) {
    has_walls_ = has_walls_ || !solid.terrain();
    only_terrain_ = &entry;
    ++terrains;
  });
  if (has_walls_ || terrains != 1) only_terrain_ = nullptr;
}

bool Walker::stands_at(Vec3d position) const {
  return position[1] - support_under(solids_, position).height <=
         1.5 * lift_of(solids_, role_, position);
}

HWY_INLINE void Walker::find_support(Vec3d above, double depth, Support& support) const {
  if (only_terrain_) {
    if (const std::optional<HeightSample> sample = only_terrain_->solid.terrain()->sample_at(above);
        sample && sample->height >= solids_.bounds.low[1]) {
      // The fields are copied one by one, since copying the whole struct would stall on store
      // forwarding.
      support.height = sample->height;
      support.grade = level_part(sample->grade);
      support.entry = only_terrain_;
      return;
    }
  }
  const Vec3d wrapped(solids_.bounds.wrapped(Vec3f(above)));
  support = support_under(solids_, {wrapped[0], above[1], wrapped[2]}, depth);
}

/// Finds the ground at a distance along a heading. Returns false if it is too steep, too high, too
/// low, or behind a wall.
HWY_INLINE bool Walker::find_foothold(const Start& from, Vec3d heading, double distance,
                                      Foothold& found) const {
  const double feet = from.at[1] - from.lift, max_rise = distance * max_grade_ + from.step_height;
  const Vec3d above{from.at[0] + heading[0] * distance,
                    std::max(from.at[1], feet + max_rise + from.step_height),
                    from.at[2] + heading[2] * distance};
  find_support(above, above[1] - feet + max_rise, found);
  const bool within_reach = std::abs(found.height - feet) <= max_rise;
  found.wall = has_walls_ && distance > 0
                   ? blocking_wall(from, heading, distance,
                                   within_reach ? Support(found) : Support{{feet, {}}})
                   : nullptr;
  return !found.wall && within_reach && !found.is_steeper_than(max_grade_);
}

const SolidSet::Entry* Walker::blocking_wall(const Start& from, Vec3d heading, double distance,
                                             const Support& goal) const {
  Vec3d to = from.at + heading * distance;
  to[1] = goal.height + from.lift;
  const Sweep probe{from.at, to + heading * from.lift - from.at, solids_.skin(to) / 1024};
  const auto is_steep = [&](Vec3d normal) {
    return length(level_part(normal)) > normal[1] * max_grade_;
  };
  const SolidSet::Entry* wall = nullptr;
  solids_.for_each_in(Box3d{min_each(from.at, to), max_each(from.at, to)}.grown(from.lift),
                      [&](const SolidSet::Entry& entry, const Solid& solid) {
                        if (wall || solid.terrain()) return;
                        const std::optional<Hit> hit = solid.hit(probe);
                        const Gap flank = &entry == goal.entry ? Gap{} : solid.gap(to, from.lift);
                        const bool scrapes =
                            flank.distance < from.lift && dot(flank.normal, heading) < -1e-3 &&
                            is_steep(flank.normal) &&
                            flank.normal[1] * flank.distance < from.lift - from.step_height;
                        if ((hit && is_steep(hit->normal)) || scrapes || solid.contains(to))
                          wall = &entry;
                      });
  if (const Vec3f wrapped = solids_.bounds.wrapped(Vec3f(to)); !wall && wrapped != Vec3f(to))
    return solids_.container(Vec3d(wrapped));
  return wall;
}

/// Probes the ground ahead, and turns the heading toward walkable ground if it is blocked.
HWY_INLINE Vec3d Walker::steer(const Start& from, Vec3d heading, double speed,
                               std::uint32_t id) const {
  if (lookahead_time_ == 0 || solids_.empty()) return heading;
  const double lookahead = from.lift + speed * lookahead_time_;
  Foothold ahead;
  return find_foothold(from, heading, lookahead, ahead) ? heading
                                                        : swerve(from, heading, lookahead, id);
}

HWY_NOINLINE Vec3d Walker::swerve(const Start& from, Vec3d heading, double lookahead,
                                  std::uint32_t id) const {
  double turn = 0;
  try_detours(heading, id, [&](Vec3d detour, CosSin angle) {
    if (Foothold ahead; !find_foothold(from, detour, lookahead, ahead)) return false;
    turn = angle.cos > 0 ? angle.sin : std::copysign(1.0, angle.sin);
    return true;
  });
  return unit(heading + left_of(heading) * (turn * swerve_rate_));
}

HWY_INLINE void Walker::advance(BoidStep& boid, const Start& from, Vec3d heading, double distance,
                                double speed, const Support& support) const {
  // The limit lets a boid follow a slope exactly, and spreads the climb of a stair over a few
  // steps.
  const double grade = dot(support.grade, heading);
  const double max_climb = distance * std::max(max_grade_, std::abs(grade)) + from.lift * (8 * dt_);
  const double climb = support.height + from.lift - from.at[1];
  boid.position =
      from.at + heading * distance + kSkyward * std::clamp(climb, -max_climb, max_climb);
  boid.position[1] = std::max(boid.position[1], support.height + from.lift / 4);
  if (distance == 0 && std::abs(climb) < solids_.skin(from.at)) boid.position = from.at;
  boid.velocity = (heading + kSkyward * grade) * (speed / std::sqrt(1 + grade * grade));
  boid.grade = support.grade;
  if (!support.entry || !support.entry->motion.moving) return;
  const Vec3d carried =
      boid.position +
      velocity_at(support.entry->motion, boid.position - kSkyward * from.lift) * dt_;
  boid.position = Vec3d(slide_toward(solids_, confine_to_world(solids_.bounds, boid.position),
                                     confine_to_world(solids_.bounds, carried)));
}

/// Moves a boid that can't walk straight on: it glides if it has lost the ground, slides down a
/// steep slope, takes a detour, or stops.
HWY_NOINLINE void Walker::move_when_blocked(BoidStep& boid, const Start& from, Vec3d heading,
                                            double distance, double speed) const {
  const Support own = support_under(solids_, from.at);
  if (from.at[1] - from.lift - own.height > 2 * from.lift) {
    boid.footing = kGliding;
    return;
  }
  if (own.is_steeper_than(max_grade_)) {
    const Vec3d down = -unit(own.grade);
    speed = std::max(speed, role_.speed.max / 2);
    distance = speed * dt_ / std::sqrt(1 + dot(own.grade, own.grade));
    const Support below =
        support_under(solids_, Vec3d(confine_to_world(solids_.bounds, from.at + down * distance)));
    if (below.height < own.height && !blocking_wall(from, down, distance, own))
      return advance(boid, from, down, distance, speed, below);
  }
  const auto accept = [&](Vec3d detour, CosSin angle) {
    // A boid that looks ahead keeps most of its speed along a wall, so that it gets around it.
    const double kept = lookahead_time_ > 0 ? std::min(0.7 + 0.6 * angle.cos, 1.0) : angle.cos;
    const double share =
        std::max(kept, role_.speed.min > 0 ? std::min(role_.speed.min / speed, 1.0) : 0.0);
    Foothold ground;
    if (share <= 0 || !find_foothold(from, detour, distance * share, ground)) return false;
    advance(boid, from, detour, distance * share, speed * share, ground);
    return true;
  };
  if (distance == 0 || !try_detours(heading, boid.id, accept)) advance(boid, from, {}, 0, 0, own);
}

// Each stage of a boid's step depends on the one before. With one loop per stage, the latencies of
// different boids overlap.
void Walker::step(std::span<BoidStep> boids) {
  find_nearby_solids(boids);
  const auto start_of = [&](std::size_t i) {
    return Start{boids[i].position, strides_[i].lift, strides_[i].lift / 2};
  };
  for (std::size_t i = 0; i < boids.size(); ++i) {
    const BoidStep& boid = boids[i];
    const Vec3d level =
        reflect_off_walls(solids_.bounds, boid.position, level_part(boid.desired), dt_);
    const double level_speed = length(level);
    // Only a tiny body, or one far from the origin, needs more lift than its radius.
    strides_[i].lift =
        highest_lift_ == role_.body.radius ? highest_lift_ : lift_of(solids_, role_, boid.position);
    // The boid keeps its speed when the slope changes, up to three times its horizontal speed.
    strides_[i].speed = std::min(length(boid.desired), 3 * level_speed);
    strides_[i].distance = level_speed * dt_;
    strides_[i].heading = level_speed > 0 ? level * (1 / level_speed) : Vec3d{};
  }
  for (std::size_t i = 0; i < boids.size(); ++i)
    if (Stride& stride = strides_[i]; stride.distance > 0)
      stride.heading = steer(start_of(i), stride.heading, stride.speed, boids[i].id);
  for (std::size_t i = 0; i < boids.size(); ++i) {
    Stride& stride = strides_[i];
    stride.has_foothold =
        find_foothold(start_of(i), stride.heading, stride.distance, stride.ground);
  }
  for (std::size_t i = 0; i < boids.size(); ++i) {
    const auto& [heading, lift, speed, distance, ground, has_foothold] = strides_[i];
    BoidStep& boid = boids[i];
    if (has_foothold) {
      advance(boid, start_of(i), heading, distance, speed, ground);
      boid.skips_overlap_test = !has_walls_;
      continue;
    }
    const Vec3d before = boid.velocity;
    move_when_blocked(boid, start_of(i), heading, distance, speed);
    if (length(before - boid.velocity) > 0.6 * role_.speed.max) boid.hit_solid = ground.wall;
  }
}

}  // namespace volery
