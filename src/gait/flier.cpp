#include "gait/flier.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "gait/support.hpp"

namespace volery {

Flier::Flier(const SolidSet& solids, const Role& role, double dt)
    : solids_(solids),
      role_(role),
      dt_(dt),
      ease_(std::clamp(role.speed.ease, kSmallestValue, 2 * kLargestValue)),
      braking_(std::max(role.speed.flight * role.speed.flight / ease_, kSmallestValue)),
      steepest_(steepest_grade(role)) {}

/// From this close, a boid that brakes is slow enough to stop at once.
double Flier::touch_distance(Vec3d point) const {
  return ease_ * dt_ * dt_ + 8 * solids_.skin(point);
}

/// A unit vector. It is the boid's own where `preferred` gives none.
Vec3d Flier::level_heading(const Pace& pace, Vec3d preferred) const {
  const Vec3d heading = unit(level_part(preferred));
  return heading != Vec3d{} ? heading : solids_.side(pace.id, kSkyward);
}

/// Only its center keeps clear of solids, as it must come close to one.
void Flier::fly(Pace& pace, Vec3d change) const {
  const Bounds& bounds = solids_.bounds;
  const Vec3f from(pace.position);
  Vec3f velocity(
      rebounding(bounds, pace.position, pace.velocity + capped(change, ease_ * dt_), dt_));
  Vec3f to(pace.position + Vec3d(velocity) * dt_);
  const Vec3f confined = placed(bounds, Vec3d(to));
  for (int k = 0; k < 3; ++k)
    if (!bounds.wraps(k)) to[k] = confined[k];

  static const Behavior kPoint;
  const Moves move{1,
                   &pace.id,
                   {&from.at[0], &from.at[1], &from.at[2]},
                   {&to[0], &to[1], &to[2]},
                   {&velocity[0], &velocity[1], &velocity[2]}};
  collide_with_solids(
      solids_, kPoint, 0, move, solids_.empty() ? 0 : 1,
      [&](std::uint32_t /*lane*/, const SolidSet::Entry& entry) { pace.struck = &entry; });
  pace.position = Vec3d(to);
  pace.velocity = Vec3d(velocity);
}

/// Slows a level velocity toward the walls and steep solids ahead, so that it could stop at them.
Vec3d Flier::short_of_walls(Vec3d from, Vec3d velocity) const {
  const auto brake = [&](Vec3d normal, double gap) {
    const double excess = -dot(velocity, normal) - std::sqrt(0.4 * ease_ * std::max(gap, 0.0));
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
  const Vec3d ahead = velocity * (2.5 * length(velocity) / ease_);
  if (const auto block = solids_.first_contact({from, ahead, solids_.skin(from) / 1024})) {
    const Vec3d side = level_part(block->hit.normal);
    if (length(side) > block->hit.normal[1] * steepest_)
      brake(unit(side), -dot(ahead, unit(side)) * block->hit.time - lift);
  }
  return velocity;
}

void Flier::rise(Pace& pace) const {
  const bool walks = role_.gait == Gait::kWalk;
  const double cruise = walks ? role_.speed.flight / 3 : (role_.speed.min + role_.speed.max) / 2;
  const Vec3d wanted =
      short_of_walls(pace.position, level_heading(pace, pace.wished) * (0.8 * cruise)) +
      kSkyward * (0.6 * cruise);
  const double climb_before = pace.velocity[1];
  fly(pace, wanted - pace.velocity);
  if (pace.velocity[1] >= 0.95 * wanted[1] || pace.velocity[1] <= climb_before)
    pace.footing = walks ? kGliding : kAirborne;
}

/// Looks past what is too narrow to walk on, such as a wire.
Support Flier::ground_under(Vec3d point, double lift) const {
  const Support under = support_under(solids_, point);
  if (!under.entry || under.entry->solid.terrain() || point[1] - under.height > lift + braking_)
    return under;
  const double deep = under.height - lift * (1 + steepest_);
  for (const Vec3d side : {Vec3d{lift, 0, 0}, Vec3d{0, 0, lift}}) {
    const Support beside = support_under(solids_, point + side);
    if (beside.height < deep && support_under(solids_, point - side).height < deep) return beside;
  }
  return under;
}

/// It comes down at about 30 degrees, and flies on at a low height while it is over steep ground.
void Flier::glide(Pace& pace) const {
  const double lift = lift_of(solids_, role_, pace.position), flight = role_.speed.flight;
  const Support ground = ground_under(pace.position, lift);
  const double height = pace.position[1] - lift - ground.height;
  const bool can_land = !ground.is_steeper_than(steepest_);
  if (can_land && height <= touch_distance(pace.position)) {
    pace.position[1] -= std::max(height, 0.0);
    const Vec3d level = level_part(pace.velocity);
    pace.velocity = level + kSkyward * dot(ground.grade, level);
    pace.footing = kGrounded;
    pace.landed_on = ground.entry;
    return;
  }

  const double drop = can_land ? height : height - braking_ / 4 - lift;
  const double sink = std::copysign(
      std::min({0.45 * flight, std::sqrt(0.3 * ease_ * std::abs(drop)), std::abs(drop) / dt_}),
      drop);
  const double ahead = can_land ? 1.7 * sink : flight / 2;
  // A walker's urges are weak beside the speed of flight.
  const Vec3d heading = level_heading(pace, pace.velocity);
  const double boost = role_.speed.max > 0 ? flight / role_.speed.max : 0;
  const Vec3d aside = capped(across(level_part(pace.wished - pace.velocity), heading) * boost,
                             std::min(ease_, 3 * ahead) * dt_ / 2);
  const Vec3d fall =
      kSkyward *
      std::clamp(-sink + dot(ground.grade, pace.velocity) * (can_land && height < braking_) -
                     pace.velocity[1],
                 -0.8 * ease_ * dt_, 0.8 * ease_ * dt_);
  const Vec3d onward = short_of_walls(pace.position, heading * ahead);
  fly(pace, fall + capped(onward - level_part(pace.velocity), 0.6 * ease_ * dt_) + aside);
}

/// Where a body is when it sits at a spot: there, or on top of the solid that is in the way.
Vec3d Flier::seat_at(Vec3d spot) const {
  const double lift = lift_of(solids_, role_, spot);
  const Bounds& bounds = solids_.bounds;
  if (!solids_.container(spot) && solids_.clearance(spot, lift) >= lift) return spot;
  if (const Vec3d above = spot + kSkyward * (2 * lift);
      bounds.dimensions == 3 && !solids_.container(above)) {
    const Vec3f seat = placed(
        bounds,
        level_part(spot) +
            kSkyward * std::max(support_under(solids_, above, 3 * lift).height + lift, spot[1]));
    if (!solids_.container(Vec3d(seat))) return Vec3d(seat);
  }
  return Vec3d(nearest_free_point(solids_, Vec3f(spot)).value_or(Vec3f(spot)));
}

/// The direction to fly in: so as to come from above, or else straight, or else up and over what
/// is in the way.
Vec3d Flier::approach(Vec3d from, Vec3d to_seat) const {
  const bool flat = solids_.bounds.dimensions == 2;
  const double headroom = std::max(solids_.bounds.high[1] - from[1] - to_seat[1], 0.0);
  const double above =
      flat ? 0 : std::min({0.4 * length(level_part(to_seat)), braking_, headroom / 2});
  const double sight = std::min(0.99 * length(to_seat), 1.5 * braking_);
  std::optional<SolidSet::Contact> block;
  for (const Vec3d way : {unit(to_seat + kSkyward * above), unit(to_seat)}) {
    block = solids_.first_contact({from, way * sight, solids_.skin(from) / 1024});
    if (!block) return way;
  }
  const Vec3d normal = block->hit.normal;
  const Vec3d over = flat ? sideways_of(normal) : across(kSkyward, normal);
  return unit(across(unit(to_seat), normal) + over * (flat ? 0.1 : 1.2) +
              normal * (0.3 - block->hit.time));
}

/// The highest speed from which it can still stop within a distance.
double Flier::braking_speed(double distance) const {
  return std::min({top_speed(), std::sqrt(0.8 * ease_ * distance), distance / dt_});
}

// It follows a solid that is in its way, to the side that it is already going to. Sliding toward
// the end of the way would leave it stuck in the middle of a wall.
void Flier::seek(Pace& pace, Vec3d way) const {
  const double distance = length(way), skin = solids_.skin(pace.position);
  const double sight = std::min(distance, std::max(1.5 * braking_, 2 * top_speed() * dt_));
  Vec3d direction = unit(way);
  if (const auto block = solids_.first_contact({pace.position, direction * sight, skin / 1024})) {
    const Vec3d normal = block->hit.normal;
    Vec3d along = unit(across(pace.velocity, normal));
    if (along == Vec3d{}) along = solids_.side(pace.id, normal);
    direction = unit(along + normal * (0.3 - block->hit.time));
  }
  fly(pace, direction * braking_speed(distance) - pace.velocity);
}

void Flier::home(Pace& pace, Vec3d spot) const {
  const Vec3d seat = seat_at(spot), to_seat = seat - pace.position;
  const double distance = length(to_seat), speed = length(pace.velocity);
  if (distance <= touch_distance(seat) && speed * dt_ <= 2 * touch_distance(seat)) {
    pace.position = seat;
    pace.velocity = {};
    pace.footing = kPerched;
    return;
  }

  // From afar it turns gently and still heeds its urges. The nearer it gets, the less it does
  // either.
  const double top = top_speed();
  const Vec3d wanted = approach(pace.position, to_seat) * braking_speed(distance);
  const double lag = std::max(dt_, distance < 2 * speed ? distance / speed / 4 : 0.5);
  const double heed = std::clamp(distance / braking_ / 2 - 0.5, 0.0, 1.0);
  fly(pace, (wanted - pace.velocity) * (dt_ / lag) +
                capped(pace.wished - pace.velocity, 0.6 * top * dt_ / lag) * heed);
}

}  // namespace volery
