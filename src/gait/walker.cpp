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

Vec3d left_of(Vec3d way) { return {way[2], 0, -way[0]}; }

/// Offers the detours from a way, the least first and the boid's own side before the other, until
/// `take(way, turn)` returns true.
template <class Take>
bool try_detours(Vec3d way, std::uint32_t id, const Take& take) {
  const double own_side = id % 2 == 0 ? 1 : -1;
  for (const auto [cos, sin] : kDetours)
    for (const double side : {own_side, -own_side})
      if (take(way * cos + left_of(way) * (sin * side), CosSin{cos, sin * side})) return true;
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
      steepest_(steepest_grade(role)),
      sight_time_(role.speed.max > 0 && role.avoid.weight > 0 ? role.avoid.distance / role.speed.max
                                                              : 0),
      swerve_(role.speed.max > 0 ? std::min(role.avoid.weight / role.speed.max * dt / 2, 0.5) : 0) {
}

void Walker::survey(std::span<const Pace> paces) {
  Box3d box;
  double speed2 = 0;
  for (const Pace& pace : paces) {
    box.add(pace.position);
    speed2 = std::max(speed2, dot(pace.wished, pace.wished));
  }
  const double speed = 1.001 * std::sqrt(speed2);
  highest_lift_ = std::max(lift_of(solids_, role_, box.low), lift_of(solids_, role_, box.high));
  const Box3d reach =
      box.grown((3 * highest_lift_ + speed * std::max(sight_time_, dt_)) * (1 + steepest_));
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
    if (const std::optional<Top> top = only_terrain_->solid.terrain()->top(above);
        top && top->height >= solids_.bounds.low[1]) {
      // Field by field, since a copy of the whole would wait for its parts to reach memory.
      support.height = top->height;
      support.grade = level_part(top->grade);
      support.entry = only_terrain_;
      return;
    }
  }
  const Vec3d wrapped(solids_.bounds.wrapped(Vec3f(above)));
  support = support_under(solids_, {wrapped[0], above[1], wrapped[2]}, depth);
}

/// Finds the ground at the end of a way. False if that is too steep, too high, too low, or behind a
/// wall.
HWY_INLINE bool Walker::foothold(const Stand& from, Vec3d way, double distance,
                                 Foothold& found) const {
  const double feet = from.at[1] - from.lift, rise = distance * steepest_ + from.ledge;
  const Vec3d above{from.at[0] + way[0] * distance, std::max(from.at[1], feet + rise + from.ledge),
                    from.at[2] + way[2] * distance};
  find_support(above, above[1] - feet + rise, found);
  const bool within_reach = std::abs(found.height - feet) <= rise;
  found.wall =
      has_walls_ && distance > 0
          ? wall_before(from, way, distance, within_reach ? Support(found) : Support{{feet, {}}})
          : nullptr;
  return !found.wall && within_reach && !found.is_steeper_than(steepest_);
}

const SolidSet::Entry* Walker::wall_before(const Stand& from, Vec3d way, double distance,
                                           const Support& goal) const {
  Vec3d to = from.at + way * distance;
  to[1] = goal.height + from.lift;
  const Sweep nose{from.at, to + way * from.lift - from.at, solids_.skin(to) / 1024};
  const auto is_steep = [&](Vec3d normal) {
    return length(level_part(normal)) > normal[1] * steepest_;
  };
  const SolidSet::Entry* wall = nullptr;
  solids_.for_each_in(Box3d{min_each(from.at, to), max_each(from.at, to)}.grown(from.lift),
                      [&](const SolidSet::Entry& entry, const Solid& solid) {
                        if (wall || solid.terrain()) return;
                        const std::optional<Hit> hit = solid.hit(nose);
                        const Gap flank = &entry == goal.entry ? Gap{} : solid.gap(to, from.lift);
                        const bool rubs = flank.distance < from.lift &&
                                          dot(flank.normal, way) < -1e-3 &&
                                          is_steep(flank.normal) &&
                                          flank.normal[1] * flank.distance < from.lift - from.ledge;
                        if ((hit && is_steep(hit->normal)) || rubs || solid.contains(to))
                          wall = &entry;
                      });
  if (const Vec3f wrapped = solids_.bounds.wrapped(Vec3f(to)); !wall && wrapped != Vec3f(to))
    return solids_.container(Vec3d(wrapped));
  return wall;
}

/// Feels the ground ahead, and bends a way toward where it can go on.
HWY_INLINE Vec3d Walker::steered(const Stand& from, Vec3d way, double speed,
                                 std::uint32_t id) const {
  if (sight_time_ == 0 || solids_.empty()) return way;
  const double sight = from.lift + speed * sight_time_;
  Foothold ahead;
  return foothold(from, way, sight, ahead) ? way : swerved(from, way, sight, id);
}

