#include "space/scan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "space/scan.cpp"
#include <hwy/foreach_target.h>
// The header above must come first.
#include "space/cell_number-inl.hpp"
#include "space/runs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

Box3f bounds(const Flock& flock, Range part) {
  Box3f box{Vec3f{}, Vec3f{}};
  for (int k = 0; k < flock.dimensions(); ++k) {
    const float* x = flock.array(kPosition, k);
    Floats low = broadcast(x[part.begin]);
    Floats high = low;
    for (std::uint32_t i = part.begin; i < part.end; i += kLanes) {
      const Floats value = select(first_lanes(part.end - i), load(x + i), low);
      low = Min(low, value);
      high = Max(high, value);
    }
    box.low[k] = reduce_min(low);
    box.high[k] = reduce_max(high);
  }
  return box;
}

Range number_cells(const Flock& flock, Range part, const Cells& cells, std::uint32_t* keys) {
  const Cells copy = cells;  // a local copy, so that the stores below can't alias it
  const ConstAxes at = flock.axes(kPosition);
  Ints low = Set(kInts, INT32_MAX);
  Ints high = Zero(kInts);
  for (std::uint32_t i = part.begin; i < part.end; i += kLanes) {
    const auto used = RebindMask(kInts, first_lanes(part.end - i));
    const Ints key = BitCast(kInts, cell_number(copy, at, i));
    StoreU(BitCast(kWords, key), kWords, keys + i);
    low = IfThenElse(used, Min(low, key), low);
    high = IfThenElse(used, Max(high, key), high);
  }
  return {static_cast<std::uint32_t>(GetLane(MinOfLanes(kInts, low))),
          static_cast<std::uint32_t>(GetLane(MaxOfLanes(kInts, high))) + 1};
}

void list_runs(const IndexView& index, int dimensions, const Box3f& box, float radius,
               RunReader reader) {
  if (dimensions == 2) for_each_run<2>(index, box, radius, reader);
  if (dimensions == 3) for_each_run<3>(index, box, radius, reader);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace volery {

inline Scans scans_of(CompiledFor<HWY_TARGET> /*target*/) {
  return {HWY_NAMESPACE::bounds, HWY_NAMESPACE::number_cells, HWY_NAMESPACE::list_runs};
}

#if HWY_ONCE
Scans scans_for(SimdTarget target) {
  return for_target<HWY_TARGETS>(target, [](auto compiled) { return scans_of(compiled); });
}
#endif

}  // namespace volery
