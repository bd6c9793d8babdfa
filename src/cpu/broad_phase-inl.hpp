// Finds the candidates near some lanes. Each lane meets its candidates image by image and in the
// order of their slots, whichever boids share its packet, so its sums have the same bits at any
// vector width.
#if defined(VOLERY_BROAD_PHASE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_BROAD_PHASE_INL
#undef VOLERY_BROAD_PHASE_INL
#else
#define VOLERY_BROAD_PHASE_INL
#endif

#include <cassert>

#include "cpu/packet-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

using Slots = std::span<const std::uint32_t>;

/// Boids of one species, in one image of a wrapped world, that some lanes may see.
template <int D>
struct Candidates {
  /// Subtracting this from a candidate's position gives its offset. Lanes that aren't searching are
  /// placed far away, so that they see nothing.
  Vectors<D> origin;
  Mask lanes;     ///< The lanes that are searching.
  Mask own_slot;  ///< The lanes whose own boid is among the candidates.
  const SpeciesView& species;
  Vec3f shift;        ///< What the image adds to the candidates' positions.
  Slots slots;        ///< In ascending order.
  Slots close_slots;  ///< The subset that may be within a second, shorter radius.

  VOLERY_INLINE Candidates(const Packet<D>& packet, Mask searching, const SpeciesView& others,
                           Vec3f image)
      : origin(select(searching, packet.position - broadcast<D>(image),
                      broadcast<D>(Vec3f::splat(kFarAway)))),
        lanes(searching),
        own_slot(first_lanes(0)),
        species(others),
        shift(image) {}

  /// Sets `slots` and `own_slot`. `found` must include every boid that is exactly at a searching
  /// lane's position.
  VOLERY_INLINE void set_slots(const Packet<D>& packet, Slots found) {
    assert(!found.empty() && std::is_sorted(found.begin(), found.end()));
    slots = found;
    if (species.species != packet.species.species || shift != Vec3f{}) return;
    const Words slot = packet.flock_slots() - broadcast_word(found.front());
    own_slot = less(slot, broadcast_word(found.back() - found.front() + 1));
  }
};

/// Copies to `to` the slots of the candidates that may be within some lane's squared `reach2`, and
/// returns them. `to` must have room for all candidates.
template <int D>
VOLERY_INLINE Slots keep_within_reach(const Candidates<D>& candidates, Floats reach2,
                                      std::uint32_t* to) {
  const Vectors<D> origin = candidates.origin;
  const ConstAxes positions = candidates.species.positions;
  reach2 = reach2 * broadcast(kRoughMargin);
  std::uint32_t* end = to;
  for (const std::uint32_t slot : candidates.slots) {
    *end = slot;
    end += any(closer(rough_square(broadcast<D>(positions, slot) - origin), reach2));
  }
  return {to, end};
}

/// Returns whether the search should go on.
template <int D>
using CandidateReader = FunctionRef<bool(const Candidates<D>&)>;

/// The maximum number of candidates in one call of a `CandidateReader`.
inline constexpr std::uint32_t kMaxCandidates = 1024;

/// Returns the indices of the mask's true lanes, packed into the low lanes.
VOLERY_INLINE Words kept_lanes(Mask keep) {
#if HWY_TARGET <= HWY_AVX3
  return Compress(Iota(kWords, 0), RebindMask(kWords, keep));
#else
  // Highway's `Compress` copies its table at every call on some compilers.
  alignas(64) static constexpr auto kKeptLanes = [] {
    std::array<std::array<std::uint32_t, kLanes>, 1U << kLanes> table{};
    for (std::uint32_t bits = 0; bits < table.size(); ++bits)
      for (std::uint32_t lane = 0, count = 0; lane < kLanes; ++lane)
        if (bits >> lane & 1) table[bits][count++] = lane;
    return table;
  }();
  return LoadU(kWords, kKeptLanes[bits_of(keep)].data());
#endif
}

/// Calls `visit(shift)` for each image of a flock's bounds within `radius` of the box, until it
/// returns false.
template <int D, class Visit>
VOLERY_INLINE bool for_each_image_near(const Torus& torus, const Box3f& flock, const Box3f& box,
                                       float radius, const Visit& visit) {
  const Vec3f period = torus.period;
  std::array<int, 3> first{}, last{};
  for (int k = 0; k < D; ++k) {
    first[k] = 1 - int{box.low[k] - radius <= flock.high[k]} -
               int{box.low[k] + period[k] - radius <= flock.high[k]};
    last[k] = int{box.high[k] + radius >= flock.low[k]} +
              int{box.high[k] - period[k] + radius >= flock.low[k]} - 1;
  }
  for (int z = first[2]; z <= last[2]; ++z)
    for (int y = first[1]; y <= last[1]; ++y)
      for (int x = first[0]; x <= last[0]; ++x)
        if (!visit(Vec3f(Vec3<int>{x, y, z}) * period)) return false;
  return true;
}

