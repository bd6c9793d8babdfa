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
  Ints knot;    ///< The index of the value before it.
  Floats part;  ///< How far it is from there to the next.

  VOLERY_INLINE CurvePlace(const Curve& curve, Floats distance) {
    const Floats place = distance * broadcast(curve.per_length);
    knot = ConvertTo(kInts, Min(place, broadcast(curve.last)));
    part = place - ConvertTo(kFloats, knot);
  }

  VOLERY_INLINE Floats between(Floats before, Floats after) const {
    return before + (after - before) * part;
  }
};

/// The factor on an offset of that length. A boid at the same point pulls in no direction.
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

/// Some vectors times their weights, and those weights alone.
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

/// A back end adds up the sums in `sum_pair_rule`, in the order of any other accumulator's.
template <int D>
HWY_NOINLINE Vectors<D> pair_rule(const Packet<D>& packet, const PairRuleView& rule) {
  PairRuleSums<D> sums{{}, {}, zero()};
  sum_pair_rule(packet, rule, FieldOfView<D>::ahead(packet, rule.radius2), sums);
  const Floats share = select(broadcast_flag(rule.mean), inverse(sums.count), broadcast(1.F));
  // Many neighbors together may be more than one step can take. The gains differ from boid to boid,
  // and so cost momentum, which is why they stay at exactly 1 for as long as that is stable.
  const SpeciesView& own = packet.species;
  const double most = std::max<double>(kLongStep, 0.75 / static_cast<double>(own.pairs.size()));
  const Floats stiffness =
      sums.pull.weights * share * broadcast(own.euler_dt * own.euler_dt / most);
  const Floats rate = sums.align.weights * share * broadcast(own.euler_dt / most);
  const Floats one = broadcast(1.F);
  VOLERY_IF (Max(stiffness, rate) > one) {
    sums.pull.vectors = sums.pull.vectors * (one / clamp(stiffness, one, broadcast(kStrongest)));
    sums.align.vectors = sums.align.vectors * (one / clamp(rate, one, broadcast(kStrongest)));
  }
  return clamp_each((sums.pull.vectors + sums.align.vectors) * share, kStrongest);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
