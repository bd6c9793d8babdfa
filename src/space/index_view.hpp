#pragma once

#include "base/function_ref.hpp"
#include "scene/bounds.hpp"
#include "space/cells.hpp"

namespace volery {

/// A tree's node: its slots, and its children's indices, which are empty for a leaf.
struct NodeLinks {
  Range run, children;
};

/// A sorted flock's index, as plain data.
struct IndexView {
  /// Nodes of up to this many boids are leaves. A larger leaf holds boids that all lie at one
  /// point, in id order.
  static constexpr std::uint32_t kLargestLeaf = 48;

  IndexKind kind = IndexKind::kBrute;  ///< The kind in use, never `kAuto`.
  Box3f bounds;                        ///< Empty without boids.
  float spacing = 0;                   ///< The estimated distance between neighbors.
  /// The prefetch distance: roughly how many slots past a boid's own its search reads within the
  /// same grid layer.
  std::uint32_t slots_ahead = 0;

  // A grid. Brute force is a grid of one cell.
  Cells cells;
  /// Each cell's first slot, followed by the flock's size, which ends the last cell's range.
  const std::uint32_t* cell_starts = nullptr;

  // A tree, with the root first. The arrays are padded for vector loads.
  const NodeLinks* nodes = nullptr;
  ConstAxes node_low{}, node_high{};

  /// Returns the slots of the grid layer that contains the coordinate `z`.
  Range layer_at(float z) const {
    const std::size_t per_layer = cells.axes[0].count * cells.axes[1].count;
    const std::size_t layer = cells.axes[2].span(z, z).begin & cells.axes[2].mask;
    return {cell_starts[layer * per_layer], cell_starts[(layer + 1) * per_layer]};
  }
};

/// A callback that takes a range of slots, and returns false to stop the search.
using RunReader = FunctionRef<bool(Range)>;

/// Lists, in ascending order, ranges of slots that include all boids in the box. It handles folded
/// grids, but on an unfolded one `for_each_run` is faster.
bool list_grid_runs(const IndexView& index, const Box3f& box, RunReader reader);

}  // namespace volery
