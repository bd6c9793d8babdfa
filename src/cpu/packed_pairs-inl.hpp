// Pair rules on the CPU. A pair takes a root, a division and a look into a table, and most lanes
// don't see a given candidate. So the distances that are seen are packed into full vectors for that
// work, and their weights are then dealt back to the lanes.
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

/// A number for each pair that is seen, by candidate and then by lane.
using Packed = std::array<float, (kPackedAtOnce + 1) * kLanes>;

/// The values of the lanes that a mask keeps, side by side.
VOLERY_INLINE Floats kept_values(Floats x, Mask keep) {
#if HWY_TARGET <= HWY_AVX3
  return Compress(x, keep);
#else
  return TableLookupLanes(x, IndicesFromVec(kFloats, kept_lanes(keep)));
#endif
}

/// Where the lanes that see one candidate find their numbers.
struct Share {
  Mask seen;
  std::uint32_t first;
  std::array<std::uint8_t, std::max(kLanes, 8U)> ranks;  ///< How many lanes before each see it too.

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

  /// 0 in the other lanes.
  VOLERY_INLINE Floats of(const Packed& numbers) const {
    const Ints places =
        PromoteTo(kInts, LoadU(hn::Rebind<std::uint8_t, decltype(kInts)>(), ranks.data()));
    return masked(seen, TableLookupLanes(load(&numbers[first]), IndicesFromVec(kFloats, places)));
  }
};

/// Some candidates, and who sees each.
template <int D>
class PackedPairs {
 public:
  /// Returns each lane's least squared distance, or else its view's.
  template <bool HasCone, bool PassesHalfway>
  VOLERY_INLINE Floats pack(const Packet<D>& packet, const Candidates<D>& candidates, Slots slots,
                            const FieldOfView<D>& view) {
    // Copies, which the stores can't alias.
    const ConstAxes positions = candidates.species.positions;
    const Vectors<D> origin = candidates.origin, heading = packet.heading;
    const Floats radius2 = view.radius2, cone = view.cone;
    const NearestImage<D> image(packet.world.torus, packet.position,
                                broadcast<D>(candidates.shift));
    const Words own_slots = candidates.species.ids == packet.species.ids
                                ? Iota(kWords, packet.slots.begin)
                                : broadcast_word(UINT32_MAX);
    Share* share = shares_.data();
    std::uint32_t size = 0;
    Floats nearest2 = radius2;
    for (const std::size_t slot : slots) {
      const Vectors<D> position = broadcast<D>(positions, slot), offset = position - origin;
      const Floats distance2 = dot(offset, offset);
      Mask seen = AndNot(equal(own_slots, broadcast_word(static_cast<std::uint32_t>(slot))),
                         closer(distance2, radius2));
      if (HasCone) seen = And(seen, within_cone(offset, distance2, heading, cone));
      if (PassesHalfway) seen = And(seen, image.holds_for(position, position));
      store(kept_values(distance2, seen), &distances2_[size]);
      nearest2 = select(seen, Min(nearest2, distance2), nearest2);
      share++->set(seen, size);
      size += static_cast<std::uint32_t>(count_lanes(seen));
    }
    store(zero(), &distances2_[size]);
    size_ = size;
    slots_ = slots;
    return nearest2;
  }

  /// Gives each pair a curve's value as its weight, or that over its distance.
  template <bool PerLength>
  VOLERY_INLINE void weigh(Curve curve) {
    // A lane at a time, this takes less than half as long as the processors' own gathering.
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

  /// Adds each candidate's vector less the lanes' own, times its weight.
  VOLERY_INLINE WeightedSum<D> add_weighted(WeightedSum<D> sum, const ConstAxes& theirs,
                                            Vectors<D> own) const {
    const Share* share = shares_.data();
    for (const std::size_t slot : slots_)
      sum.add(broadcast<D>(theirs, slot) - own, share++->of(weights_));
    return sum;
  }

  VOLERY_INLINE Floats add_count(Floats count) const {
    for (std::size_t i = 0; i < slots_.size(); ++i) count_if(shares_[i].seen, count);
    return count;
  }

 private:
  /// Copies the two values round each distance of one vector.
  VOLERY_INLINE void fetch(const Curve& curve, std::size_t first, float* ends) const {
    HWY_UNROLL(16)
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      std::memcpy(&ends[2 * (first + lane)], &curve.values[knots_[first % (2 * kLanes) + lane]],
                  2 * sizeof(float));
  }

  alignas(64) Packed distances2_, weights_;
  std::array<std::int32_t, 2 * kLanes>
      knots_;  ///< Of two vectors, so that neither waits for the other.
  std::array<Share, kPackedAtOnce> shares_;
  Slots slots_;
  std::size_t size_;
};

template <int D>
VOLERY_INLINE void sum_pair_rule(const Packet<D>& packet, const PairRuleView& rule,
                                 const FieldOfView<D>& view, PairRuleSums<D>& sums) {
  const SpeciesView& others = packet.world.species[rule.other];
  Floats nearest2 = view.radius2;
  const auto read = [&](const Candidates<D>& candidates) HWY_ATTR {
    PackedPairs<D> pairs;
    for (std::size_t done = 0; done < candidates.slots.size(); done += kPackedAtOnce) {
      const Slots some =
          candidates.slots.subspan(done, std::min(candidates.slots.size() - done, kPackedAtOnce));
      nearest2 =
          Min(nearest2,
              view.passes_halfway ? pairs.template pack<true, true>(packet, candidates, some, view)
              : view.has_cone     ? pairs.template pack<true, false>(packet, candidates, some, view)
                              : pairs.template pack<false, false>(packet, candidates, some, view));
      if (rule.pull.values) {
        pairs.template weigh<true>(rule.pull);
        sums.pull = pairs.add_weighted(sums.pull, others.positions, candidates.origin);
      }
      if (rule.align.values) {
        pairs.template weigh<false>(rule.align);
        sums.align = pairs.add_weighted(sums.align, others.velocities, packet.velocity);
      }
      if (rule.mean) sums.count = pairs.add_count(sums.count);
    }
    return true;
  };
  BroadPhase<D>(packet, others, view.reach2, 0, read).search();
  if (!rule.pull.values) return;
  const CurvePlace place(rule.stiffness, Sqrt(nearest2));
  sums.steepest =
      masked(nearest2 < view.radius2,
             place.between(GatherIndex(kFloats, rule.stiffness.values, place.knot),
                           GatherIndex(kFloats, rule.stiffness.values + 1, place.knot)));
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
