#include "gait/flier.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace volery {

Flier::Flier(const SolidSet& solids, const Role& role, double dt)
    : solids_(solids),
      role_(role),
      dt_(dt),
      max_acceleration_(std::clamp(role.speed.ease, kSmallestValue, 2 * kLargestValue)),
      braking_distance_(
          std::max(role.speed.flight * role.speed.flight / max_acceleration_, kSmallestValue)),
      max_grade_(Stature::of(role, solids, {}).max_grade) {}

/// Within this distance of its target, a braking boid is slow enough to stop in one step.
double Flier::touch_distance(Vec3d point) const {
  return max_acceleration_ * dt_ * dt_ + 8 * solids_.skin(point);
}

/// Returns the horizontal direction of `preferred`, or if it has none, a random one that is fixed
/// for the boid.
Vec3d Flier::level_heading(const BoidStep& boid, Vec3d preferred) const {
  const Vec3d heading = unit(level_part(preferred));
  return heading != Vec3d{} ? heading : solids_.side(boid.id, kSkyward);
}

/// Applies a change of velocity and moves the boid. It collides as a point, because it must get
/// close to a solid to land on it.
void Flier::fly(BoidStep& boid, Vec3d change) const {
  const Bounds& bounds = solids_.bounds;
  const Vec3f from(boid.position);
  Vec3f velocity(reflect_off_walls(
      bounds, boid.position, boid.velocity + limit_length(change, max_acceleration_ * dt_), dt_));
  Vec3f to(boid.position + Vec3d(velocity) * dt_);
  const Vec3f confined = confine_to_world(bounds, Vec3d(to));
  for (int k = 0; k < 3; ++k)
    if (!bounds.wraps(k)) to[k] = confined[k];

  static const Behavior kPoint;
  const Moves move{1,
                   &boid.id,
                   {&from.at[0], &from.at[1], &from.at[2]},
                   {&to[0], &to[1], &to[2]},
                   {&velocity[0], &velocity[1], &velocity[2]}};
  collide_with_solids(
      solids_, kPoint, 0, move, solids_.empty() ? 0 : 1,
      [&](std::uint32_t /*lane*/, const SolidSet::Entry& entry) { boid.hit_solid = &entry; });
  boid.position = Vec3d(to);
  boid.velocity = Vec3d(velocity);
}

/// Limits a horizontal velocity toward the walls and steep solids ahead, so that the boid could
/// stop before them.
Vec3d Flier::brake_for_walls(Vec3d from, Vec3d velocity) const {
  const auto brake = [&](Vec3d normal, double gap) {
    const double excess =
        -dot(velocity, normal) - std::sqrt(0.4 * max_acceleration_ * std::max(gap, 0.0));
    if (excess > 0) velocity += normal * excess;
  };
  const Bounds& bounds = solids_.bounds;
  const double lift = lift_of(solids_, role_, from);
  for (const int k : {0, 2}) {
    if (!bounds.walled(k)) continue;
    Vec3d inward;
    inward[k] = 1;
    brake(inward, from[k] - bounds.low[k] - lift);
    brake(-inward, bounds.high[k] - from[k] - lift);
  }
  const Vec3d ahead = velocity * (2.5 * length(velocity) / max_acceleration_);
  if (const auto block = solids_.first_contact({from, ahead, solids_.skin(from) / 1024})) {
    const Vec3d side = level_part(block->hit.normal);
    if (length(side) > block->hit.normal[1] * max_grade_)
      brake(unit(side), -dot(ahead, unit(side)) * block->hit.time - lift);
  }
  return velocity;
}

