// Fleeing steers away from all boids of one species within a radius, in any direction. The closest
// count most.
#if defined(VOLERY_FLEE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_FLEE_INL
#undef VOLERY_FLEE_INL
#else
#define VOLERY_FLEE_INL
#endif

#include "rules/pair-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D>
struct ThreatSum {
  Vectors<D> away;

  VOLERY_INLINE void add(const Pair<D>& threat) {
    const Mask apart = And(threat.seen, threat.distance2 > broadcast(kTinySquare));
    away = away + threat.offset * masked(apart, broadcast(-1.F) / threat.distance2);
  }
};

template <int D>
HWY_NOINLINE Vectors<D> flee(const Packet<D>& packet, const Pursuit& pursuit) {
  ThreatSum<D> sum{zeros<D>()};
  const auto view = FieldOfView<D>::all_round(packet, squared(pursuit.radius));
  for_each_neighbor(packet, packet.world.species[pursuit.other], view, sum);
  return unit(clamp_each(sum.away, kMaxMagnitude)) * broadcast(pursuit.weight);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
