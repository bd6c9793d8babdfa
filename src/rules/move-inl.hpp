// Integrates an acceleration into a new velocity and position, within the boid's limits and the
// world's edges.
#if defined(VOLERY_MOVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_MOVE_INL
#undef VOLERY_MOVE_INL
#else
#define VOLERY_MOVE_INL
#endif

#include "base/limits.hpp"
#include "rules/jitter-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// The component of `x` perpendicular to the heading, and whether it is no more than rounding
/// error.
template <int D>
struct Sideways {
  Vectors<D> part;
  Mask none;

  VOLERY_INLINE Sideways(const Vectors<D>& x, const Vectors<D>& heading)
      : part(x - heading * dot(x, heading)),
        none(dot(part, part) <= dot(x, x) * broadcast(1e-11F)) {}
};

/// A boid at its minimum speed whose acceleration points straight backward would never turn, so
/// this adds a random sideways nudge.
template <int D>
VOLERY_INLINE Vectors<D> veer_if_stuck(const Packet<D>& packet, Vectors<D> desired,
                                       const Vectors<D>& change) {
  const Mask braking =
      And(dot(change, packet.heading) < zero(), dot(desired, packet.heading) >= zero());
  const Mask slowest = packet.speed <= packet.min_speed * broadcast(1.00001F);
  const Mask stuck = And(And(braking, slowest), Sideways<D>(change, packet.heading).none);
  VOLERY_IF (And(stuck, packet.used)) {
    desired =
        select(stuck, desired + random_side(packet) * (length(change) * broadcast(0.1F)), desired);
  }
  return desired;
}

/// Limits the angle between the old heading and the new velocity to `max_turn`.
template <int D>
VOLERY_INLINE Vectors<D> limit_turn(const Packet<D>& packet, const Vectors<D>& desired,
                                    const Vectors<D>& heading, Vectors<D> velocity) {
  const auto [cos, sin] = packet.species.max_turn.value_or(CosSin{});
  // The chord, unlike the cosine, still tells small angles apart in floats.
  const Vectors<D> chord = heading - packet.heading;
  const Mask too_far = AndNot(packet.resting(), dot(chord, chord) > broadcast(2 - 2 * cos));
  VOLERY_IF (too_far) {
    const Sideways<D> sideways(heading, packet.heading);
    // Projecting a second time removes the first projection's rounding error.
    Vectors<D> side = unit(Sideways<D>(sideways.part, packet.heading).part);
    const Mask reversed = And(And(too_far, sideways.none), dot(heading, packet.heading) < zero());
    VOLERY_IF (reversed) side = select(reversed, random_side(packet), side);
    const Vectors<D> turned = packet.heading * broadcast(cos) + side * broadcast(sin);
    const Floats speed = clamp(dot(desired, turned), packet.min_speed, packet.max_speed);
    velocity = select(too_far, turned * speed, velocity);
  }
  return velocity;
}

template <int D>
VOLERY_INLINE Vectors<D> new_velocity(const Packet<D>& packet, Vectors<D> acceleration) {
  const SpeciesView& species = packet.species;
  acceleration = clamp_each(acceleration, kMaxMagnitude);
  VOLERY_IF (species.needs_drag_gain()) acceleration = after_drag(packet, acceleration);
  VOLERY_IF (species.limits.force != kUnlimited) {
    acceleration = cap(acceleration, broadcast(species.limits.force));
  }
  const Vectors<D> change = clamp_each(acceleration * broadcast(packet.world.dt), kMaxMagnitude);
  Vectors<D> desired = packet.velocity + change;
  VOLERY_IF (species.speed.min > 0) desired = veer_if_stuck(packet, desired, change);
  VOLERY_IF (species.has(Trait::kDiffusion)) desired = desired + kick(packet);

  // Within the speed limits the desired velocity keeps its bits, since x/x is exactly 1.
  const Floats size = length(desired);
  const Mask stopped = size == zero();
  Vectors<D> velocity = desired * (clamp(size, packet.min_speed, packet.max_speed) / size);
  VOLERY_IF (species.max_turn.has_value()) {
    velocity = limit_turn(packet, desired, desired * inverse(size), velocity);
  }
  VOLERY_IF (stopped) {
    Vectors<D> heading = packet.heading;
    VOLERY_IF (species.speed.min > 0) {
      heading = select(packet.resting(), random_side(packet), heading);
    }
    velocity = select(stopped, heading * packet.min_speed, velocity);
  }
  return velocity;
}

/// The new velocity, less what other bodies are in the way of.
template <int D>
VOLERY_INLINE Vectors<D> feasible_velocity(const Packet<D>& packet,
                                           const Vectors<D>& acceleration) {
  Vectors<D> velocity = new_velocity(packet, acceleration);
  if constexpr (!kRecorded)
    if (packet.species.body.collides) return keep_bodies_apart(packet, velocity, acceleration);
  return velocity;
}

VOLERY_INLINE void bounce(Floats low, Floats high, Floats& x, Floats& v) {
  const Mask under = x < low;
  const Mask over = x > high;
  x = clamp(select(under, low + (low - x), select(over, high - (x - high), x)), low, high);
  v = select(under, Abs(v), select(over, Neg(Abs(v)), v));
}

/// The vector form of `Bounds::wrapped`.
VOLERY_INLINE Floats wrap(Floats low, Floats high, Floats x) {
  const Mask outside = Or(x < low, x >= high);
  VOLERY_IF (outside) {
    const Floats size = high - low;
    const Floats moved = x - size * Floor((x - low) / size);
    x = select(outside, select(And(moved >= low, moved < high), moved, low), x);
  }
  return x;
}

/// Writes the boids' new state to its back buffers, and returns their positions. Among solids,
/// those aren't wrapped yet.
template <int D>
VOLERY_INLINE Vectors<D> move(const Packet<D>& packet, const Vectors<D>& acceleration) {
  const StepView& world = packet.world;
  const Floats negligible = broadcast(packet.species.negligible);
  Vectors<D> velocity = snapped(feasible_velocity(packet, acceleration), negligible);
  const Vectors<D> travel = packet.species.update == Update::kForward ? velocity : packet.velocity;
  Vectors<D> position = snapped(
      packet.position + (travel + broadcast<D>(world.wind)) * broadcast(world.dt), negligible);

  for (int k = 0; k < D; ++k) {
    const Floats low = broadcast(world.bounds.low[k]);
    const Floats high = broadcast(world.bounds.high[k]);
    if (world.bounds.walled(k)) {
      bounce(low, high, position[k], velocity[k]);
    } else if (world.bounds.wraps(k) && world.solids.empty()) {
      position[k] = wrap(low, high, position[k]);
    } else {
      position[k] = clamp(position[k], broadcast(-kFarthest), broadcast(kFarthest));
    }
    packet.put(position[k], packet.species.next_positions[k]);
    packet.put(velocity[k], packet.species.next_velocities[k]);
  }
  return position;
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
