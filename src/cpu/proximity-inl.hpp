// Tells whether any boid of a species is within a radius. A lane stops at the first that it finds.
#if defined(VOLERY_PROXIMITY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_PROXIMITY_INL
#undef VOLERY_PROXIMITY_INL
#else
#define VOLERY_PROXIMITY_INL
#endif

#include "cpu/broad_phase-inl.hpp"
#include "rules/pair-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Walks a `ProximityTree` depth first, for all boids of a packet together. The SIMD lanes
/// hold a node's children, or a leaf's boids. No boid is missed: rounding is monotonic, so the gap
/// to a box never exceeds the distance to a point in it.
template <int D>
class ProximitySearch {
 public:
  VOLERY_INLINE ProximitySearch(const Packet<D>& packet, const SpeciesView& others, float radius2)
      : radius2_(broadcast(radius2)),
        origins_(packet.position),
        packet_(packet),
        others_(others),
        tree_(others.index.proximity),
        open_(bits_of(packet.used)) {}

  /// Returns the lanes that have a boid other than their own within the radius.
  VOLERY_INLINE Mask search() {
    if (others_.size == 0) return first_lanes(0);
    assert(tree_.size == others_.size);
    // The unshifted image goes first, since it usually settles every lane.
    search_image({});
    const float radius = std::sqrt(GetLane(radius2_)) * kRoughMargin;
    if (open_ != 0)
      for_each_image_near<D>(packet_.world.torus, others_.index.bounds, packet_.box, radius,
                             [&](Vec3f shift) VOLERY_INLINE_LAMBDA {
                               if (shift != Vec3f{}) search_image(shift);
                               return open_ != 0;
                             });
    return AndNot(lanes_of(open_), packet_.used);
  }

 private:
  using Node = ProximityView::Node;
  static constexpr std::uint32_t kFanOut = ProximityView::kFanOut;

  VOLERY_INLINE void search_image(Vec3f shift) {
    const Vectors<D> origin = packet_.position - broadcast<D>(shift);
    const LaneBits lanes = open_ & bits_of(closer(gap2_to(others_.index.bounds, origin), radius2_));
    if (lanes == 0) return;
    origins_ = LaneArrays<D>(origin);
    enter(tree_.nodes, tree_.root_level(), 0, lanes);
  }

  /// `nodes` begins with the first node of the level.
  VOLERY_INLINE void enter(const Node* nodes, int level, std::uint32_t index, LaneBits lanes) {
    level == 0 ? scan(tree_.leaves[index], lanes) : search_node(nodes, level, index, lanes);
  }

  HWY_NOINLINE void search_node(const Node* nodes, int level, std::uint32_t index, LaneBits lanes) {
    const Node& node = nodes[index];
    // Each boid of the packet has a bit for each child that it reaches.
    std::array<std::uint32_t, kMaxLanes> reached{};
    std::uint32_t pending = 0;
    for (LaneBits left = lanes; left != 0; left &= left - 1) {
      const auto lane = static_cast<std::uint32_t>(std::countr_zero(left));
      std::uint32_t children = 0;
      for (std::uint32_t i = 0; i < kFanOut; i += kLanes)
        children |= bits_of(closer(gaps2(node, i, lane), radius2_)) << i;
      pending |= reached[lane] = children;
    }
    if (pending == 0) return;

    // A boid most likely finds another in its closest child, so those come before the rest.
    const Words reached_by_lane = load(reached.data(), 0);
    for (LaneBits untried = lanes; pending != 0 && (lanes & open_) != 0;) {
      untried &= open_;
      auto child = static_cast<std::uint32_t>(std::countr_zero(pending));
      if (untried != 0 && !std::has_single_bit(pending)) {
        const auto lane = static_cast<std::uint32_t>(std::countr_zero(untried));
        untried &= untried - 1;
        if ((reached[lane] & pending) == 0) continue;
        child = closest_child(node, lane);
        if ((pending >> child & 1) == 0) continue;
      }
      pending &= ~(1U << child);
      const Mask reaching =
          RebindMask(kFloats, TestBit(reached_by_lane, broadcast_word(1U << child)));
      if (const LaneBits entering = bits_of(reaching) & open_)
        enter(nodes + tree_.count_at(level), level - 1, index * kFanOut + child, entering);
    }
  }

