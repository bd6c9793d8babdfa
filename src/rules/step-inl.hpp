// One step of a packet, on either back end.
#if defined(VOLERY_STEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_STEP_INL
#undef VOLERY_STEP_INL
#else
#define VOLERY_STEP_INL
#endif

#include "rules/couzin-inl.hpp"
#include "rules/move-inl.hpp"
#include "rules/reaction-inl.hpp"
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

/// A walker may stand still, so its flockmates could hold it in front of a door for ever. While it
/// makes little headway toward its goal, this cancels what holds it back. Separation is canceled
/// only on a detour, or a herd would pile up at its goal.
template <int D, class Sum>
VOLERY_INLINE void add_headway(const Packet<D>& packet, const FlockingHold<D>& hold, Sum& total) {
  if (packet.species.gait != Gait::kWalk) return;
  const Mask lanes =
      packet.species.body.collides ? packet.travels : And(packet.travels, packet.goal_pull.routed);
  if (!any(And(lanes, packet.used))) return;
  const Vectors<D>& way = packet.goal_pull.direction;
  const Floats pace = dot(packet.velocity, way) * inverse(packet.nominal_speed());
  const Floats share = masked(lanes, saturated(broadcast(2.F) - pace * broadcast(5.F)));
  // On a detour all goes, since even a sideways push can wedge a body against a doorpost.
  const Vectors<D> held = select(packet.detours, hold.cohesion + hold.separation,
                                 way * Min(dot(hold.cohesion, way), zero()));
  total.add(held * Neg(share), {"headway"});
}

/// Adds up a packet's acceleration. `Sum` is `Total`, or one that also explains.
template <int D, class Sum>
VOLERY_INLINE void steer(Packet<D>& packet, const FieldOfView<D>& view, Sum& total) {
  FlockingHold<D> hold{zeros<D>(), zeros<D>()};
  if (has_rules(packet.species.steering)) {
    hold = add_flocking(packet, perceive<Sum>(packet, view, SeparationParams::of(packet.species)),
                        total);
  } else {
    add_research_model(packet, view, total);
  }
  add_urges(packet, hold.cohesion, total);
  // Walkers come this way only to be explained.
  if constexpr (Sum::kExplains) add_headway(packet, hold, total);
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
