#pragma once

#include <vector>

#include "space/flock.hpp"
#include "space/index_view.hpp"

namespace volery {

/// A packed R-tree over a copy of a flock's positions, in the order of a Morton curve. It tells
/// whether any boid is within a radius, at a cost that barely depends on that radius. A grid can't:
/// it would have to visit every row in range to find that all are empty.
class ProximityTree {
 public:
  /// The flock must not be empty. The view is valid until the next call.
  ProximityView build(const Flock& flock, const Box3f& bounds, const Runner& runner);

 private:
  void fill_leaves(const Flock& flock, const Box3f& bounds, const Runner& runner);
  void fill_nodes(const ProximityView& shape, const Runner& runner);

  std::vector<std::uint32_t> keys_, starts_;
  AlignedVector<ProximityView::Leaf> leaves_;
  AlignedVector<ProximityView::Node> nodes_;
};

}  // namespace volery
