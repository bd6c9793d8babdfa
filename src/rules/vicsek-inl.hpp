// Vicsek's model: the mean heading of a boid and its flockmates, with noise.
#if defined(VOLERY_VICSEK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_VICSEK_INL
#undef VOLERY_VICSEK_INL
#else
#define VOLERY_VICSEK_INL
#endif

#include "rules/heading-inl.hpp"
#include "rules/sight-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D>
struct HeadingSum {
  Vectors<D> heading;
  Floats count;

  VOLERY_INLINE void add(const Pair<D>& pair) {
    add_if(pair.seen, heading, pair.heading());
    count_if(pair.seen, count);
  }
};

/// Sums the headings of each boid and its flockmates.
template <int D>
HWY_NOINLINE HeadingSum<D> sum_headings(const Packet<D>& packet, const FieldOfView<D>& view) {
  HeadingSum<D> mates{zeros<D>(), zero()};
  NoSums none;
  for_each_seen(packet, view, mates, 0, none);
  HeadingSum<D> all{mates.heading + packet.heading, mates.count + broadcast(1.F)};
  VOLERY_IF (packet.species.sees_whole_flock) {
    const Totals totals = flock_totals(packet);
    all = {broadcast<D>(totals.heading), broadcast(totals.count)};
  }
  return all;
}

template <int D, class Sum>
HWY_NOINLINE void add_vicsek(const Packet<D>& packet, const FieldOfView<D>& view, Sum& total) {
  const HeadingSum<D> sum = sum_headings(packet, view);
  const Vectors<D> social = direction_of(packet, sum.heading);
  const Vectors<D> desired = with_preference(packet, social);
  Vectors<D> noisy = desired;
  VOLERY_IF (packet.species.has(Trait::kNoise)) {
    Jitter<D> jitter(packet);
    const Floats amount = packet.trait(Trait::kNoise);
    noisy =
        packet.species.noise.kind == NoiseKind::kAngle
            ? jitter.within(desired, amount)
            : with_preference(packet, direction_of(packet, sum.heading + jitter.direction() *
                                                                             (sum.count * amount)));
  }
  head_for(packet, "alignment", social, desired, noisy, total);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
