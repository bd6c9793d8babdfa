// The broad phase: traverses a grid or tree to find the slots near a box.
#if defined(VOLERY_RUNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_RUNS_INL
#undef VOLERY_RUNS_INL
#else
#define VOLERY_RUNS_INL
#endif

#include <bit>

#include "base/vectors-inl.hpp"
#include "space/index_view.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Returns the per-axis distances from the box `low` to `high` to consecutive nodes' bounds, one
/// node per lane, starting at `first`.
template <int D>
VOLERY_INLINE Vectors<D> gaps_to_nodes(const IndexView& index, std::uint32_t first,
                                       const Vectors<D>& low, const Vectors<D>& high) {
  const Vectors<D> above = load<D>(index.node_low, first) - high;
  Vectors<D> gap = low - load<D>(index.node_high, first);
  for (int k = 0; k < D; ++k) gap[k] = Max(Max(gap[k], above[k]), zero());
  return gap;
}

/// Visits the leaves and small nodes within a radius of a box, depth first. A node's children are
/// tested together with SIMD.
template <int D, class Visit>
class TreeWalk {
 public:
  VOLERY_INLINE TreeWalk(const IndexView& index, const Box3f& box, float radius, const Visit& visit,
                         std::uint32_t unopened)
      : low_(broadcast<D>(box.low)),
        high_(broadcast<D>(box.high)),
        radius2_(broadcast(radius * radius * kRoughMargin)),
        index_(index),
        visit_(visit),
        unopened_(unopened) {}

  bool open(Range siblings) const {
    std::uint32_t reached = 0;
    for (std::uint32_t i = 0; i < 1U << D; i += kLanes) {
      const Vectors<D> gap = gaps_to_nodes(index_, siblings.begin + i, low_, high_);
      reached |= bits_of(rough_square(gap) <= radius2_) << i;
    }
    for (reached &= (1U << siblings.size()) - 1; reached != 0; reached &= reached - 1) {
      const auto& [run, children] = index_.nodes[siblings.begin + std::countr_zero(reached)];
      if (!(children.size() == 0 || run.size() <= unopened_ ? visit_(run) : open(children)))
        return false;
    }
    return true;
  }

 private:
  Vectors<D> low_, high_;
  Floats radius2_;
  const IndexView& index_;
  const Visit& visit_;
  std::uint32_t unopened_;  ///< A node of up to this many boids is visited as one run.
};

/// Visits, in ascending order, the rows of a grid that isn't folded.
template <int D, class Visit>
VOLERY_INLINE bool for_each_row(const IndexView& index, const Box3f& box, float radius,
                                const Visit& visit) {
  const auto& [along_x, along_y, along_z] = index.cells.axes;
  const Range x = along_x.span(box.low[0] - radius, box.high[0] + radius);
  const Range y = along_y.span(box.low[1] - radius, box.high[1] + radius);
  const Range z = D == 2 ? Range{0, 1} : along_z.span(box.low[2] - radius, box.high[2] + radius);
  const std::size_t length = along_x.count;
  // In a sparse flock, a wide search would spend longer on rows than on boids, so visit them all as
  // one run.
  if (const std::size_t rows = std::size_t{y.size()} * z.size(); HWY_UNLIKELY(rows > 32)) {
    const Range lines = D == 2 ? y : Range{z.begin * along_y.count, z.end * along_y.count};
    const Range all{index.cell_starts[lines.begin * length], index.cell_starts[lines.end * length]};
    if (all.size() < 8 * rows) return visit(all);
  }
  const std::array<Range, 2> cells{along_x.facing(0, x), along_x.facing(1, x)};
  for (std::uint32_t layer = z.begin; layer < z.end; ++layer) {
    const Range rows = along_y.on_line(layer, y);
    const std::uint32_t* starts = index.cell_starts + rows.begin * length;
    for (std::uint32_t row = rows.begin; row < rows.end; ++row, starts += length)
      if (!visit(Range{starts[cells[row % 2].begin], starts[cells[row % 2].end]})) return false;
  }
  return true;
}

/// Calls `visit(run)`, in ascending order, for runs of slots that hold all boids within `radius` of
/// the box. Stops and returns false if `visit` does. The flock must not be empty. A tree's nodes
/// of up to `unopened` boids count as leaves.
template <int D, class Visit>
VOLERY_INLINE bool for_each_run(const IndexView& index, const Box3f& box, float radius,
                                const Visit& visit, std::uint32_t unopened = 0) {
  if (index.kind == IndexKind::kTree)
    return TreeWalk<D, Visit>(index, box, radius, visit, unopened).open({0, 1});
  if (HWY_UNLIKELY(index.cells.folded()))
    return list_grid_runs(index, box.grown(radius), [&](Range run) HWY_ATTR { return visit(run); });
  return for_each_row<D>(index, box, radius, visit);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
