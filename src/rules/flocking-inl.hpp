// The three rules: cohesion, alignment and separation.
#if defined(VOLERY_FLOCKING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_FLOCKING_INL
#undef VOLERY_FLOCKING_INL
#else
#define VOLERY_FLOCKING_INL
#endif

#include "rules/long_step-inl.hpp"
#include "rules/sight-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Cohesion's and alignment's sums over the flockmates. Only a `General` one weighs them by their
/// masses, and sums their directions.
template <int D, bool General>
struct FlockmateSums {
  Vectors<D> offset;  ///< The sum of the offsets, each times its boid's mass if `General`.
  /// The sum of the velocities, or of the headings if alignment matches those.
  Vectors<D> velocity;
  Vectors<D> direction;
  Floats count, mass;
  ConstAxes SpeciesView::*matched;
  bool masses_differ, finds_border;

  VOLERY_INLINE void add(const Pair<D>& pair) {
    add_if(pair.seen, velocity, broadcast<D>(pair.species.*matched, pair.slot));
    count_if(pair.seen, count);
    if constexpr (General) {
      Floats weight = broadcast(1.F);
      VOLERY_IF (masses_differ) weight = pair.mass();
      weight = masked(pair.seen, weight);
      offset = offset + pair.offset * weight;
      mass = mass + weight;
      VOLERY_IF (finds_border) {
        add_if(pair.seen, direction,
               pair.offset * (broadcast(1.F) / Sqrt(Max(pair.distance2, broadcast(kTinySquare)))));
      }
    } else {
      add_if(pair.seen, offset, pair.offset);
    }
  }
};

/// Separation's parameters, per lane since the lanes may be in different states.
struct SeparationParams {
  Floats radius2, epsilon, epsilon2;
  float reach2;  ///< No lane's `radius2` is larger.

  VOLERY_INLINE static SeparationParams of(const SpeciesView& own) {
    const float reach2 = own.has(Trait::kSeparation) ? own.separation2 : 0;
    return {broadcast(reach2), broadcast(own.epsilon), broadcast(own.epsilon * own.epsilon),
            reach2};
  }
};

template <int D>
struct SeparationSum {
  Vectors<D> push;
  const Packet<D>* packet;
  const SeparationParams* params;

  VOLERY_INLINE void add(const Pair<D>& pair) {
    const SpeciesView& own = packet->species;
    Vectors<D> offset = pair.offset;
    if (pair.may_coincide) {
      const Mask coincides = And(pair.seen, pair.distance2 == zero());
      VOLERY_IF (coincides) {
        offset = select(coincides, direction_to(pair.id()) * params->epsilon, offset);
      }
    }
    const Floats scale = falloff(own.separation.falloff, Max(pair.distance2, params->epsilon2));
    push = push + offset * masked(And(pair.seen, closer(pair.distance2, params->radius2)), scale);
  }

  VOLERY_INLINE static Floats falloff(Falloff kind, Floats distance2) {
    if (kind == Falloff::kInverse) return broadcast(-1.F) / distance2;
    if (kind == Falloff::kProportional) return broadcast(-1.F);
    return broadcast(-1.F) /
           (kind == Falloff::kConstant ? Sqrt(distance2) : distance2 * Sqrt(distance2));
  }

  /// Returns a direction to a coincident boid. Each id hashes to a point in a cube, so the two
  /// boids get opposite directions.
  VOLERY_INLINE Vectors<D> direction_to(Words other_id) const {
    const Words own = random_word(packet->species.coincident_key, packet->id());
    const Words other = random_word(packet->species.coincident_key, other_id);
    constexpr std::array<int, 4> kCuts{0, D == 2 ? 16 : 11, D == 2 ? 32 : 22, 32};
    Vectors<D> offset;
    for (int k = 0; k < D; ++k) {
      const std::uint32_t size = 1U << (kCuts[k + 1] - kCuts[k]);
      const Words bits = broadcast_word(size - 1);
      const Words apart =
          And(ShiftRightSame(other, kCuts[k]), bits) - And(ShiftRightSame(own, kCuts[k]), bits);
      offset[k] = ConvertTo(kFloats, BitCast(kInts, apart)) * broadcast(1.0 / size);
    }
    return unit(offset);
  }
};

