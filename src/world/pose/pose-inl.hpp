// How a boid's rotation, bank and animation follow its velocity. This is for drawing, and never
// feeds back into the motion.
#if defined(VOLERY_POSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_POSE_INL
#undef VOLERY_POSE_INL
#else
#define VOLERY_POSE_INL
#endif

#include "base/vectors-inl.hpp"
#include "world/pose/pose_rates.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Four floats in each lane: a quaternion, or a quarter of a pose record.
using Quads = Vectors<4>;

/// Where a rotation takes a model's x, y and z axes.
struct Bases {
  Vectors<3> left, up, facing;
};

/// A boid's front and its back, which are perpendicular and about 1 long.
struct Frames {
  Vectors<3> facing, up;
};

VOLERY_INLINE Vectors<3> xyz(const Quads& q) { return {q[0], q[1], q[2]}; }
VOLERY_INLINE Quads quads_of(const Vectors<3>& v, Floats w) { return {v[0], v[1], v[2], w}; }

VOLERY_INLINE Floats dot4(const Quads& a, const Quads& b) {
  return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
}

VOLERY_INLINE Vectors<3> cross(const Vectors<3>& a, const Vectors<3>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Returns the part of `v` that is perpendicular to the unit vector `axis`.
VOLERY_INLINE Vectors<3> square_to(const Vectors<3>& axis, const Vectors<3>& v) {
  return v - axis * dot(axis, v);
}

/// Returns 1 over the root of a square, and stays finite at 0.
VOLERY_INLINE Floats inverse_root(Floats square) {
  return broadcast(1.F) / Sqrt(square + broadcast(1e-32F));
}

VOLERY_INLINE Mask has_direction(const Vectors<3>& v) { return dot(v, v) > broadcast(1e-24F); }

/// Normalizes `v`. The result is near 0 if `v` is too short to have a direction.
VOLERY_INLINE Vectors<3> direction_of(const Vectors<3>& v) { return v * inverse_root(dot(v, v)); }

/// Flushes a tiny number to 0, before it decays into the subnormal range.
VOLERY_INLINE Floats flush_to_zero(Floats x) { return masked(Abs(x) >= broadcast(1e-9F), x); }

/// Returns the axes of a quaternion's rotation, each `size` long. `gain` is twice that size over
/// the quaternion's squared length.
VOLERY_INLINE Bases bases_of(const Quads& q, Floats gain, Floats size) {
  const Vectors<3> g = xyz(q) * gain;
  const Floats xx = q[0] * g[0], yy = q[1] * g[1], zz = q[2] * g[2];
  const Floats xy = q[0] * g[1], xz = q[0] * g[2], yz = q[1] * g[2];
  const Vectors<3> w = g * q[3];
  return {{size - (yy + zz), xy + w[2], xz - w[1]},
          {xy - w[2], size - (xx + zz), yz + w[0]},
          {xz + w[1], yz - w[0], size - (xx + yy)}};
}

/// Takes the bank, given as its tangent, out of a unit quaternion.
VOLERY_INLINE Frames frames_of(const Quads& rotation, Floats bank, int dimensions) {
  const Floats one = broadcast(1.F);
  const Bases bases = bases_of(rotation, broadcast(2.F), one);
  if (dimensions == 2) return {{bases.facing[0], bases.facing[1], zero()}, {zero(), zero(), one}};
  return {bases.facing, (bases.up - bases.left * bank) * (one / Sqrt(one + bank * bank))};
}

/// Puts the bank back in, and normalizes `up`.
VOLERY_INLINE Frames banked(const Frames& frames, Floats bank) {
  return {frames.facing, direction_of(frames.up + cross(frames.up, frames.facing) * bank)};
}

/// Returns the unit quaternion of `banked` frames, with the sign that is nearer to `last`.
VOLERY_INLINE Quads rotation_of(const Frames& frames, const Quads& last) {
  const Vectors<3> x = cross(frames.up, frames.facing), y = frames.up, z = frames.facing;
  // Each candidate is the quaternion times one of its parts. The largest is the most accurate.
  const Floats one = broadcast(1.F);
  const Floats xy = x[1] + y[0], xz = x[2] + z[0], yz = y[2] + z[1];
  const Floats wx = y[2] - z[1], wy = z[0] - x[2], wz = x[1] - y[0];
  const Floats less = one - z[2], more = one + z[2], apart = x[0] - y[1], sum = x[0] + y[1];
  const Quads low =
      select(apart > zero(), Quads{less + apart, xy, xz, wx}, Quads{xy, less - apart, yz, wy});
  const Quads high =
      select(sum < zero(), Quads{xz, yz, more - sum, wz}, Quads{wx, wy, wz, more + sum});
  const Quads scaled = select(z[2] < zero(), low, high);
  const Floats scale = inverse_root(dot4(scaled, scaled));
  const Quads rotation =
      snapped(scaled * select(dot4(scaled, last) < zero(), Neg(scale), scale), broadcast(1e-9F));
  // A change that is only rounding is dropped, so that a boid at rest never creeps around.
  const Quads change = rotation - last;
  return select(dot4(change, change) < broadcast(1e-13F), last, rotation);
}

/// Rotates `up` by the shortest rotation between two facings, which adds no roll.
VOLERY_INLINE Vectors<3> carry_up(const Vectors<3>& up, const Vectors<3>& from,
                                  const Vectors<3>& to) {
  const Floats agreement = broadcast(1.F) + dot(from, to);
  const Mask defined = agreement > broadcast(0.01F);
  const Floats share = masked(defined, dot(up, to)) / select(defined, agreement, broadcast(1.F));
  return square_to(to, up - (from + to) * share);
}

/// Rolls `up` toward level by the fraction `share`, which leaves it a little longer than 1. The
/// correction fades in vertical flight, where level is undefined.
VOLERY_INLINE Vectors<3> level_out(const Vectors<3>& up, const Vectors<3>& facing, Floats share) {
  const Vectors<3> left = cross(up, facing);
  const Floats flatness = Sqrt(facing[0] * facing[0] + facing[2] * facing[2]);
  const Floats pull =
      select(up[1] < zero(), select(left[1] < zero(), Neg(flatness), flatness), left[1]);
  return up + left * (pull * (flatness * share));
}

/// Turns boids to their velocities. One that has none keeps its facing.
VOLERY_INLINE Frames face_velocity(const Frames& before, const Vectors<3>& velocity,
                                   Floats leveling, int dimensions) {
  const Vectors<3> facing = select(has_direction(velocity), direction_of(velocity), before.facing);
  if (dimensions == 2) return {facing, before.up};
  return {facing, level_out(carry_up(before.up, before.facing, facing), facing, leveling)};
}

/// Returns the next tangent of the bank angle. `change` is the step's change of velocity.
VOLERY_INLINE Floats next_bank(Floats bank, const Vectors<3>& change, const Frames& frames,
                               const PoseRates<Floats>& rates) {
  const Floats turn = dot(change, cross(frames.up, frames.facing));
  const Floats wanted = rates.steepest * turn / (Abs(turn) + rates.hard_turn);
  return flush_to_zero(bank + (wanted - bank) * rates.banking);
}

/// What a boid's limbs do in one step: the effort that they tend to, and the cycles that they take.
struct Strokes {
  Floats effort, cycles;
};

/// Wings beat harder and faster while the boid climbs or accelerates.
VOLERY_INLINE Strokes wingbeats(const Quads& animation, const Vectors<3>& velocity,
                                const Vectors<3>& change, const Vectors<3>& facing,
                                const PoseRates<Floats>& rates) {
  const Floats effort = broadcast(kLevelFlight) + velocity[1] * rates.per_climb +
                        dot(change, facing) * rates.per_gain;
  const Floats least_effort = broadcast(kMinFlightEffort), one = broadcast(1.F);
  return {select(effort < least_effort, least_effort, select(effort < one, effort, one)),
          rates.beat * (animation[1] * rates.beat_per_effort + rates.beat_at_rest)};
}

/// Advances an animation, which is the phase, the effort, and the last step's change of each.
VOLERY_INLINE Quads next_animation(const Quads& animation, const Strokes& strokes,
                                   const PoseRates<Floats>& rates) {
  const Floats limit = broadcast(kMaxCycles);
  const Floats cycles = select(strokes.cycles < limit, strokes.cycles, limit);
  const Floats phase = animation[0] + cycles;
  const Floats effort =
      flush_to_zero(animation[1] + (strokes.effort - animation[1]) * rates.banking);
  return {phase - Floor(phase), effort, cycles, effort - animation[1]};
}

VOLERY_INLINE PoseRates<Floats> broadcast_rates(const PoseRates<float>& rates) {
  return {
      broadcast(rates.leveling),     broadcast(rates.banking),   broadcast(rates.hard_turn),
      broadcast(rates.steepest),     broadcast(rates.beat),      broadcast(rates.beat_per_effort),
      broadcast(rates.beat_at_rest), broadcast(rates.per_climb), broadcast(rates.per_gain)};
}

/// Loads a column's vectors, with a z of 0 in a 2D world.
template <class Arrays>
VOLERY_INLINE Vectors<3> load_xyz(const Arrays& axes, const Slot& first) {
  return {load(axes[0], first), load(axes[1], first), axes[2] ? load(axes[2], first) : zero()};
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
