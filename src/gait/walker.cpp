#include "gait/walker.hpp"

#include <algorithm>
#include <cmath>

namespace volery {
namespace {

/// A boid hits a wall if it was approaching it at this share of its top speed.
constexpr double kHitSpeed = 0.3;

}  // namespace

/// What a walker sets out to do in one step.
struct Walker::Stride {
  Vec3d heading;  ///< A horizontal unit vector, or 0.
  double speed = 0;
  double distance = 0;  ///< It is measured horizontally.

  /// The boid keeps its speed when the slope changes, up to three times its horizontal speed.
  static Stride of(Vec3d desired, double dt) {
    const double level_speed = length(level_part(desired));
    return {unit(level_part(desired)), std::min(length(desired), 3 * level_speed),
            level_speed * dt};
  }

  Vec3d velocity_on(Vec3d grade) const {
    const double climb = dot(grade, heading);
    return (heading + kSkyward * climb) * (speed / std::sqrt(1 + climb * climb));
  }
};

/// The height of the center after a step. The limit lets it follow a slope exactly.
double Walker::height_after(double floor, double distance) const {
  const Stature& body = ground_.body();
  const double height = boid_.position[1];
  const double max_climb = distance * body.max_grade + body.radius * (kStairRate * dt_);
  return std::clamp(height + std::clamp(floor + body.radius - height, -max_climb, max_climb),
                    floor + body.radius / 4, floor + 2 * body.radius + body.step);
}

void Walker::arrive(Vec3d position, const Stride& stride, Vec3d grade) {
  boid_.position = position;
  boid_.velocity = stride.velocity_on(grade);
  boid_.grade = grade;
}

void Walker::stand_still() {
  Vec3d position = boid_.position;
  const double height = height_after(from_.at[1], 0);
  if (std::abs(height - position[1]) >= ground_.solids().skin(position)) position[1] = height;
  arrive(position, {}, from_.grade);
}

/// Walks as far as it can, if that is at least `min_share` of the stride. Otherwise it leaves the
/// boid as it is, and returns what is in the way.
Barrier Walker::try_stride(Stride stride, double min_share) {
  const Stature& body = ground_.body();
  const Ground::Walk walk = ground_.walk(from_, stride.heading, stride.distance);
  if (walk.barrier && (walk.distance == 0 || walk.distance < min_share * stride.distance))
    return walk.barrier;
  if (walk.barrier) stride.speed *= walk.distance / stride.distance;
  const Vec3d start = boid_.position;
  Vec3d position = walk.end.at;
  position[1] = height_after(position[1], walk.distance);
  if (const Barrier wall = ground_.wall_between(start, position)) {
    // The feet get over something that the center doesn't, so the center rises first.
    const double top = std::max(from_.at[1], walk.end.at[1]) + body.step + body.radius / 4;
    position[1] = std::max({position[1], start[1], top});
    if (ground_.wall_between(start, position)) {
      position = {start[0], std::min(top, from_.at[1] + body.chest()), start[2]};
      if (position[1] <= start[1] + body.radius / 64 || ground_.wall_between(start, position))
        return wall;
    }
  }
  arrive(position, stride, walk.end.grade);
  return {};
}

/// Slides along a barrier, takes a detour, or stops.
void Walker::go_around(const Stride& stride, const Barrier& barrier) {
  // A boid that finds its own way keeps most of its speed along a wall, so that it gets around it.
  const bool follows_walls = role_.avoid.weight > 0 && role_.avoid.distance > 0 &&
                             boid_.route == Vec3d{} && !role_.body.collides &&
                             !(barrier.entry && role_.chases_obstacle(barrier.entry->obstacle));
  const double min_share = role_.body.collides ? 0 : std::min(role_.speed.min / stride.speed, 1.0);
  const auto accept = [&](Vec3d detour, CosSin angle) {
    const double share =
        std::max(follows_walls ? std::min(0.7 + 0.6 * angle.cos, 1.0) : angle.cos, min_share);
    return share > 0 && !try_stride({detour, stride.speed * share, stride.distance * share}, 0.5);
  };
  if (barrier.normal != Vec3d{}) {
    const Vec3d along = unit(across(stride.heading, barrier.normal));
    const double cos = dot(along, stride.heading);
    if (cos > (follows_walls ? 0.5 : 0) && accept(along, {cos, 0})) return;
  }
  if (!try_detours(boid_.id, boid_.route, stride.heading, accept) && try_stride(stride, 0))
    stand_still();
}

bool Walker::slide_downhill(double speed) {
  const Vec3d down = -unit(from_.grade);
  speed = std::max(speed, role_.speed.max / 2);
  const double distance = speed * dt_ / std::sqrt(1 + dot(from_.grade, from_.grade));
  Vec3d position = boid_.position + down * distance;
  const Support below = support_under(ground_.solids(), position);
  position[1] = std::max(below.height, from_.at[1] - speed * dt_) + ground_.body().radius;
  if (below.height >= from_.at[1] || ground_.wall_between(boid_.position, position)) return false;
  arrive(position, {down, speed, distance}, from_.grade);
  return true;
}

/// Moves a boid out from under a solid that has come too close above it.
void Walker::crawl_out() {
  const double height = boid_.position[1] - from_.at[1];
  const std::optional<Foothold> outside =
      ground_.nearest_foothold(from_.at, 64 * ground_.body().radius, [&](const Foothold& place) {
        return !ground_.wall_between(boid_.position, place.at + kSkyward * height);
      });
  if (!outside) return arrive(boid_.position, {}, from_.grade);
  const Vec3d offset = outside->at - from_.at;
  const double distance = std::min(role_.speed.max * dt_, length(offset));
  arrive(boid_.position + unit(offset) * distance,
         {unit(level_part(offset)), distance / dt_, distance}, from_.grade);
}

void Walker::step() {
  const Stride stride = Stride::of(
      reflect_off_walls(ground_.solids().bounds, boid_.position, level_part(boid_.desired), dt_) +
          kSkyward * boid_.desired[1],
      dt_);
  const Stature& body = ground_.body();
  const std::optional<Foothold> foothold = ground_.foothold_under(boid_.position);
  if (!foothold) {
    boid_.footing = kGliding;
    return;
  }
  from_ = *foothold;
  if (length(from_.grade) > body.max_grade && slide_downhill(stride.speed)) return;
  if (ground_.column_at(boid_.position, 0).ceiling < from_.at[1] + 0.99 * body.headroom())
    return crawl_out();

  // A body that overlaps a wall first backs away from it.
  const Vec3d before = boid_.velocity;
  if (const Vec3d push = ground_.walls_at(from_.at).correction(); length(push) > body.radius / 16) {
    const Vec3d move =
        stride.heading * stride.distance + limit_length(push, role_.speed.max / 2 * dt_);
    if (move != Vec3d{} && !try_stride({unit(move), stride.speed, length(move)}, 1)) {
      boid_.velocity = stride.velocity_on(boid_.grade);
      return;
    }
  }
  if (stride.distance == 0) return stand_still();
  const Barrier barrier = try_stride(stride, 1);
  if (!barrier) return;
  go_around(stride, barrier);
  const double approach = barrier.normal != Vec3d{} ? -dot(before, barrier.normal)
                                                    : length(before - boid_.velocity) / 2;
  if (barrier.kind == Barrier::kWall && approach > kHitSpeed * role_.speed.max)
    boid_.hit_solid = barrier.entry;
}

}  // namespace volery
