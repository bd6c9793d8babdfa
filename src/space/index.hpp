#pragma once

#include <vector>

#include "scene/model.hpp"
#include "space/crowding.hpp"
#include "space/grid.hpp"
#include "space/node_columns.hpp"
#include "space/proximity_tree.hpp"

namespace volery {

/// Describes the searches that a flock's index must serve. It affects their cost and the sort
/// order, but never which boids they find.
struct SearchPlan {
  Bounds world;
  IndexKind kind = IndexKind::kAuto;
  float radius = 0;      ///< The radius of a typical search.
  bool nearest = false;  ///< Whether searches are for the k nearest boids.

  /// The number of boids that chase this flock, and the largest of their chase radii.
  double hunters = 0, hunting_radius = 0;
};

/// Chooses the kind and cell layout of a flock's index, without building its arrays. The CPU and
/// the GPU share this choice, so that they sort alike.
IndexView choose_index(const SearchPlan& plan, std::uint32_t boids, const Box3f& bounds,
                       PairCounter count_pairs);

/// A flock's spatial index. It sorts the boids, so that `for_each_run` can list those near a box.
class Index {
 public:
  /// Puts the flock in an order that depends on its state and the plan alone.
  void sort(Flock& flock, const SearchPlan& plan, const Scans& scans, const Runner& runner);

  /// Prepares the sorted flock for searches for any boid within `radius`.
  void prepare_proximity(const Flock& flock, float radius, const Runner& runner) {
    if (radius > view_.short_radius && view_.proximity.size != flock.size())
      view_.proximity = proximity_.build(flock, view_.bounds, runner);
  }

  /// The view is valid until the next sort.
  const IndexView& view() const { return view_; }

  /// The boxes of the tree's nodes, the root first.
  std::vector<Box3f> node_boxes() const;

 private:
  Box3f compute_bounds(const Flock& flock, const Scans& scans, const Runner& runner);

  int dimensions_ = 2;
  IndexView view_;
  std::vector<Box3f> part_bounds_;
  Crowding crowding_;
  Grid grid_;
  Orthtree<2> quadtree_;
  Orthtree<3> octree_;
  NodeColumns<3> nodes_;
  ProximityTree proximity_;
};

}  // namespace volery