void Flier::take_off(BoidStep& boid) const {
  const bool walks = role_.gait == Gait::kWalk;
  const double cruise = walks ? role_.speed.flight / 3 : (role_.speed.min + role_.speed.max) / 2;
  const Vec3d wanted =
      brake_for_walls(boid.position, level_heading(boid, boid.desired) * (0.8 * cruise)) +
      kSkyward * (0.6 * cruise);
  const double climb_before = boid.velocity[1];
  fly(boid, wanted - boid.velocity);
  if (boid.velocity[1] >= 0.95 * wanted[1] || boid.velocity[1] <= climb_before)
    boid.footing = walks ? kGliding : kAirborne;
}

/// Returns the ground to land on. It skips anything that is too narrow to walk on, such as a wire.
Support Flier::ground_under(Vec3d point, double lift) const {
  const Support under = support_under(solids_, point);
  const Ground ground(solids_, Stature::of(role_, solids_, point));
  if (const double low = point[1] - ground.body().chest(); under.height < low)
    if (const std::optional<Foothold> over_gap = ground.straddle(point, low))
      return {{over_gap->at[1], over_gap->grade}, over_gap->entry};
  if (!under.entry || under.entry->solid.terrain() ||
      point[1] - under.height > lift + braking_distance_)
    return under;
  const double deep = under.height - lift * (1 + max_grade_);
  for (const Vec3d side : {Vec3d{lift, 0, 0}, Vec3d{0, 0, lift}}) {
    const Support beside = support_under(solids_, point + side);
    if (beside.height < deep && support_under(solids_, point - side).height < deep) return beside;
  }
  return under;
}

/// Descends at about 30 degrees and lands. Over ground that is too steep, the boid flies on at a
/// low height.
void Flier::glide(BoidStep& boid) const {
  const double lift = lift_of(solids_, role_, boid.position), flight = role_.speed.flight;
  const Support ground = ground_under(boid.position, lift);
  const double height = boid.position[1] - lift - ground.height;
  const bool can_land = !ground.is_steeper_than(max_grade_);
  if (can_land && height <= touch_distance(boid.position)) {
    boid.position[1] -= std::max(height, 0.0);
    const Vec3d level = level_part(boid.velocity);
    boid.velocity = level + kSkyward * dot(ground.grade, level);
    boid.grade = ground.grade;
    boid.footing = kGrounded;
    boid.landed_on = ground.entry;
    return;
  }

  const double drop = can_land ? height : height - braking_distance_ / 4 - lift;
  const double sink =
      std::copysign(std::min({0.45 * flight, std::sqrt(0.3 * max_acceleration_ * std::abs(drop)),
                              std::abs(drop) / dt_}),
                    drop);
  const double ahead = can_land ? 1.7 * sink : flight / 2;
  // A walker's steering is tuned for its walking speed, so it is scaled up to the speed of flight.
  const Vec3d heading = level_heading(boid, boid.velocity);
  const double boost = role_.speed.max > 0 ? flight / role_.speed.max : 0;
  const Vec3d aside =
      limit_length(across(level_part(boid.desired - boid.velocity), heading) * boost,
                   std::min(max_acceleration_, 3 * ahead) * dt_ / 2);
  const Vec3d fall =
      kSkyward *
      std::clamp(-sink +
                     dot(ground.grade, boid.velocity) * (can_land && height < braking_distance_) -
                     boid.velocity[1],
                 -0.8 * max_acceleration_ * dt_, 0.8 * max_acceleration_ * dt_);
  const Vec3d onward = brake_for_walls(boid.position, heading * ahead);
  fly(boid, fall + limit_length(onward - level_part(boid.velocity), 0.6 * max_acceleration_ * dt_) +
                aside);
}

/// Returns the direction to a spot that is in sight. A boid comes from above where there is room.
Vec3d Flier::approach_direction(Vec3d from, Vec3d target) const {
  if (solids_.bounds.dimensions == 2) return unit(target - from);
  const double headroom = std::max(solids_.bounds.high[1] - target[1], 0.0);
  const Vec3d above = target + kSkyward * std::min({0.4 * length(level_part(target - from)),
                                                    braking_distance_, headroom / 2});
  const bool has_room =
      has_line_of_sight(solids_, target, above) && has_line_of_sight(solids_, from, above);
  return unit((has_room ? above : target) - from);
}

