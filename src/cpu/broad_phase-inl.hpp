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
  /// A candidate's position less this is its offset. The lanes that aren't searching get a position
  /// that is far away, so that they see no one.
  Vectors<D> origin;
  Mask lanes;     ///< Those that are searching.
  Mask own_slot;  ///< The lanes whose own boid is among the candidates.
  const SpeciesView& species;
  Vec3f shift;        ///< What the image adds to the candidates' positions.
  Slots slots;        ///< In ascending order.
  Slots close_slots;  ///< Those that may be within a second, shorter radius.

  VOLERY_INLINE Candidates(const Packet<D>& packet, Mask searching, const SpeciesView& others,
                           Vec3f image)
      : origin(select(searching, packet.position - broadcast<D>(image),
                      broadcast<D>(Vec3f::splat(kFarAway)))),
        lanes(searching),
        own_slot(first_lanes(0)),
        species(others),
        shift(image) {}

  /// Takes slots that lack no boid which lies exactly where a lane does.
  VOLERY_INLINE void set_slots(const Packet<D>& packet, Slots found) {
    assert(!found.empty() && std::is_sorted(found.begin(), found.end()));
    slots = found;
    if (species.ids != packet.species.ids || shift != Vec3f{}) return;
    const Words slot = Iota(kWords, 0) + broadcast_word(packet.slots.begin - found.front());
    own_slot = less(slot, broadcast_word(found.back() - found.front() + 1));
  }
};

/// Returns whether the search should go on.
template <int D>
using CandidateReader = FunctionRef<bool(const Candidates<D>&)>;

/// The most candidates that are passed on at once.
inline constexpr std::uint32_t kMaxCandidates = 1024;

/// The numbers of the lanes that a mask keeps, side by side.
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

struct Strips;

template <int D>
class BroadPhase {
 public:
  /// With a `close2` above 0, it also lists the candidates that may be within that squared radius.
  VOLERY_INLINE BroadPhase(const Packet<D>& packet, const SpeciesView& others, float radius2,
                           float close2, CandidateReader<D> reader)
      : packet_(packet),
        others_(others),
        radius2_(radius2),
        close2_(close2),
        radius_(std::sqrt(radius2) * kRoughMargin),
        reader_(reader) {}

  /// Passes on all that are within the radius of a boid of the packet, and some more.
  VOLERY_INLINE void search() const {
    if (spread_out(packet_.box, packet_.slots.size()) && !thinly_filled(packet_.box)) {
      search(packet_.used);
    } else {
      search_images(packet_.used, packet_.box);
    }
  }

  /// The same for some lanes, in halves if they lie far apart. False if the reader has stopped it.
  HWY_NOINLINE bool search(Mask lanes) const;

 private:
  /// Whether a search for each of the boids alone would cover less than one for their box.
  VOLERY_INLINE bool spread_out(const Box3f& box, std::size_t boids) const {
    float together = 1;
    auto alone = static_cast<float>(boids);
    for (int k = 0; k < D; ++k) {
      together *= 2 * radius_ + (box.high[k] - box.low[k]);
      alone *= 2 * radius_;
    }
    return together > alone;
  }

  /// So many candidates cost less than searching for these boids apart.
  static constexpr std::size_t few_for(std::size_t boids) { return 64 + 12 * boids; }

  /// Whether an even flock has few candidates there. Where it is wrong it costs little, since the
  /// boxes of a sorted flock's packets seldom overlap.
  VOLERY_INLINE bool thinly_filled(const Box3f& box) const {
    float volume = 1;
    auto few = static_cast<float>(few_for(kLanes));
    for (int k = 0; k < D; ++k) {
      volume *= 2 * radius_ + (box.high[k] - box.low[k]);
      few *= others_.index.spacing;
    }
    const IndexView& own = packet_.species.index;
    return volume < few && own.kind == IndexKind::kGrid && !own.cells.folded();
  }

  VOLERY_INLINE Mask far_half(const Box3f& box) const {
    const int k = largest_axis(box.size());
    const float middle = box.center()[k];
    return packet_.position[k] > broadcast(middle < box.high[k] ? middle : box.low[k]);
  }

  /// Whether a search would meet more than `few` candidates, counting each run as two.
  HWY_NOINLINE bool has_more_than(std::size_t few, const Box3f& box) const;

  /// Calls `visit(shift)` for each image of the flock within `radius` of the box, until it returns
  /// false.
  template <class Visit>
  VOLERY_INLINE bool for_each_image(const Box3f& box, float radius, const Visit& visit) const {
    const Vec3f period = packet_.world.torus.period;
    const Box3f& flock = others_.index.bounds;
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

  HWY_NOINLINE bool search_images(Mask lanes, const Box3f& box) const;

  /// A boid that is farther than this from the box has a nearer image.
  VOLERY_INLINE Mask within_half(const Vectors<D>& gap) const {
    const Vec3f most = packet_.world.torus.max_offset;
    Mask within = Abs(gap[0]) <= broadcast(most[0]);
    for (int k = 1; k < D; ++k) within = And(within, Abs(gap[k]) <= broadcast(most[k]));
    return within;
  }

  /// Empties the strips, and passes on those of their boids that are within reach of the lanes'
  /// box. Rounding is monotonic, so a gap to the box never exceeds the offset from a lane.
  HWY_NOINLINE bool cull(Strips& strips, Mask lanes, const Box3f& box, const Vec3f& shift) const;

  const Packet<D>& packet_;
  const SpeciesView& others_;
  float radius2_, close2_, radius_;
  CandidateReader<D> reader_;
};

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
