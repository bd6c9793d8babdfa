#pragma once

#include <vector>

#include "scene/model.hpp"
#include "space/grid.hpp"
#include "space/node_columns.hpp"

namespace volery {

/// How a flock is going to be searched. This shapes the cost and the order, never the answers.
struct SearchPlan {
  Bounds world;
  IndexKind kind = IndexKind::kAuto;
  float radius = 0;      ///< Of the usual search.
  bool nearest = false;  ///< Searches are for the nearest few, so they shrink where it is crowded.
};

/// Says who may be near a box. The kinds differ only in how they sort and list one flock.
class Index {
 public:
  /// Puts the flock in an order that depends on its state and the plan alone.
  void sort(Flock& flock, const SearchPlan& plan, const Scans& scans, const Runner& runner);

  /// Lists, in ascending order, runs of slots that hold all boids within `radius` of the box.
  void list(const Box3f& box, float radius, RunReader reader) const;

  const Box3f& bounds() const { return bounds_; }

  /// About the distance between neighbors, were the boids spread evenly.
  float spacing() const { return spacing_; }

  /// About how many slots past a boid's own its search reaches, within its layer.
  std::uint32_t slots_ahead() const { return slots_ahead_; }

  /// What `auto` came to.
  IndexKind kind() const { return kind_; }

  const Grid& grid() const { return grid_; }
  const Cells& cells() const { return grid_.cells(); }
  const NodeColumns<3>& nodes() const { return nodes_; }

  /// The boxes of the tree's nodes, the root first.
  std::vector<Box3f> node_boxes() const;

 private:
  void measure(const Flock& flock, const Scans& scans, const Runner& runner);

  int dimensions_ = 2;
  IndexKind kind_ = IndexKind::kBrute;
  Box3f bounds_;
  float spacing_ = 0;
  std::uint32_t slots_ahead_ = 0;
  std::vector<Box3f> part_bounds_;
  Grid grid_;
  Orthtree<2> quadtree_;
  Orthtree<3> octree_;
  NodeColumns<3> nodes_;
};

}  // namespace volery
