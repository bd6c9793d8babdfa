// With `reaction.interval`, a boid looks at its neighbors now and then, and remembers what it saw.
#if defined(VOLERY_REACTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_REACTION_INL
#undef VOLERY_REACTION_INL
#else
#define VOLERY_REACTION_INL
#endif

#include <cmath>

#include "rules/flocking-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Returns the lanes that look in this step: those whose own clock completes an interval in it, and
/// those that have yet to see anything. The clocks are whole numbers, so that no look is missed or
/// doubled by rounding.
VOLERY_INLINE Mask is_time_to_look(const StepView& world, const SpeciesView& role,
                                   const Slot& first) {
  constexpr std::uint32_t kTicks = 1U << 24;  // in an interval
  const double interval = std::max(role.reaction.interval, world.dt);
  const auto ticks_at = [&](double time) { return std::floor(time / interval * kTicks + 0.5); };
  const double end = ticks_at(world.time + world.dt), passed = end - ticks_at(world.time);
  const Words phase =
      random_word(random_key(world.seed, Purpose::kReaction), load(role.ids, first));
  const Words clock =
      phase + broadcast_word(static_cast<std::uint32_t>(end - kTicks * std::floor(end / kTicks)));
  const Floats since_look =
      ConvertTo(kFloats, BitCast(kInts, And(clock, broadcast_word(kTicks - 1))));
  return Or(since_look < broadcast(interval > world.dt ? passed : kTicks),
            load(role.flight.seen_count.now[0], first) == zero());
}

/// Bounds what a boid has just seen, so that it can be stored.
template <int D>
VOLERY_INLINE FlockingTerms<D> memory_of(const FlockingTerms<D>& seen) {
  return {clamp_each(seen.cohesion, kMaxMagnitude), clamp_each(seen.alignment, kMaxMagnitude),
          clamp_each(seen.separation, kMaxMagnitude), seen.flockmates, seen.border};
}

template <int D>
VOLERY_INLINE FlockingTerms<D> recall(const Packet<D>& packet) {
  const FlightColumns& columns = packet.species.flight;
  return {load<D>(columns.seen_cohesion.now, packet.first),
          load<D>(columns.seen_alignment.now, packet.first),
          load<D>(columns.seen_separation.now, packet.first),
          Max(load(columns.seen_count.now[0], packet.first) - broadcast(1.F), zero()),
          load(columns.seen_border.now[0], packet.first)};
}

/// Returns what the three rules act on. The CPU's step has already let the boids look whose turn it
/// is, in packets of their own. A GPU's step and `explain` have them look here.
template <class Sum, int D>
VOLERY_INLINE FlockingTerms<D> perceive(const Packet<D>& packet, const FieldOfView<D>& view,
                                        const SeparationParams& params) {
  if (!packet.species.remembers()) return sense_flock(packet, view, params);
  FlockingTerms<D> terms = recall(packet);
  if constexpr (kRecorded || Sum::kExplains) {
    VOLERY_IF (And(packet.used, is_time_to_look(packet.world, packet.species, packet.first))) {
      terms = memory_of(sense_flock(packet, view, params));
    }
  }
  if constexpr (kRecorded) {
    const FlightColumns& columns = packet.species.flight;
    packet.put(terms.cohesion, columns.seen_cohesion.next);
    packet.put(terms.alignment, columns.seen_alignment.next);
    packet.put(terms.separation, columns.seen_separation.next);
    packet.put(terms.flockmates + broadcast(1.F), columns.seen_count.next[0]);
    packet.put(terms.border, columns.seen_border.next[0]);
  }
  return terms;
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
