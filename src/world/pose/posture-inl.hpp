// How boids that land face, lean and move their limbs.
#if defined(VOLERY_POSTURE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_POSTURE_INL
#undef VOLERY_POSTURE_INL
#else
#define VOLERY_POSTURE_INL
#endif

#include "rules/life_view.hpp"
#include "world/pose/pose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Turns a facing by at most about `radians`. It goes round by the side, and never head over heels.
VOLERY_INLINE Vectors<3> turned_toward(const Vectors<3>& facing, const Vectors<3>& up,
                                       const Vectors<3>& wanted, Floats radians) {
  const Vectors<3> gap = wanted - facing;
  const Mask is_far = dot(gap, gap) > radians * radians;
  if (!any(is_far)) return wanted;
  const Vectors<3> left = cross(up, facing);
  const Vectors<3> side = select(dot(facing, wanted) > zero(), square_to(facing, wanted),
                                 select(dot(left, wanted) < zero(), zeros<3>() - left, left));
  return select(is_far, direction_of(facing + direction_of(side) * radians), wanted);
}

/// Boids that may rest, and so can't just face their velocities, at the end of a step.
struct Postures {
  Words footing;
  Vectors<3> velocity;
  Floats speed;
  Floats top_speed, flight_speed, stride;  ///< These are as in `RolePose`.
  Floats dt;

  VOLERY_INLINE Mask are(Footing wanted) const { return equal(footing, broadcast_word(wanted)); }
  VOLERY_INLINE Mask are_down() const { return Or(are(kGrounded), are(kPerched)); }
  VOLERY_INLINE Floats pace() const { return Min(speed / top_speed, broadcast(1.F)); }

  /// `grade` is that of the ground, and `seated` the way that a sitter faces. Either may be 0.
  VOLERY_INLINE Frames face(const Frames& before, const Vectors<3>& grade, const Vectors<3>& seated,
                            Floats leveling, int dimensions) const {
    constexpr float kFastestTurn = 8, kFastestLean = 3;  // radians a second
    const Floats one = broadcast(1.F);
    const bool flat = dimensions == 2;
    const Vectors<3> ahead = heading(before, seated, flat);
    const Floats keenness =
        select(are(kPerched), broadcast(0.3F),
               select(are(kGrounded), Min(broadcast(0.15F) + pace(), broadcast(0.7F)), one));
    const Vectors<3> facing =
        turned_toward(before.facing, before.up, flat ? ahead : pitched(ahead, grade),
                      broadcast(kFastestTurn) * keenness * dt);
    if (flat) return {facing, before.up};

    const Vectors<3> carried = carry_up(before.up, before.facing, facing);
    const Mask flying = are(kAirborne);
    const Vectors<3> leveled = any(flying) ? level_out(carried, facing, leveling) : carried;
    if (!any(Not(flying))) return {facing, leveled};
    const Vectors<3> normal = Vectors<3>{zero(), one, zero()} - grade;
    const Vectors<3> wanted = square_to(facing, normal);
    const Vectors<3> leaned =
        turned_toward(carried, facing, select(has_direction(wanted), direction_of(wanted), carried),
                      broadcast(kFastestLean) * dt);
    return {facing, select(flying, leveled, square_to(facing, leaned))};
  }

  /// Takes what the wings would do in free flight.
  VOLERY_INLINE Strokes strokes(const Strokes& in_flight, Floats beat) const {
    constexpr float kOnFoot = 0.2F;  // the effort at a walker's top speed
    const Mask down = are_down();
    const Mask flutters =
        Or(are(kRising), AndNot(are(kAirborne), speed < broadcast(0.45F) * flight_speed));
    return {select(down, broadcast(kOnFoot) * pace(),
                   select(flutters, broadcast(1.F), in_flight.effort)),
            select(down, speed * dt / stride,
                   select(flutters, beat * broadcast(2 - kLevelFlight), in_flight.cycles))};
  }

 private:
  static VOLERY_INLINE Vectors<3> level(const Vectors<3>& v, bool flat) {
    return {v[0], flat ? v[1] : zero(), v[2]};
  }

  /// The level unit vector along which each boid wants to face.
  VOLERY_INLINE Vectors<3> heading(const Frames& before, const Vectors<3>& seated,
                                   bool flat) const {
    const Vectors<3> way = level(velocity, flat);
    Vectors<3> ahead = select(has_direction(way), way, level(before.facing, flat));
    ahead = select(has_direction(seated), seated, ahead);
    return select(has_direction(ahead), direction_of(ahead), before.facing);
  }

  /// Tilts a level heading with the ground or the flight. A slow flier keeps its body level,
  /// however steeply it rises or sinks.
  VOLERY_INLINE Vectors<3> pitched(const Vectors<3>& ahead, const Vectors<3>& grade) const {
    const Mask flies = AndNot(are_down(), has_direction(velocity));
    const Floats lift = Min((speed + speed) / flight_speed, broadcast(1.F));
    const Floats run =
        Max(Sqrt(velocity[0] * velocity[0] + velocity[2] * velocity[2]), broadcast(0.2F) * speed);
    Vectors<3> wanted = ahead * select(flies, run, broadcast(1.F));
    wanted[1] = wanted[1] + select(flies, velocity[1] * lift * lift, dot(grade, ahead));
    return direction_of(wanted);
  }
};

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