/// The vectors c, a and s of docs/internals/equations.md, before the steering mode and the weights
/// are applied.
template <int D>
struct FlockingTerms {
  Vectors<D> cohesion, alignment, separation;
  Floats flockmates;  ///< The number of flockmates.
  Floats border;      ///< How one-sided they are, from 0 to 1. It is 0 without `cohesion.border`.
};

/// Computes cohesion and alignment from the whole flock's totals, less each boid's own
/// contribution.
template <int D>
HWY_NOINLINE void follow_whole_flock(const Packet<D>& packet, const Totals& totals,
                                     FlockingTerms<D>& rules) {
  const SpeciesView& own = packet.species;
  Floats mass = broadcast(own.mass);
  VOLERY_IF (own.masses != nullptr) mass = load(own.masses, packet.first);
  const Floats scale = broadcast(totals.mass) * inverse(subtract_from(totals.mass, mass));
  const bool headings = own.alignment.match == Match::kHeading;
  for (int k = 0; k < D; ++k) {
    rules.cohesion[k] = subtract_from(totals.moment[k] / totals.mass, packet.position[k]) * scale;
    rules.alignment[k] = headings ? subtract_from(totals.heading[k], packet.heading[k])
                                  : subtract_from(totals.velocity[k], packet.velocity[k]);
  }
  rules.alignment = rules.alignment * broadcast(1 / (totals.count - 1));
  rules.flockmates = broadcast(totals.count - 1);
}

template <bool General, int D>
VOLERY_INLINE FlockingTerms<D> sum_neighbors(const Packet<D>& packet, const FieldOfView<D>& view,
                                             const SeparationParams& params) {
  const bool headings = packet.species.alignment.match == Match::kHeading;
  FlockmateSums<D, General> mates{zeros<D>(),
                                  zeros<D>(),
                                  zeros<D>(),
                                  zero(),
                                  zero(),
                                  headings ? &SpeciesView::headings : &SpeciesView::velocities,
                                  packet.species.weighs_flockmates,
                                  packet.species.cohesion.border > 0};
  SeparationSum<D> separation{zeros<D>(), &packet, &params};
  for_each_seen(packet, view, mates, params.reach2, separation);
  const Floats share = inverse(mates.count);
  const Vectors<D> mean_direction = mates.direction * share;
  return {mates.offset * (General ? inverse(mates.mass) : share), mates.velocity * share,
          separation.push, mates.count,
          General ? Min(dot(mean_direction, mean_direction), broadcast(1.F)) : zero()};
}

/// Reynolds's steering: from the present velocity toward top speed along `x`.
template <int D>
VOLERY_INLINE Vectors<D> seek(const Packet<D>& packet, const Vectors<D>& x) {
  const Floats size = length(x);
  const Vectors<D> change = x * inverse(size) * packet.max_speed - packet.velocity;
  return masked(size > zero(), cap(change, broadcast(packet.species.limits.force)));
}

template <int D>
VOLERY_INLINE FlockingTerms<D> sense_flock(const Packet<D>& packet, const FieldOfView<D>& view,
                                           const SeparationParams& params) {
  const SpeciesView& own = packet.species;
  // Weights of 1 give the same bits, so one shader serves whatever the masses are.
  FlockingTerms<D> rules = kRecorded || own.weighs_flockmates || own.cohesion.border > 0
                               ? sum_neighbors<true>(packet, view, params)
                               : sum_neighbors<false>(packet, view, params);
  VOLERY_IF (own.sees_whole_flock) {
    const Totals totals = flock_totals(packet);
    VOLERY_IF (totals.count >= 2) follow_whole_flock(packet, totals, rules);
  }
  return rules;
}

struct RuleWeights {
  Floats cohesion, alignment, separation;
};