struct Strips;

template <int D>
class BroadPhase {
 public:
  /// `radius2` and `close2` are squared radii. If `close2` is above 0, the search also fills
  /// `Candidates::close_slots`.
  VOLERY_INLINE BroadPhase(const Packet<D>& packet, const SpeciesView& others, float radius2,
                           float close2, CandidateReader<D> reader)
      : packet_(packet),
        others_(others),
        radius2_(radius2),
        close2_(close2),
        radius_(std::sqrt(radius2) * kRoughMargin),
        reader_(reader) {}

  /// Gives the reader every boid that is within the radius of one of the packet's, and possibly
  /// some others.
  VOLERY_INLINE void search() const {
    if (is_spread_out(packet_.box, packet_.slots.size()) && !is_sparse(packet_.box)) {
      search(packet_.used);
    } else {
      search_images(packet_.used, packet_.box);
    }
  }

  /// Searches for some lanes only, and splits them recursively if they are far apart. Returns false
  /// if the reader stopped the search.
  HWY_NOINLINE bool search(Mask lanes) const;

 private:
  /// Whether separate searches for the boids would cover less volume than one search around their
  /// box.
  VOLERY_INLINE bool is_spread_out(const Box3f& box, std::size_t boids) const {
    float together = 1;
    auto alone = static_cast<float>(boids);
    for (int k = 0; k < D; ++k) {
      together *= 2 * radius_ + (box.high[k] - box.low[k]);
      alone *= 2 * radius_;
    }
    return together > alone;
  }

  /// Up to this many candidates, one search for these boids is cheaper than splitting it.
  static constexpr std::size_t split_threshold(std::size_t boids) { return 64 + 12 * boids; }

  /// Estimates whether a search around the box finds few candidates, assuming a uniform density. A
  /// wrong estimate costs little, since the boxes of a sorted flock's packets seldom overlap.
  VOLERY_INLINE bool is_sparse(const Box3f& box) const {
    float volume = 1;
    auto limit = static_cast<float>(split_threshold(kLanes));
    for (int k = 0; k < D; ++k) {
      volume *= 2 * radius_ + (box.high[k] - box.low[k]);
      limit *= others_.index.spacing;
    }
    const IndexView& own = packet_.species.index;
    return volume < limit && own.kind == IndexKind::kGrid && !own.cells.folded();
  }

  /// Returns the lanes in the upper half of the box's longest axis.
  VOLERY_INLINE Mask upper_half(const Box3f& box) const {
    const int k = largest_axis(box.size());
    const float middle = box.center()[k];
    return packet_.position[k] > broadcast(middle < box.high[k] ? middle : box.low[k]);
  }

  /// Whether a search would meet more than `limit` candidates, counting each run as two.
  HWY_NOINLINE bool has_more_than(std::size_t limit, const Box3f& box) const;

  template <class Visit>
  VOLERY_INLINE bool for_each_image(const Box3f& box, float radius, const Visit& visit) const {
    return for_each_image_near<D>(packet_.world.torus, others_.index.bounds, box, radius, visit);
  }

  HWY_NOINLINE bool search_images(Mask lanes, const Box3f& box) const;

  /// Returns the lanes whose gap to the box is within about half the world's size. Any other boid
  /// has a nearer image.
  VOLERY_INLINE Mask within_half(const Vectors<D>& gap) const {
    const Vec3f max_offset = packet_.world.torus.max_offset;
    Mask within = Abs(gap[0]) <= broadcast(max_offset[0]);
    for (int k = 1; k < D; ++k) within = And(within, Abs(gap[k]) <= broadcast(max_offset[k]));
    return within;
  }

  /// Empties the strips, and gives the reader those of their boids that are within the radius of
  /// `box`. No neighbor is lost: rounding is monotonic, so the gap to the box never exceeds the
  /// offset from a lane.
  HWY_NOINLINE bool cull(Strips& strips, Mask lanes, const Box3f& box, const Vec3f& shift) const;

  const Packet<D>& packet_;
  const SpeciesView& others_;
  float radius2_, close2_, radius_;
  CandidateReader<D> reader_;
};

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