/// The highest speed from which it can still stop within a distance.
double Flier::braking_speed(double distance) const {
  return std::min({top_speed(), std::sqrt(0.8 * max_acceleration_ * distance), distance / dt_});
}

// The boid follows a blocking solid toward the side that it is already moving to. Sliding toward
// the target would leave it stuck in the middle of a wall.
void Flier::seek(BoidStep& boid, Vec3d offset) const {
  const double distance = length(offset), skin = solids_.skin(boid.position);
  const double lookahead =
      std::min(distance, std::max(1.5 * braking_distance_, 2 * top_speed() * dt_));
  Vec3d direction = unit(offset);
  if (const auto block =
          solids_.first_contact({boid.position, direction * lookahead, skin / 1024})) {
    const Vec3d normal = block->hit.normal;
    Vec3d along = unit(across(boid.velocity, normal));
    if (along == Vec3d{}) along = solids_.side(boid.id, normal);
    direction = unit(along + normal * (0.3 - block->hit.time));
  }
  fly(boid, direction * braking_speed(distance) - boid.velocity);
}

// The nearer the boid is, the more of the spot's motion it shares. So it brakes in the perch's own
// frame, however unevenly a host moves that.
void Flier::follow_spot(BoidStep& boid, Vec3d target, Vec3d spot_shift) const {
  constexpr double kMaxFrameTime = 0.1;  // seconds
  const double share = std::clamp(2 - length(target - boid.position) / braking_distance_, 0.0, 1.0);
  if (share == 0 || spot_shift == Vec3d{} ||
      length(spot_shift) > 2 * top_speed() * std::max(dt_, kMaxFrameTime))
    return;
  boid.position =
      Vec3d(slide_toward(solids_, Vec3f(boid.position), Vec3f(boid.position + spot_shift * share)));
}

bool Flier::fly_to_spot(BoidStep& boid, Vec3d target, Waypoints& waypoints) const {
  const double distance = length(target - boid.position), speed = length(boid.velocity);
  if (distance <= touch_distance(target) && speed * dt_ <= 2 * touch_distance(target) &&
      has_line_of_sight(solids_, boid.position, target)) {
    boid.position = target;
    boid.velocity = {};
    boid.footing = kPerched;
    waypoints.count = 0;
    return true;
  }

  const auto point_after = [&](std::uint32_t count) {
    return count == 0 ? target : target + waypoints.offsets[count - 1];
  };
  std::uint32_t count = 0;
  while (count <= waypoints.count && !has_line_of_sight(solids_, boid.position, point_after(count)))
    ++count;
  if (count > waypoints.count) {
    seek(boid, point_after(waypoints.count) - boid.position);
    return false;
  }
  waypoints.count = count;

  // Far from where it aims the boid turns gently and keeps some of its own steering. Both fade as
  // it gets closer. It passes a waypoint slowly, and doesn't stop there.
  const Vec3d aim = point_after(count);
  const double top = top_speed(), leg = length(aim - boid.position);
  const Vec3d wanted = count == 0
                           ? approach_direction(boid.position, target) * braking_speed(leg)
                           : unit(aim - boid.position) *
                                 std::min(braking_speed(leg + braking_distance_ / 8), leg / dt_);
  const double lag = std::max(dt_, leg < 2 * speed ? leg / speed / 4 : 0.5);
  const double steering_weight = std::clamp(leg / braking_distance_ / 2 - 0.5, 0.0, 1.0);
  fly(boid,
      (wanted - boid.velocity) * (dt_ / lag) +
          limit_length(boid.desired - boid.velocity, 0.6 * top * dt_ / lag) * steering_weight);
  return count == 0 || leg > touch_distance(aim);
}

}  // namespace volery
