// The CPU's traversal of pairs. It decides which candidates each lane sees, and feeds them to an
// accumulator.
//
// The fast loop handles almost all cases, and the general loop handles the rest. Where both apply,
// they give the same bits.
#if defined(VOLERY_PAIRS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_PAIRS_INL
#undef VOLERY_PAIRS_INL
#else
#define VOLERY_PAIRS_INL
#endif

#include "cpu/broad_phase-inl.hpp"
#include "cpu/rays-inl.hpp"
#include "rules/pair-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Returns the lanes of `mask` in which `a > b`. GCC doesn't fold the mask into the comparison.
VOLERY_INLINE Mask greater_among(Mask mask, Floats a, Floats b) {
#if HWY_TARGET <= HWY_AVX3
  return Mask{_mm512_mask_cmp_ps_mask(mask.raw, a.raw, b.raw, _CMP_GT_OQ)};
#else
  return And(mask, a > b);
#endif
}

/// The fast loop, which tests only the radius and the cone. It excludes the boid itself by ignoring
/// a distance of 0. With `Checked`, it returns false and adds nothing if another boid is at that
/// distance too.
template <bool HasCone, bool Checked, int D, class Accumulator>
VOLERY_INLINE bool add_pairs_fast(const Packet<D>& packet, const Candidates<D>& candidates,
                                  Slots slots, const FieldOfView<D>& view,
                                  Accumulator& accumulator) {
  Accumulator sums = accumulator;  // The compiler can keep a local copy in registers.
  Ints coincident = Zero(kInts);
  for (const std::size_t slot : slots) {
    const Vectors<D> offset = broadcast<D>(candidates.species.positions, slot) - candidates.origin;
    const Floats distance2 = dot(offset, offset);
    const Mask within = closer(distance2, view.radius2);
    const Mask seen =
        HasCone ? greater_among(within, ahead_square(offset, packet.heading), view.cone * distance2)
                : greater_among(within, distance2, zero());
    sums.add(Pair<D>{offset, distance2, seen, candidates.species, slot, false});
    if (Checked)
      coincident = coincident - VecFromMask(kInts, BitCast(kInts, distance2) == Zero(kInts));
  }
  const Ints own = IfThenElseZero(RebindMask(kInts, candidates.own_slot), Set(kInts, 1));
  if (Checked && any(RebindMask(kFloats, coincident > own))) return false;
  accumulator = sums;
  return true;
}

/// The general loop, which also handles coincident boids, ray vision, and a radius that reaches
/// halfway around a wrapped world.
template <int D, class Accumulator>
HWY_NOINLINE void add_pairs_general(const Packet<D>& packet, const Candidates<D>& candidates,
                                    Slots slots, const FieldOfView<D>& view,
                                    Accumulator& accumulator) {
  const SpeciesView& others = candidates.species;
  const NearestImage<D> nearest_image(packet.world.torus, packet.position,
                                      broadcast<D>(candidates.shift));
  const Words own_id = packet.id();
  Accumulator sums = accumulator;
  for (const std::size_t slot : slots) {
    const Vectors<D> position = broadcast<D>(others.positions, slot);
    const Vectors<D> offset = position - candidates.origin;
    const Floats distance2 = dot(offset, offset);
    const Words id = broadcast_word(others.ids[slot]);
    const Mask coincides = AndNot(equal(id, own_id), distance2 == zero());
    Mask seen = And(closer(distance2, view.radius2),
                    Or(coincides, in_cone(offset, distance2, packet.heading, view.cone)));
    if (view.passes_halfway) seen = And(seen, nearest_image.holds_for(position, position));
    if (view.rays && any(seen))
      seen = And(seen, view.rays->hit({offset, distance2, id,
                                       static_cast<float>(others.role_at(slot).body.radius)}));
    sums.add(Pair<D>{offset, distance2, seen, others, slot, true});
  }
  accumulator = sums;
}

/// Feeds the candidates in `slots` to an accumulator, and returns whether the fast loop did so. It
/// detects coincident boids only if `Checked`.
template <bool Checked = true, int D, class Accumulator>
VOLERY_INLINE bool add_pairs(const Packet<D>& packet, const Candidates<D>& candidates, Slots slots,
                             const FieldOfView<D>& view, Accumulator& accumulator) {
  const bool fast =
      !view.general &&
      (view.has_cone
           ? add_pairs_fast<true, Checked>(packet, candidates, slots, view, accumulator)
           : add_pairs_fast<false, Checked>(packet, candidates, slots, view, accumulator));
  if (HWY_UNLIKELY(!fast)) add_pairs_general(packet, candidates, slots, view, accumulator);
  return fast;
}

/// Whether the lanes' balls fill so little of the box that a search covers that it pays to test
/// the candidates' distances first.
template <int D>
VOLERY_INLINE bool is_mostly_out_of_reach(const Packet<D>& packet, float radius2) {
  const float diameter = 2 * std::sqrt(radius2);
  float covered = 0.7F, balls = kLanes;
  for (int k = 0; k < D; ++k) {
    covered *= diameter + (packet.box.high[k] - packet.box.low[k]);
    balls *= diameter;
  }
  return balls < covered;
}

/// Feeds an accumulator all boids of one species that are in view.
template <int D, class Accumulator>
VOLERY_INLINE void for_each_neighbor(const Packet<D>& packet, const SpeciesView& others,
                                     const FieldOfView<D>& view, Accumulator& accumulator) {
  const auto read = [&](const Candidates<D>& candidates) HWY_ATTR {
    std::array<std::uint32_t, kMaxCandidates> kept;
    const Slots slots = is_mostly_out_of_reach(packet, view.reach2)
                            ? keep_within_reach(candidates, view.radius2, kept.data())
                            : candidates.slots;
    add_pairs(packet, candidates, slots, view, accumulator);
    return true;
  };
  BroadPhase<D>(packet, others, view.reach2, 0, read).search();
}

/// Feeds two accumulators from one search. The second has the shorter radius and so fewer
/// candidates, which makes its loop the cheaper place to check for coincident boids.
template <int D, class Accumulator, class CloseAccumulator>
VOLERY_INLINE void for_each_neighbor(const Packet<D>& packet, const SpeciesView& others,
                                     const FieldOfView<D>& view, Accumulator& accumulator,
                                     const FieldOfView<D>& close_view,
                                     CloseAccumulator& close_accumulator) {
  const auto read = [&](const Candidates<D>& candidates) HWY_ATTR {
    if (add_pairs(packet, candidates, candidates.close_slots, close_view, close_accumulator)) {
      add_pairs<false>(packet, candidates, candidates.slots, view, accumulator);
    } else {
      add_pairs_general(packet, candidates, candidates.slots, view, accumulator);
    }
    return true;
  };
  const float close2 = std::max(close_view.reach2, kTinySquare);
  BroadPhase<D>(packet, others, view.reach2, close2, read).search();
}

/// Logs the ids of the boids that the first lane sees. An id may be logged twice.
template <int D>
struct IdLogger {
  Log<std::uint32_t>* log;

  VOLERY_INLINE void add(const Pair<D>& pair) const {
    if (any(pair.seen)) log->add(pair.species.ids[pair.slot]);
  }
};

/// Logs the boids of one species that the first lane sees, as flockmates or as strangers.
template <int D>
HWY_NOINLINE void log_neighbors(const Packet<D>& packet, std::size_t species,
                                const FieldOfView<D>& view, Trace& trace) {
  IdLogger<D> logger{packet.species.flocks_with[species] ? &trace.flockmates : &trace.strangers};
  for_each_neighbor(packet, packet.world.species[species], view, logger);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
