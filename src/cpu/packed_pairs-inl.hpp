// Pair rules on the CPU. Each pair needs a square root, a division and a table lookup, but most
// lanes don't see a given candidate. So the distances of the visible pairs are packed into full
// vectors for that work, and the resulting weights are then expanded back to their lanes.
#if defined(VOLERY_PACKED_PAIRS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_PACKED_PAIRS_INL
#undef VOLERY_PACKED_PAIRS_INL
#else
#define VOLERY_PACKED_PAIRS_INL
#endif

#include <cstring>

#include "cpu/broad_phase-inl.hpp"
#include "rules/pair_rule-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// How many candidates are packed together.
inline constexpr std::size_t kPackedAtOnce = 128;

/// One value for each visible pair, ordered by candidate and then by lane.
using Packed = std::array<float, (kPackedAtOnce + 1) * kLanes>;

/// Packs the lanes of `x` that `keep` selects into the low lanes.
VOLERY_INLINE Floats kept_values(Floats x, Mask keep) {
#if HWY_TARGET <= HWY_AVX3
  return Compress(x, keep);
#else
  return TableLookupLanes(x, IndicesFromVec(kFloats, kept_lanes(keep)));
#endif
}

/// One candidate: the lanes that see it, and where their values start in a `Packed` array.
struct PackedCandidate {
  Mask seen;
  std::uint32_t slot, first;

#if HWY_TARGET <= HWY_AVX3
  VOLERY_INLINE void set(Mask lanes, std::uint32_t place) {
    seen = lanes;
    first = place;
  }

  /// Expands the packed values to the lanes that see the candidate, with 0 in the others. This uses
  /// an intrinsic since the oldest supported Highway has no `Expand`. It avoids the zero-masking
  /// form, which has a false dependency on AMD's cores.
  VOLERY_INLINE Floats expand(const Packed& numbers) const {
    const Floats packed = load(&numbers[first]);
    return masked(seen, Floats{_mm512_mask_expand_ps(packed.raw, seen.raw, packed.raw)});
  }
#else
  /// For each lane, how many lower lanes see the candidate.
  std::array<std::uint8_t, std::max(kLanes, 8U)> ranks;

  VOLERY_INLINE void set(Mask lanes, std::uint32_t place) {
    alignas(64) static constexpr auto kRanks = [] {
      std::array<std::array<std::uint8_t, 8>, 256> table{};
      for (std::uint32_t bits = 0; bits < table.size(); ++bits)
        for (std::uint32_t lane = 0; lane < 8; ++lane)
          table[bits][lane] = static_cast<std::uint8_t>(std::popcount(bits & ((1U << lane) - 1)));
      return table;
    }();
    seen = lanes;
    first = place;
    const std::uint32_t bits = bits_of(lanes);
    for (std::uint32_t lane = 0; lane < kLanes; lane += 8) {
      std::uint64_t eight = 0;
      std::memcpy(&eight, &kRanks[bits >> lane & 255], sizeof eight);
      eight += std::popcount(bits & ((1U << lane) - 1)) * std::uint64_t{0x0101010101010101};
      std::memcpy(&ranks[lane], &eight, sizeof eight);
    }
  }

  /// Expands the packed values to the lanes that see the candidate, with 0 in the others.
  VOLERY_INLINE Floats expand(const Packed& numbers) const {
    const Ints places =
        PromoteTo(kInts, LoadU(hn::Rebind<std::uint8_t, decltype(kInts)>(), ranks.data()));
    return masked(seen, TableLookupLanes(load(&numbers[first]), IndicesFromVec(kFloats, places)));
  }
#endif

  /// Returns the lanes that see the candidate, except the candidate's own.
  VOLERY_INLINE Mask others(Words own_slots) const {
    return AndNot(equal(own_slots, broadcast_word(slot)), seen);
  }
};

/// A batch of candidates, with the lanes that see each. A boid counts as seeing itself here, since
/// it is cheaper to exclude it later.
template <int D>
class PackedPairs {
 public:
  template <bool HasCone, bool PassesHalfway>
  VOLERY_INLINE void pack(const Packet<D>& packet, const Candidates<D>& candidates, Slots slots,
                          const FieldOfView<D>& view) {
    // These are copied so that the compiler needn't assume that the stores below alias them.
    const ConstAxes positions = candidates.species.positions;
    const Vectors<D> origin = candidates.origin, heading = packet.heading;
    const Floats radius2 = view.radius2, cone = view.cone;
    const NearestImage<D> image(packet.world.torus, packet.position,
                                broadcast<D>(candidates.shift));
    PackedCandidate* candidate = candidates_.data();
    std::uint32_t size = 0;
    for (const std::size_t slot : slots) {
      const Vectors<D> position = broadcast<D>(positions, slot), offset = position - origin;
      const Floats distance2 = dot(offset, offset);
      Mask seen = closer(distance2, radius2);
      if (HasCone) seen = And(seen, within_cone(offset, distance2, heading, cone));
      if (PassesHalfway) seen = And(seen, image.holds_for(position, position));
      store(kept_values(distance2, seen), &distances2_[size]);
      candidate->slot = static_cast<std::uint32_t>(slot);
      candidate->set(seen, size);
      const auto lanes = static_cast<std::uint32_t>(count_lanes(seen));
      size += lanes;
      candidate += lanes > 0 ? 1 : 0;  // A candidate that no lane sees would add nothing.
    }
    store(zero(), &distances2_[size]);
    size_ = size;
    seen_ = {candidates_.data(), candidate};
  }

