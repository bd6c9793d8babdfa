// Computes the grid cell of a boid, for both the CPU and the GPU.
#if defined(VOLERY_CELL_NUMBER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_CELL_NUMBER_INL
#undef VOLERY_CELL_NUMBER_INL
#else
#define VOLERY_CELL_NUMBER_INL
#endif

#include "base/vectors-inl.hpp"
#include "space/cells.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// The SIMD version of `Axis::coordinate`. The result is relative to the axis's first cell, and is
/// masked if the axis is folded.
VOLERY_INLINE Words cell_along(const Cells::Axis& axis, Floats x) {
  const Floats limit = broadcast(Cells::kFarthestCell);
  const Floats scaled =
      Min(Max((x - broadcast(axis.origin)) * broadcast(axis.per_length), Neg(limit)), limit);
  return And(BitCast(kWords, ConvertTo(kInts, Floor(scaled))) - broadcast_word(axis.first),
             broadcast_word(axis.mask));
}

/// Returns the linear index of cell `forward` on `line`. Odd lines run backward, so that
/// consecutive indices are adjacent cells.
VOLERY_INLINE Words snake(Words line, const Cells::Axis& axis, Words forward) {
  const Words backward = broadcast_word(axis.count - 1) - forward;
  const Words one = broadcast_word(1);
  return line * broadcast_word(axis.count) + select(equal(And(line, one), one), backward, forward);
}

VOLERY_INLINE Words cell_number(const Cells& cells, const ConstAxes& positions, const Slot& first) {
  const auto& [x, y, z] = cells.axes;
  const Words layer = positions[2] ? cell_along(z, load(positions[2], first)) : broadcast_word(0);
  const Words row = snake(layer, y, cell_along(y, load(positions[1], first)));
  return snake(row, x, cell_along(x, load(positions[0], first)));
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
