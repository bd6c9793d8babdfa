#pragma once

#include <vector>

#include "space/scan.hpp"

namespace volery {

/// Takes a run of slots, and returns whether it wants more.
using RunReader = FunctionRef<bool(Range)>;

/// Sorts a flock by cell, and by id within a cell. With a single cell it is brute force.
class Grid {
 public:
  void sort(Flock& flock, const Cells& cells, const Scans& scans, const Runner& runner);

  /// Lists, in ascending order, runs of slots that hold all boids in the box.
  void list(const Box3f& box, RunReader reader) const;

  const Cells& cells() const { return cells_; }

  /// Each cell's first slot, and then the flock's size.
  const std::uint32_t* starts() const { return starts_.data(); }

  /// The slots of the layer that holds a z.
  Range layer_at(float z) const {
    const std::size_t cells = cells_.axes[0].count * cells_.axes[1].count;
    const std::size_t layer = cells_.axes[2].span(z, z).begin & cells_.axes[2].mask;
    return {starts_[layer * cells], starts_[(layer + 1) * cells]};
  }

 private:
  template <class Visit>
  std::uint32_t scan_band(std::uint32_t boids, Range band, const Visit& visit) const;
  void sort_band(Flock& flock, Range band);
  void order_by_id(const Flock& flock, Range slots);

  Cells cells_;
  AlignedVector<std::uint32_t> starts_;
  AlignedVector<std::uint32_t> keys_;   ///< The cell of each old slot.
  AlignedVector<std::uint32_t> order_;  ///< The old slot of each new one.
  std::vector<Range> tiles_;            ///< The cells that each tile of old slots spans.
  std::vector<std::uint32_t> cuts_;     ///< Where the tasks' bands of cells meet.
};

}  // namespace volery
