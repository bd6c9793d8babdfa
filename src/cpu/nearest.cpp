// Finds the k nearest boids that each lane sees. Lanes with similar guesses at the k-th distance
// share a search. A lane that the shared search can't resolve gets a search of its own, which gives
// the same bits.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/nearest.cpp"
#include <hwy/foreach_target.h>
// The header above must come first.
#include "cpu/nearest-inl.hpp"
#include "cpu/nearest_single-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Keeps each lane's k smallest squared distances in order, by passing each new one down a chain of
/// min and max. A chain of up to 8 stays in registers, which needs a fixed length, so its front is
/// padded with zeros.
template <int D, int Capacity>
class SmallestDistances {
 public:
  VOLERY_INLINE explicit SmallestDistances(int k)
      : runner_up_(infinite()), length_(kInRegisters ? Capacity : k) {
    for (int i = 0; i < length_; ++i) links_[i] = i < length_ - k ? Zero(kInts) : infinite();
  }

  VOLERY_INLINE void add(const Pair<D>& pair) {
    Ints value =
        IfThenElse(RebindMask(kInts, pair.seen), BitCast(kInts, pair.distance2), infinite());
    HWY_UNROLL(8)
    for (int i = 0; i < (kInRegisters ? Capacity : length_); ++i) {
      const Ints lesser = Min(links_[i], value);
      value = Max(links_[i], value);
      links_[i] = lesser;
    }
    runner_up_ = Min(runner_up_, value);
  }

  /// Returns the k-th smallest squared distance, or `kInfinite2` in lanes that saw fewer than k
  /// boids.
  VOLERY_INLINE Floats kth() const {
    return BitCast(kFloats, links_[kInRegisters ? Capacity - 1 : length_ - 1]);
  }

  /// Returns the lanes in which the (k+1)-th distance equals the k-th.
  VOLERY_INLINE Mask tied() const {
    return And(kth() == BitCast(kFloats, runner_up_), kth() < broadcast(kInfinite2));
  }

 private:
  static constexpr bool kInRegisters = Capacity <= 8;
  VOLERY_INLINE static Ints infinite() { return BitCast(kInts, broadcast(kInfinite2)); }

  Ints links_[Capacity];  // NOLINT(modernize-avoid-c-arrays): as in `Vectors`
  Ints runner_up_;
  int length_;
};

/// Buffers the candidates that are near any lane, until each lane's k-th distance is known.
template <int D>
class Shortlist {
 public:
  /// Stores the candidates that are within some lane's `reach2`, and points `kept` to them. Returns
  /// false if the buffer is full.
  VOLERY_INLINE bool add(const Candidates<D>& candidates, Floats reach2, Slots& kept) {
    if (count_ == entries_.size() || filled_ + candidates.slots.size() > slots_.size())
      return false;
    kept = keep_within_reach(candidates, reach2, &slots_[filled_]);
    if (kept.empty()) return true;
    entries_[count_++] = {&candidates.species, kept.data(), kept.size(), candidates.shift.at,
                          bits_of(candidates.lanes)};
    filled_ += kept.size();
    return true;
  }

  /// Gives the stored candidates to the query's reader for `lanes`, in the order in which they were
  /// added.
  VOLERY_INLINE void emit(const NearestQuery<D>& query, Mask lanes,
                          const FieldOfView<D>& view) const {
    for (const Entry& entry : std::span(entries_.data(), count_)) {
      Candidates<D> candidates(query.packet, And(lanes, lanes_of(entry.lanes)), *entry.species,
                               entry.shift);
      candidates.set_slots(query.packet, {entry.first, entry.count});
      if (any(candidates.lanes)) query.reader(candidates, view);
    }
  }

 private:
  struct Entry {
    const SpeciesView* species;
    const std::uint32_t* first;
    std::size_t count;
    std::array<float, 3> shift;
    std::uint32_t lanes;
  };

  std::array<Entry, 48> entries_;
  std::array<std::uint32_t, 2 * kMaxCandidates> slots_;
  std::size_t count_ = 0, filled_ = 0;
};

/// The result of a shared search. A lane that is in neither mask found fewer than k boids, and
/// needs a larger radius.
struct SharedSearch {
  Floats kth2;
  Mask settled;
  Mask gave_up;  ///< The lanes that met a tie or too many candidates, and must search singly.
};

