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

/// Returns the offset to where a moving target will be, at most `lead` seconds from now.
template <int D>
VOLERY_INLINE Vectors<D> intercept(const Packet<D>& packet, Vectors<D> offset,
                                   const Vectors<D>& velocity, const double& lead) {
  VOLERY_IF (lead > 0) {
    const Floats flight_time = length(offset) * inverse(packet.nominal_speed());
    offset = clamp_each(offset + velocity * Min(flight_time, broadcast(lead)), kMaxMagnitude);
  }
  return offset;
}

template <int D>
HWY_NOINLINE Vectors<D> chase(const Packet<D>& packet, const Pursuit& pursuit) {
  NearestPrey<D> nearest{zeros<D>(), zeros<D>()};
  const auto view = FieldOfView<D>::all_round(packet, squared(pursuit.radius));
  for_nearest_of(packet, pursuit.other, view, nearest);
  return unit(intercept(packet, nearest.offset, nearest.velocity, pursuit.lead)) *
         broadcast(pursuit.weight);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
