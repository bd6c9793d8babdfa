// The broad phase's walk over the index, and its cull. All kernels call this one copy.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/broad_phase.cpp"
#include <hwy/foreach_target.h>
// The header above must come first.
#include "cpu/broad_phase-inl.hpp"
#include "space/runs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// A tree's node of up to this many boids is quicker to cull as one run than to open.
inline constexpr std::uint32_t kCulledWhole = 16 * kLanes;

/// Writes the slot `first + lane` for each true lane of `keep`, and returns how many it wrote.
VOLERY_INLINE std::size_t write_slots(Words first, Mask keep, std::uint32_t* to) {
  StoreU(kept_lanes(keep) + first, kWords, to);
  return count_lanes(keep);
}

/// Runs of slots, cut into whole vectors. One flat loop over these spares the cull a mispredicted
/// branch at the end of every run. A vector may reach past its run, but never overlaps another.
struct Strips {
  static constexpr std::size_t kCapacity = kMaxCandidates / kLanes;
  std::array<std::uint32_t, kCapacity> firsts;
  std::size_t count = 0;
  std::uint32_t end = 0;  ///< One past the last slot that any strip covers.

  bool full() const { return count + kLanes > kCapacity; }

  /// Adds at most `kLanes` strips, and returns whether the run is now fully covered.
  VOLERY_INLINE bool add(Range run) {
    const std::uint32_t begin = std::max(run.begin, end);
    const std::uint32_t needed = (std::max(run.end, begin) - begin + kLanes - 1) / kLanes;
    const std::uint32_t taken = std::min(needed, kLanes);
    StoreU(broadcast_word(begin) + Iota(kWords, 0) * broadcast_word(kLanes), kWords,
           &firsts[count]);
    count += taken;
    end = begin + taken * kLanes;
    return needed <= kLanes;
  }
};

template <int D>
bool BroadPhase<D>::search(Mask lanes) const {
  const Box3f box = packet_.box_of(lanes);
  const std::size_t count = count_lanes(lanes);
  if (!is_spread_out(box, count) || !has_more_than(split_threshold(count), box))
    return search_images(lanes, box);
  const Mask half = And(lanes, upper_half(box));
  return search(half) && search(AndNot(half, lanes));
}

template <int D>
bool BroadPhase<D>::has_more_than(std::size_t limit, const Box3f& box) const {
  std::size_t cost = 0;
  return others_.size > limit &&
         !for_each_image(box, radius_, [&](Vec3f shift) VOLERY_INLINE_LAMBDA {
           return for_each_run<D>(others_.index, {box.low - shift, box.high - shift}, radius_,
                                  [&](Range run) {
                                    cost += run.size() + 2;
                                    return cost <= limit;
                                  });
         });
}

// GCC limits inlining by the size of the file. Without `HWY_FLATTEN`, it would leave the grid's
// small helpers as calls in this hot function.
template <int D>
HWY_FLATTEN bool BroadPhase<D>::search_images(Mask lanes, const Box3f& box) const {
  // However far a search reaches, it needs only the nearest image of each boid.
  Box3f walked = box;
  float radius = radius_;
  if (HWY_UNLIKELY(radius2_ > packet_.world.torus.one_image2)) {
    const Vec3f reach = min_each(Vec3f::splat(radius_), packet_.world.torus.max_offset);
    walked = {box.low - reach, box.high + reach};
    radius = 0x1p-20F * largest(max_each(absolute(walked.low), absolute(walked.high)));
  }
  return for_each_image(walked, radius, [&](Vec3f shift) VOLERY_INLINE_LAMBDA {
    Strips strips;
    const auto add_run = [&](Range run) VOLERY_INLINE_LAMBDA {
      do {
        if (HWY_UNLIKELY(strips.full()) && !cull(strips, lanes, box, shift)) return false;
      } while (HWY_UNLIKELY(!strips.add(run)));
      return true;
    };
    return for_each_run<D>(others_.index, {walked.low - shift, walked.high - shift}, radius,
                           add_run, kCulledWhole) &&
           cull(strips, lanes, box, shift);
  });
}

template <int D>
bool BroadPhase<D>::cull(Strips& strips, Mask lanes, const Box3f& box, const Vec3f& shift) const {
  const ConstAxes positions = others_.positions;
  const Vectors<D> low = broadcast<D>(box.low - shift);
  const Vectors<D> high = broadcast<D>(box.high - shift);
  const Floats radius2 = broadcast(radius2_ * kRoughMargin);
  const Floats close2 = broadcast(close2_ * kRoughMargin);
  const bool lists_close = close2_ > 0;
  const bool passes_halfway = radius2_ > packet_.world.torus.one_image2;
  std::array<std::uint32_t, kMaxCandidates> slots, close_slots;
  std::size_t kept = 0, kept_close = 0;
  for (const std::uint32_t first :
       std::span(strips.firsts.data(), std::exchange(strips.count, 0))) {
    Vectors<D> gap = load<D>(positions, first);
    for (int k = 0; k < D; ++k) gap[k] = gap[k] - Min(Max(gap[k], low[k]), high[k]);
    Floats gap2 = rough_square(gap);
    if (HWY_UNLIKELY(passes_halfway))
      gap2 = select(within_half(gap), gap2, broadcast(kFarAway * kFarAway));
    const Words firsts = broadcast_word(first);
    kept += write_slots(firsts, closer(gap2, radius2), &slots[kept]);
    if (lists_close)
      kept_close += write_slots(firsts, closer(gap2, close2), &close_slots[kept_close]);
  }
  if (HWY_UNLIKELY(strips.end > others_.size)) {  // The last strip has read the arrays' padding.
    while (kept > 0 && slots[kept - 1] >= others_.size) --kept;
    while (kept_close > 0 && close_slots[kept_close - 1] >= others_.size) --kept_close;
  }
  if (kept == 0) return true;
  Candidates<D> candidates(packet_, lanes, others_, shift);
  candidates.set_slots(packet_, {slots.data(), kept});
  candidates.close_slots = {close_slots.data(), kept_close};
  return reader_(candidates);
}

template class BroadPhase<2>;
template class BroadPhase<3>;

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