template <int Capacity, int D>
HWY_NOINLINE SharedSearch search_shared(const NearestQuery<D>& query, Mask lanes, Floats reach2) {
  const Packet<D>& packet = query.packet;
  const float radius2 = reduce_max(masked(lanes, reach2));
  FieldOfView<D> view = query.view;
  view.shorten(packet, radius2);
  view.radius2 = reach2;

  Shortlist<D> shortlist;
  SmallestDistances<D, Capacity> smallest(query.k);
  // Beyond this many candidates, it is cheaper for each lane to search singly.
  std::size_t budget = 256 * (static_cast<std::size_t>(query.k) + 1);
  const auto read = [&](const Candidates<D>& candidates) HWY_ATTR {
    Slots kept;
    if (candidates.slots.size() > budget || !shortlist.add(candidates, reach2, kept)) return false;
    budget -= candidates.slots.size();
    add_pairs(packet, candidates, kept, view, smallest);
    return true;
  };
  for (std::size_t i = 0; i < packet.world.species.size(); ++i)
    if (query.among[i] &&
        !BroadPhase<D>(packet, packet.world.species[i], radius2, 0, read).search(lanes))
      return {zero(), first_lanes(0), lanes};

  const Mask complete = And(lanes, Or(smallest.kth() < reach2, reach2 >= query.view.radius2));
  const Mask settled = AndNot(smallest.tied(), complete);
  view.radius2 = Min(next_above(smallest.kth()), reach2);
  shortlist.emit(query, settled, view);
  return {Min(smallest.kth(), query.view.radius2), settled, AndNot(settled, complete)};
}

template <int D>
Floats find_nearest(const NearestQuery<D>& query, Floats reach2) {
  // These constants affect only the speed. The first three are factors on a squared distance.
  constexpr float kMaxRatio = 10, kFirstGrowth = 1.7F, kGrowth = 3;
  // A guess that falls short is usually close, and even one lane is then quicker to retry than to
  // search singly. After a few rounds, only several lanes are worth a shared search.
  constexpr int kEarlyRounds = 3;
  constexpr std::size_t kMinSharedLanes = std::min(kLanes, 3U);

  const Packet<D>& packet = query.packet;
  const bool narrow = query.view.has_cone && packet.species.narrow_view;
  Mask open = narrow ? first_lanes(0) : packet.used;
  Mask settled = first_lanes(0);
  Floats kth2 = zero();
  for (int round = 0;; ++round) {
    const std::size_t min_lanes = round < kEarlyRounds ? 1 : kMinSharedLanes;
    reach2 = Min(reach2, query.view.radius2);
    open = And(open, And(reach2 >= broadcast(kTinySquare),
                         reach2 <= broadcast(packet.world.torus.one_image2)));
    if (count_lanes(open) < min_lanes) break;
    const float min_reach2 = reduce_min(select(open, reach2, broadcast(kInfinite2)));
    const Mask lanes = And(open, reach2 <= broadcast(kMaxRatio * min_reach2));
    if (count_lanes(lanes) < min_lanes) {
      open = AndNot(lanes, open);
      continue;
    }
    const SharedSearch found = query.k <= 8 ? search_shared<8>(query, lanes, reach2)
                                            : search_shared<kMaxNearest>(query, lanes, reach2);
    kth2 = select(found.settled, found.kth2, kth2);
    settled = Or(settled, found.settled);
    open = AndNot(Or(found.settled, found.gave_up), open);
    reach2 = select(lanes, reach2 * broadcast(round == 0 ? kFirstGrowth : kGrowth), reach2);
  }
  for (std::uint32_t alone = bits_of(AndNot(settled, packet.used)); alone != 0;
       alone &= alone - 1) {
    const auto lane = static_cast<std::uint32_t>(std::countr_zero(alone));
    kth2 =
        select(lanes_of(1U << lane), broadcast(SingleNearestSearch<D>(query, lane).search()), kth2);
  }
  return kth2;
}

template Floats find_nearest(const NearestQuery<2>& query, Floats reach2);
template Floats find_nearest(const NearestQuery<3>& query, Floats reach2);

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