HWY_NOINLINE Vec3d Walker::swerved(const Stand& from, Vec3d way, double sight,
                                   std::uint32_t id) const {
  double turn = 0;
  try_detours(way, id, [&](Vec3d detour, CosSin by) {
    if (Foothold ahead; !foothold(from, detour, sight, ahead)) return false;
    turn = by.cos > 0 ? by.sin : std::copysign(1.0, by.sin);
    return true;
  });
  return unit(way + left_of(way) * (turn * swerve_));
}

HWY_INLINE void Walker::tread(Pace& pace, const Stand& from, Vec3d way, double distance,
                              double speed, const Support& support) const {
  // A slope is followed exactly, and a stair takes a few steps.
  const double grade = dot(support.grade, way);
  const double most = distance * std::max(steepest_, std::abs(grade)) + from.lift * (8 * dt_);
  const double climb = support.height + from.lift - from.at[1];
  pace.position = from.at + way * distance + kSkyward * std::clamp(climb, -most, most);
  pace.position[1] = std::max(pace.position[1], support.height + from.lift / 4);
  if (distance == 0 && std::abs(climb) < solids_.skin(from.at)) pace.position = from.at;
  pace.velocity = (way + kSkyward * grade) * (speed / std::sqrt(1 + grade * grade));
  if (!support.entry || !support.entry->motion.moving) return;
  const Vec3d carried =
      pace.position +
      velocity_at(support.entry->motion, pace.position - kSkyward * from.lift) * dt_;
  pace.position = Vec3d(slide_toward(solids_, placed(solids_.bounds, pace.position),
                                     placed(solids_.bounds, carried)));
}

/// For a boid that can't go straight on.
HWY_NOINLINE void Walker::get_round(Pace& pace, const Stand& from, Vec3d way, double distance,
                                    double speed) const {
  const Support own = support_under(solids_, from.at);
  if (from.at[1] - from.lift - own.height > 2 * from.lift) {
    pace.footing = kGliding;
    return;
  }
  if (own.is_steeper_than(steepest_)) {
    const Vec3d down = -unit(own.grade);
    speed = std::max(speed, role_.speed.max / 2);
    distance = speed * dt_ / std::sqrt(1 + dot(own.grade, own.grade));
    const Support below =
        support_under(solids_, Vec3d(placed(solids_.bounds, from.at + down * distance)));
    if (below.height < own.height && !wall_before(from, down, distance, own))
      return tread(pace, from, down, distance, speed, below);
  }
  const auto take = [&](Vec3d detour, CosSin by) {
    // One that feels its way keeps its pace along a wall, and so gets round it.
    const double kept = sight_time_ > 0 ? std::min(0.7 + 0.6 * by.cos, 1.0) : by.cos;
    const double share =
        std::max(kept, role_.speed.min > 0 ? std::min(role_.speed.min / speed, 1.0) : 0.0);
    Foothold ground;
    if (share <= 0 || !foothold(from, detour, distance * share, ground)) return false;
    tread(pace, from, detour, distance * share, speed * share, ground);
    return true;
  };
  if (distance == 0 || !try_detours(way, pace.id, take)) tread(pace, from, {}, 0, 0, own);
}

// Each part of a step waits for the one before. With one loop for each, several boids' overlap.
void Walker::step(std::span<Pace> paces) {
  survey(paces);
  const auto stand_of = [&](std::size_t i) {
    return Stand{paces[i].position, strides_[i].lift, strides_[i].lift / 2};
  };
  for (std::size_t i = 0; i < paces.size(); ++i) {
    const Pace& pace = paces[i];
    const Vec3d level = rebounding(solids_.bounds, pace.position, level_part(pace.wished), dt_);
    const double level_speed = length(level);
    // Only a tiny body, or one far from the origin, needs more lift than its radius.
    strides_[i].lift =
        highest_lift_ == role_.body.radius ? highest_lift_ : lift_of(solids_, role_, pace.position);
    // It keeps its speed over a change of slope, and no slope that it takes triples that.
    strides_[i].speed = std::min(length(pace.wished), 3 * level_speed);
    strides_[i].distance = level_speed * dt_;
    strides_[i].way = level_speed > 0 ? level * (1 / level_speed) : Vec3d{};
  }
  for (std::size_t i = 0; i < paces.size(); ++i)
    if (Stride& stride = strides_[i]; stride.distance > 0)
      stride.way = steered(stand_of(i), stride.way, stride.speed, paces[i].id);
  for (std::size_t i = 0; i < paces.size(); ++i) {
    Stride& stride = strides_[i];
    stride.holds = foothold(stand_of(i), stride.way, stride.distance, stride.ground);
  }
  for (std::size_t i = 0; i < paces.size(); ++i) {
    const auto& [way, lift, speed, distance, ground, holds] = strides_[i];
    Pace& pace = paces[i];
    if (holds) {
      tread(pace, stand_of(i), way, distance, speed, ground);
      pace.skips_overlap_test = !has_walls_;
      continue;
    }
    const Vec3d before = pace.velocity;
    get_round(pace, stand_of(i), way, distance, speed);
    if (length(before - pace.velocity) > 0.6 * role_.speed.max) pace.struck = ground.wall;
  }
}

}  // namespace volery
