// Pair rules: a pull and an alignment that a scene gives as functions of the distance.
#if defined(VOLERY_PAIR_RULE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_PAIR_RULE_INL
#undef VOLERY_PAIR_RULE_INL
#else
#define VOLERY_PAIR_RULE_INL
#endif

#include "rules/pair-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Where a distance within the radius lies on a curve.
struct CurvePlace {
  Ints knot;    ///< The index of the last knot at or below the distance.
  Floats part;  ///< The fraction of the way from that knot to the next.

  VOLERY_INLINE CurvePlace(const Curve& curve, Floats distance) {
    const Floats place = distance * broadcast(curve.per_length);
    knot = ConvertTo(kInts, Min(place, broadcast(curve.last)));
    part = place - ConvertTo(kFloats, knot);
  }

  VOLERY_INLINE Floats between(Floats before, Floats after) const {
    return before + (after - before) * part;
  }
};

/// Returns `pull / distance`, which scales an offset to the pull. It is 0 for a coincident boid,
/// whose offset has no direction.
VOLERY_INLINE Floats per_length(Floats pull, Floats distance) {
  return masked(distance > broadcast(1e-18F), pull / distance);
}

/// As `in_cone`, but true for an offset of 0 too.
template <int D>
VOLERY_INLINE Mask within_cone(const Vectors<D>& offset, Floats distance2,
                               const Vectors<D>& heading, Floats cone) {
  const Floats ahead = dot(offset, heading);
  return ahead * Abs(ahead) >= cone * distance2;
}

/// A weighted sum of vectors, and the sum of the weights.
template <int D>
struct WeightedSum {
  Vectors<D> vectors = zeros<D>();
  Floats weights = zero();

  VOLERY_INLINE void add(const Vectors<D>& vector, Floats weight) {
    vectors = vectors + vector * weight;
    weights = weights + weight;
  }
};

template <int D>
struct PairRuleSums {
  WeightedSum<D> pull, align;
  Floats count;  ///< A back end may leave it at 0 unless the rule takes a mean.
};

/// Returns a pair rule's acceleration. Each back end defines `sum_pair_rule`, which must add the
/// pairs in the same order as `for_each_neighbor`.
template <int D>
HWY_NOINLINE Vectors<D> pair_rule(const Packet<D>& packet, const PairRuleView& rule) {
  PairRuleSums<D> sums{{}, {}, zero()};
  sum_pair_rule(packet, rule, FieldOfView<D>::ahead(packet, rule.radius2), sums);
  const Floats share = select(broadcast_flag(rule.mean), inverse(sums.count), broadcast(1.F));
  // The sum over many neighbors may be too stiff for one step. The gains that limit it differ from
  // boid to boid, which breaks the conservation of momentum, so they stay at exactly 1 for as long
  // as that is stable.
  const SpeciesView& own = packet.species;
  const double max_rate = std::max<double>(kLongStep, 0.75 / static_cast<double>(own.pairs.size()));
  const Floats stiffness =
      sums.pull.weights * share * broadcast(own.euler_dt * own.euler_dt / max_rate);
  const Floats rate = sums.align.weights * share * broadcast(own.euler_dt / max_rate);
  const Floats one = broadcast(1.F);
  VOLERY_IF (Max(stiffness, rate) > one) {
    sums.pull.vectors = sums.pull.vectors * (one / clamp(stiffness, one, broadcast(kMaxMagnitude)));
    sums.align.vectors = sums.align.vectors * (one / clamp(rate, one, broadcast(kMaxMagnitude)));
  }
  return clamp_each((sums.pull.vectors + sums.align.vectors) * share, kMaxMagnitude);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
