#pragma once

#include <vector>

#include "space/scan.hpp"

namespace volery {

/// Sorts a flock by cell, and by id within a cell. With a single cell it is brute force.
class Grid {
 public:
  void sort(Flock& flock, const Cells& cells, const Scans& scans, const Runner& runner);

  /// Returns each cell's first slot, followed by the flock's size.
  const std::uint32_t* starts() const { return starts_.data(); }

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
  std::vector<std::uint32_t> cuts_;     ///< The boundaries between the tasks' ranges of cells.
};

}  // namespace volery