  VOLERY_INLINE Floats origin(int axis, std::uint32_t lane) const {
    return broadcast(origins_.axes[axis][lane]);
  }

  /// Returns the squared gaps from one boid of the packet to a node's children, from `first` on.
  VOLERY_INLINE Floats gaps2(const Node& node, std::uint32_t first, std::uint32_t lane) const {
    Vectors<D> gap;
    for (int k = 0; k < D; ++k)
      gap[k] = origin(k, lane) - Min(Max(origin(k, lane), load(node.low[k].data(), first)),
                                     load(node.high[k].data(), first));
    return dot(gap, gap);
  }

  /// Each child's index takes the place of the lowest bits of its squared gap.
  VOLERY_INLINE std::uint32_t closest_child(const Node& node, std::uint32_t lane) const {
    Ints least = Set(kInts, INT32_MAX);
    for (std::uint32_t i = 0; i < kFanOut; i += kLanes) {
      const Ints gap2 =
          ShiftRight<ProximityView::kFanOutBits>(BitCast(kInts, gaps2(node, i, lane)));
      least = Min(least, Or(ShiftLeft<ProximityView::kFanOutBits>(gap2),
                            Iota(kInts, static_cast<std::int32_t>(i))));
    }
    return static_cast<std::uint32_t>(GetLane(MinOfLanes(kInts, least))) % kFanOut;
  }

  VOLERY_INLINE void scan(const ProximityView::Leaf& leaf, LaneBits lanes) {
    const bool own_species = others_.ids == packet_.species.ids;
    LaneBits found = 0;
    for (LaneBits left = lanes; left != 0; left &= left - 1) {
      const auto lane = static_cast<std::uint32_t>(std::countr_zero(left));
      for (std::uint32_t i = 0; i < kFanOut; i += kLanes) {
        Vectors<D> offset;
        for (int k = 0; k < D; ++k) offset[k] = load(leaf.positions[k].data(), i) - origin(k, lane);
        Mask within = closer(dot(offset, offset), radius2_);
        if (own_species)
          within =
              AndNot(equal(load(leaf.slots.data(), i), broadcast_word(packet_.slots.begin + lane)),
                     within);
        found |= LaneBits{any(within)} << lane;
      }
    }
    open_ &= ~found;
  }

  Floats radius2_;
  LaneArrays<D> origins_;  ///< The packet's positions, less the current image's shift.
  const Packet<D>& packet_;
  const SpeciesView& others_;
  ProximityView tree_;
  LaneBits open_;  ///< The lanes that have found no boid yet.
};

/// Returns the lanes that have a boid of `others` within `radius`, their own aside.
template <int D>
VOLERY_INLINE Mask lanes_near_boids(const Packet<D>& packet, const SpeciesView& others,
                                    float radius) {
  if (radius > others.index.short_radius)
    return ProximitySearch<D>(packet, others, squared(radius)).search();

  const Floats radius2 = broadcast(squared(radius));
  const Words own_slots = others.ids == packet.species.ids
                              ? Iota(kWords, 0) + broadcast_word(packet.slots.begin)
                              : broadcast_word(UINT32_MAX);
  Mask open = packet.used;
  const auto read = [&](const Candidates<D>& candidates) HWY_ATTR {
    // In a crowd, the first few batches settle every lane.
    constexpr std::size_t kBatch = 32;
    for (Slots left = candidates.slots; !left.empty() && any(And(open, candidates.lanes));) {
      const Slots batch = left.first(std::min(left.size(), kBatch));
      Mask found = first_lanes(0);
      for (const std::uint32_t slot : batch) {
        const Vectors<D> offset = broadcast<D>(others.positions, slot) - candidates.origin;
        found = Or(found, AndNot(equal(own_slots, broadcast_word(slot)),
                                 closer(dot(offset, offset), radius2)));
      }
      open = AndNot(found, open);
      left = left.subspan(batch.size());
    }
    return any(open);
  };
  BroadPhase<D>(packet, others, squared(radius), 0, read).search();
  return AndNot(open, packet.used);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
