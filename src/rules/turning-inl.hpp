// Turning inertia, and a heading that diffuses. docs/internals/equations.md states the equations.
#if defined(VOLERY_TURNING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_TURNING_INL
#undef VOLERY_TURNING_INL
#else
#define VOLERY_TURNING_INL
#endif

#include "rules/heading-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Returns the boids' own headings, and stores those of the next step. A boid that has none yet
/// takes its velocity's.
template <class Sum, int D>
HWY_NOINLINE Vectors<D> diffuse_own_heading(const Packet<D>& packet) {
  const StepView& world = packet.world;
  const CarriedColumn& column = packet.species.flight.own_heading;
  Vectors<D> heading = load<D>(column.now, packet.first);
  const Mask is_unset = length(heading) == zero();
  VOLERY_IF (And(is_unset, packet.used))
    heading = select(is_unset, direction_of(packet, packet.velocity), heading);
  if constexpr (!Sum::kExplains) {
    constexpr double kMaxVariance = 1e4;  // In radians², this is as good as a uniform angle.
    const double variance =
        std::min(2 * (D - 1) * packet.species.noise.rotation * world.dt, kMaxVariance);
    Jitter<D> jitter(packet, random_key(world.seed, Purpose::kRotation, world.step));
    packet.put(snapped(unit(jitter.around(heading, broadcast(std::sqrt(variance)))),
                       broadcast(kUsuallyNegligible)),
               column.next);
  }
  return heading;
}

/// The fastest that a boid can turn, in radians per second. A higher rate would only be wound up.
template <int D>
VOLERY_INLINE Floats max_turn_rate(const Packet<D>& packet) {
  const auto& limits = packet.species.limits;
  Floats rate = broadcast(std::min(limits.turn * (std::numbers::pi / 180), 2 / packet.world.dt));
  VOLERY_IF (limits.force != kUnlimited)
    rate = Min(rate, broadcast(limits.force) * inverse(packet.speed));
  return rate;
}

/// Takes the steering, and returns the acceleration that the rate of turn gives in its place.
template <class Sum, int D>
HWY_NOINLINE Vectors<D> turn_with_inertia(const Packet<D>& packet, Vectors<D> steering) {
  const SpeciesView& species = packet.species;
  const double dt = packet.world.dt;
  // Coasting already delays a turn, and both delays together would shake a flock apart.
  const double inertia = packet.world.holds_steering ? 0 : species.turning.inertia;
  steering = clamp_each(steering, kMaxMagnitude);
  VOLERY_IF (species.drag_rate > kLongStep) steering = after_drag(packet, steering);
  VOLERY_IF (species.limits.force != kUnlimited)
    steering = cap(steering, broadcast(species.limits.force));

  const Vectors<D>& heading = packet.heading;
  const Floats along = dot(steering, heading);
  const Vectors<D> torque =
      clamp_each((steering - heading * along) * inverse(packet.speed), kFarthest);
  // A bounce or an edit may have changed the heading since the rate was stored.
  Vectors<D> rate = load<D>(species.flight.turn_rate.now, packet.first);
  rate = rate - heading * dot(rate, heading);
  // The damping is implicit. One step never turns a boid farther than it would without inertia,
  // which keeps any dt stable.
  const double resistance = std::max(inertia + species.turning.damping * dt, dt);
  rate = cap(rate * broadcast(inertia / resistance) + torque * broadcast(dt / resistance),
             max_turn_rate(packet));
  rate = snapped(masked(Not(packet.resting()), rate), broadcast(kUsuallyNegligible));

  // Cayley's formula rotates the heading and the rate together, with no sine or cosine.
  const Floats one = broadcast(1.F);
  const Floats bend = dot(rate, rate) * broadcast(dt), quarter_angle2 = bend * broadcast(dt / 4);
  const Floats scale = one / (one + quarter_angle2);
  const Vectors<D> swing = (rate - heading * (bend * broadcast(0.5F))) * scale;
  if constexpr (!Sum::kExplains)
    packet.put((rate * (one - quarter_angle2) - heading * bend) * scale,
               species.flight.turn_rate.next);
  return select(packet.resting(), steering,
                (heading + swing * broadcast(dt)) * along + swing * packet.speed);
}

/// This comes after all steering. A state without inertia drops the turn that another has begun.
template <int D, class Sum>
VOLERY_INLINE void add_inertia(const Packet<D>& packet, Sum& total) {
  if (packet.species.has_inertia()) {
    total.replace(turn_with_inertia<Sum>(packet, total.sum), {"inertia"});
  } else if constexpr (!Sum::kExplains) {
    packet.put(zeros<D>(), packet.species.flight.turn_rate.next);
  }
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