/// Returns the boids' weights, lowered as far as needed to keep a step of this length stable.
/// Cohesion and separation are scaled alike, so that the flock keeps its spacing.
template <int D>
VOLERY_INLINE RuleWeights stable_weights(const Packet<D>& packet, Floats flockmates,
                                         Floats border_boost) {
  const SpeciesView& own = packet.species;
  RuleWeights weights{packet.trait(Trait::kCohesion), packet.trait(Trait::kAlignment),
                      packet.trait(Trait::kSeparation)};
  // The tests of the species' own numbers change no result. They keep the gains out of the shader
  // of a scene that never needs them.
  const bool weights_vary = own.column(Trait::kCohesion) || own.column(Trait::kAlignment) ||
                            own.column(Trait::kSeparation);
  const double stiffest =
      std::max(own.cohesion.weight * (1 + own.cohesion.border) * own.cohesion_rate2,
               own.separation.weight * own.separation_rate2);
  VOLERY_IF (weights_vary || stiffest > kShortStep * kShortStep) {
    const Floats spring = stiffness_gain(
        Max(weights.cohesion * (broadcast(1.F) + border_boost) * broadcast(own.cohesion_rate2),
            weights.separation * broadcast(own.separation_rate2)),
        flockmates * broadcast(own.separation_share));
    weights.cohesion = weights.cohesion * spring;
    weights.separation = weights.separation * spring;
  }

  const Floats rate = weights.alignment * broadcast(own.alignment_rate);
  const Mask fast =
      And(broadcast_flag(weights_vary || own.alignment.weight * own.alignment_rate > kShortStep),
          rate > broadcast(kLongStep));
  VOLERY_IF (fast) {
    // A boid goes no further than the mean of its group, itself included. Otherwise two boids would
    // swap their velocities in each step. A push by a unit vector never overshoots by itself.
    const Floats gain =
        own.steering == Steering::kUnit
            ? Min(broadcast(1.F), flockmates * inverse(rate))
            : Min(damping_gain(rate), flockmates / (flockmates + broadcast(1.F)) * inverse(rate));
    weights.alignment = select(fast, weights.alignment * gain, weights.alignment);
  }
  if (own.steering == Steering::kReynolds) {
    // Each of the three damps the velocity.
    const Floats all = (Max(weights.cohesion, zero()) * (broadcast(1.F) + border_boost) +
                        Max(weights.alignment, zero()) + Max(weights.separation, zero())) *
                       broadcast(own.alignment_rate);
    const Floats gain = broadcast(1.F) / Max(all, broadcast(1.F));
    weights = {weights.cohesion * gain, weights.alignment * gain, weights.separation * gain};
  }
  return weights;
}

/// The accelerations with which flockmates hold a boid in its place among them.
template <int D>
struct FlockingHold {
  Vectors<D> cohesion, separation;
};

template <int D, class Sum>
VOLERY_INLINE FlockingHold<D> add_flocking(const Packet<D>& packet, const FlockingTerms<D>& rules,
                                           Sum& total) {
  const SpeciesView& own = packet.species;
  Vectors<D> c = clamp_each(rules.cohesion, kMaxMagnitude);
  Vectors<D> a =
      own.alignment.match == Match::kHeading ? rules.alignment * packet.speed : rules.alignment;
  Vectors<D> s = clamp_each(rules.separation, kMaxMagnitude);

  if (own.steering == Steering::kForce) {
    a = masked(rules.flockmates > zero(), a - packet.velocity);
  } else if (own.steering == Steering::kUnit) {
    c = unit(c), a = unit(a), s = unit(s);
  } else {
    c = seek(packet, c), a = seek(packet, a), s = seek(packet, s);
  }
  const Floats border_boost = rules.border * broadcast(own.cohesion.border);
  const RuleWeights weights = stable_weights(packet, rules.flockmates, border_boost);
  c = c * weights.cohesion;
  total.add(c, {"cohesion"});
  VOLERY_IF (own.cohesion.border > 0) {
    total.add(c * border_boost, {"border"});
    c = c + c * border_boost;
  }
  total.add(a * weights.alignment, {"alignment"});
  s = s * weights.separation;
  total.add(s, {"separation"});
  return {c, s};
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
