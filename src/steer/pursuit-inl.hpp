// Fleeing and chasing. Both look all round, whatever the boid's vision.
#if defined(VOLERY_PURSUIT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_PURSUIT_INL
#undef VOLERY_PURSUIT_INL
#else
#define VOLERY_PURSUIT_INL
#endif

#include "steer/nearest-inl.hpp"
#include "steer/rules-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D>
HWY_NOINLINE Vectors<D> flee(const Boids<D>& boids, const Pursuit& pursuit) {
  Vectors<D> away = zeros<D>();
  each_seen(boids, Sight<D>::all_round(squared(pursuit.radius)), pursuit.other, boids.used,
            [&](std::uint32_t, const Glimpse<D>& threat) HWY_ATTR {
              const Mask apart = And(threat.seen, threat.d2 > all(kLeastSquare));
              away = away + threat.d * only(apart, all(-1.F) / threat.d2);
            });
  return unit(bounded(away, kStrongest)) * all(pursuit.weight);
}

/// The search starts close by and widens, so a far-sighted hunter in a crowd costs little.
template <int D>
HWY_NOINLINE Vectors<D> chase(const Boids<D>& boids, const Pursuit& pursuit) {
  const Population& prey = boids.stage.populations[pursuit.other];
  const float most2 = std::min(squared(pursuit.radius),
                               farthest2(boids, [&](auto kind) { return kind == pursuit.other; }));
  float reach2 =
      prey.flock.size() <= 64 ? most2 : std::max(squared(prey.index.spacing()), most2 / 1e6F);

  Vectors<D> best = zeros<D>();
  Floats best2 = all(kEverywhere2);
  Words best_id = words(0);
  for (Mask open = boids.used; any(open); reach2 *= 4) {
    each_seen(boids, Sight<D>::all_round(std::min(reach2, most2)), pursuit.other, open,
              [&](std::uint32_t id, const Glimpse<D>& at) HWY_ATTR {
                const Mask tie_won = And(at.d2 == best2, below(words(id), best_id));
                const Mask closer = And(at.seen, Or(at.d2 < best2, tie_won));
                best = select(closer, at.d, best);
                best2 = select(closer, at.d2, best2);
                best_id = select(closer, words(id), best_id);
              });
    if (reach2 >= most2) break;
    open = And(open, best2 == all(kEverywhere2));
  }
  return unit(best) * all(pursuit.weight);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
