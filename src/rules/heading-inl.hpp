// What Vicsek's and Couzin's models share: each picks a direction, and noise then turns it.
#if defined(VOLERY_HEADING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_HEADING_INL
#undef VOLERY_HEADING_INL
#else
#define VOLERY_HEADING_INL
#endif

#include "rules/jitter-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Normalizes `x`. Where it is 0, a boid keeps its heading, or gets a random one if it is at rest.
template <int D>
VOLERY_INLINE Vectors<D> direction_of(const Packet<D>& packet, const Vectors<D>& x) {
  const Floats size = length(x);
  Vectors<D> direction = select(size == zero(), packet.heading, x * inverse(size));
  const Mask lost = And(And(size == zero(), packet.resting()), packet.used);
  VOLERY_IF (lost) direction = select(lost, random_side(packet), direction);
  return direction;
}

/// Weighs a boid's preferred direction against the one that its neighbors give it.
template <int D>
VOLERY_INLINE Vectors<D> with_preference(const Packet<D>& packet, const Vectors<D>& social) {
  Vectors<D> desired = social;
  VOLERY_IF (packet.species.has(Trait::kPreference)) {
    const Floats weight = packet.trait(Trait::kPreference);
    const Vectors<D> sum = social + broadcast<D>(packet.species.prefers.direction) * weight;
    desired = select(weight == zero(), social, direction_of(packet, sum));
  }
  return desired;
}

/// Adds the acceleration that reaches a direction at full speed in one step, so that urges and the
/// turn limit act as under any other steering.
template <int D, class Sum>
VOLERY_INLINE void head_for(const Packet<D>& packet, const char* rule, const Vectors<D>& social,
                            const Vectors<D>& desired, const Vectors<D>& noisy, Sum& total) {
  const Floats per_step = broadcast(1 / packet.world.dt);
  total.add((social * packet.max_speed - packet.velocity) * per_step, {rule});
  VOLERY_IF (packet.species.has(Trait::kPreference)) {
    total.add((desired - social) * (packet.max_speed * per_step), {"prefers"});
  }
  total.add((noisy - desired) * (packet.max_speed * per_step), {"noise"});
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
