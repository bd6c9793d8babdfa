// Chasing steers toward the nearest boid of one species within a radius, in any direction.
#if defined(VOLERY_CHASE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_CHASE_INL
#undef VOLERY_CHASE_INL
#else
#define VOLERY_CHASE_INL
#endif

#include "rules/pair-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D>
struct NearestPrey {
  Vectors<D> offset, velocity;

  VOLERY_INLINE void add(const Pair<D>& pair) {
    add_if(pair.seen, offset, pair.offset);
    add_if(pair.seen, velocity, broadcast<D>(pair.species.velocities, pair.slot));
  }
};

template <int D>
HWY_NOINLINE Vectors<D> chase(const Packet<D>& packet, const Pursuit& pursuit) {
  NearestPrey<D> nearest{zeros<D>(), zeros<D>()};
  const auto view = FieldOfView<D>::all_round(packet, squared(pursuit.radius));
  for_nearest_of(packet, pursuit.other, view, nearest);
  Vectors<D> aim = nearest.offset;
  VOLERY_IF (pursuit.lead > 0) {
    const Floats flight_time = length(aim) * inverse(packet.nominal_speed());
    aim = clamp_each(aim + nearest.velocity * Min(flight_time, broadcast(pursuit.lead)),
                     kMaxMagnitude);
  }
  return unit(aim) * broadcast(pursuit.weight);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