  /// Sets each pair's weight to the curve's value at its distance, divided by that distance if
  /// `PerLength`.
  template <bool PerLength>
  VOLERY_INLINE void weigh(Curve curve) {
    // `fetch` reads the table a lane at a time, which takes less than half as long as a hardware
    // gather.
    alignas(64) std::array<float, 2 * std::tuple_size_v<Packed>> ends;
    const std::size_t size = size_;
    for (std::size_t i = 0; i < size; i += kLanes) {
      const Floats distance = Sqrt(load(&distances2_[i]));
      store(distance, &weights_[i]);
      StoreU(CurvePlace(curve, distance).knot, kInts, &knots_[i % (2 * kLanes)]);
      if (i > 0) fetch(curve, i - kLanes, ends.data());
    }
    if (size > 0) fetch(curve, (size - 1) / kLanes * kLanes, ends.data());
    for (std::size_t i = 0; i < size; i += kLanes) {
      Floats before, after;
      LoadInterleaved2(kFloats, &ends[2 * i], before, after);
      const Floats distance = load(&weights_[i]);
      const Floats value = CurvePlace(curve, distance).between(before, after);
      store(PerLength ? per_length(value, distance) : value, &weights_[i]);
    }
  }

  /// Adds `(theirs - own) * weight` for each candidate. With `PerLength`, the weight of the boid
  /// itself is already 0, and needs no mask.
  template <bool PerLength>
  VOLERY_INLINE WeightedSum<D> add_weighted(WeightedSum<D> sum, const ConstAxes& theirs,
                                            Vectors<D> own, Words own_slots) const {
    for (const PackedCandidate& candidate : seen_) {
      Floats weight = candidate.expand(weights_);
      if (!PerLength) weight = masked(candidate.others(own_slots), weight);
      sum.add(broadcast<D>(theirs, candidate.slot) - own, weight);
    }
    return sum;
  }

  VOLERY_INLINE Floats add_count(Floats count, Words own_slots) const {
    for (const PackedCandidate& candidate : seen_) count_if(candidate.others(own_slots), count);
    return count;
  }

 private:
  /// Copies the two table values that bracket each distance of one vector.
  VOLERY_INLINE void fetch(const Curve& curve, std::size_t first, float* ends) const {
    HWY_UNROLL(16)
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      std::memcpy(&ends[2 * (first + lane)], &curve.values[knots_[first % (2 * kLanes) + lane]],
                  2 * sizeof(float));
  }

  alignas(64) Packed distances2_, weights_;
  /// Table indices, double-buffered so that one vector is read while the next is written.
  std::array<std::int32_t, 2 * kLanes> knots_;
  std::array<PackedCandidate, kPackedAtOnce> candidates_;
  std::span<const PackedCandidate> seen_;
  std::size_t size_;
};

template <int D>
VOLERY_INLINE void sum_pair_rule(const Packet<D>& packet, const PairRuleView& rule,
                                 const FieldOfView<D>& view, PairRuleSums<D>& sums) {
  const SpeciesView& others = packet.world.species[rule.other];
  const Words own_slots = others.ids == packet.species.ids ? Iota(kWords, packet.slots.begin)
                                                           : broadcast_word(UINT32_MAX);
  const auto read = [&](const Candidates<D>& candidates) HWY_ATTR {
    PackedPairs<D> pairs;
    for (std::size_t done = 0; done < candidates.slots.size(); done += kPackedAtOnce) {
      const Slots some =
          candidates.slots.subspan(done, std::min(candidates.slots.size() - done, kPackedAtOnce));
      if (view.passes_halfway) {
        pairs.template pack<true, true>(packet, candidates, some, view);
      } else if (view.has_cone) {
        pairs.template pack<true, false>(packet, candidates, some, view);
      } else {
        pairs.template pack<false, false>(packet, candidates, some, view);
      }
      if (rule.pull.values) {
        pairs.template weigh<true>(rule.pull);
        sums.pull = pairs.template add_weighted<true>(sums.pull, others.positions,
                                                      candidates.origin, own_slots);
      }
      if (rule.align.values) {
        pairs.template weigh<false>(rule.align);
        sums.align = pairs.template add_weighted<false>(sums.align, others.velocities,
                                                        packet.velocity, own_slots);
      }
      if (rule.mean) sums.count = pairs.add_count(sums.count, own_slots);
    }
    return true;
  };
  BroadPhase<D>(packet, others, view.reach2, 0, read).search();
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
