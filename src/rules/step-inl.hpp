// One step of a packet, on either back end.
#if defined(VOLERY_STEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_STEP_INL
#undef VOLERY_STEP_INL
#else
#define VOLERY_STEP_INL
#endif

#include "rules/couzin-inl.hpp"
#include "rules/flocking-inl.hpp"
#include "rules/move-inl.hpp"
#include "rules/urges-inl.hpp"
#include "rules/vicsek-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D, class Sum>
VOLERY_INLINE void add_research_model(const Packet<D>& packet, const FieldOfView<D>& view,
                                      Sum& total) {
  if (packet.species.steering == Steering::kCouzin) add_couzin(packet, total);
  if (packet.species.steering == Steering::kVicsek) add_vicsek(packet, view, total);
}

/// Adds up a packet's acceleration. `Sum` is `Total`, or one that also explains.
template <int D, class Sum>
VOLERY_INLINE void steer(Packet<D>& packet, const FieldOfView<D>& view, Sum& total) {
  if (has_rules(packet.species.steering)) {
    add_flocking(packet, sense_flock(packet, view, SeparationParams::of(packet.species)), total);
  } else {
    add_research_model(packet, view, total);
  }
  add_urges(packet, total);
}

template <int D>
VOLERY_INLINE Mask past_seam(const Packet<D>& packet, const Vectors<D>& position) {
  const Bounds& bounds = packet.world.bounds;
  Mask past = broadcast_flag(false);
  for (int k = 0; k < D; ++k)
    if (bounds.wraps(k))
      past = Or(past, Or(position[k] < broadcast(bounds.low[k]),
                         position[k] >= broadcast(bounds.high[k])));
  return And(past, packet.used);
}

/// Moves a packet, and then has the back end's `sweep` resolve collisions for the few boids that
/// may have touched a solid or crossed a seam.
template <int D>
VOLERY_INLINE void move_among_solids(const Packet<D>& packet, const Vectors<D>& acceleration) {
  const Vectors<D> position = move(packet, acceleration);
  if (packet.world.solids.empty()) return;
  const Mask touching = may_touch_solids(packet, position);
  VOLERY_IF (Or(touching, past_seam(packet, position))) sweep(packet, touching);
}

template <int D>
VOLERY_INLINE void steer_and_move(Packet<D>& packet, const FieldOfView<D>& view) {
  Total<D> total{zeros<D>()};
  steer(packet, view, total);
  move_among_solids(packet, total.sum);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
