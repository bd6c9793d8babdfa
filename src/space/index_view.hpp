#pragma once

#include <bit>

#include "base/function_ref.hpp"
#include "scene/bounds.hpp"
#include "space/cells.hpp"

namespace volery {

/// A tree's node: its slots, and its children's indices, which are empty for a leaf.
struct NodeLinks {
  Range run, children;
};

/// A `ProximityTree`, as plain data. Its leaves are level 0, and node `i` of a higher level holds
/// the boxes of the `kFanOut` children from `i * kFanOut` on. Unused entries lie far away.
struct ProximityView {
  static constexpr int kFanOutBits = 4;
  static constexpr std::uint32_t kFanOut = 1U << kFanOutBits;
  using Coordinates = std::array<std::array<float, kFanOut>, 3>;

  struct Leaf {
    Coordinates positions;
    std::array<std::uint32_t, kFanOut> slots;
  };
  struct Node {
    Coordinates low, high;
  };

  const Leaf* leaves = nullptr;
  const Node* nodes = nullptr;  ///< Level by level, from the root down to level 1.
  std::uint32_t size = 0;       ///< The number of boids.

  int root_level() const {
    return (static_cast<int>(std::bit_width((size - 1) | 1U)) - 1) / kFanOutBits;
  }
  std::uint32_t count_at(int level) const {
    return ((size - 1) >> kFanOutBits >> kFanOutBits * level) + 1;
  }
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

  /// Up to this radius, the index itself is the quicker way to tell whether any boid is in range.
  float short_radius = 0;
  /// Empty unless a trigger's `near` or `far` names the flock, with a longer radius.
  ProximityView proximity;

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
