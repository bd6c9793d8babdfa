// The measures that need a neighbor search: the nearest-neighbor distance and the group count.
#pragma once

#include <utility>

#include "measure/sample.hpp"
#include "space/orthtree.hpp"

namespace volery {

/// An octree over a sample's positions. Distances are squared, and use the nearest periodic image
/// on a wrapped axis. The distance bounds for boxes hold after rounding, so pruning changes no
/// result.
class PointTree {
 public:
  using Node = Orthtree<3>::Node;

  PointTree(const Sample& sample, const Runner& runner);

  std::uint32_t size() const { return static_cast<std::uint32_t>(points_.size()); }
  const Vec3f& point(std::uint32_t i) const { return points_[i]; }
  /// The index in the sample of each point.
  std::span<const std::uint32_t> order() const { return octree_.order(); }
  std::span<const Node> nodes() const { return octree_.nodes(); }
  std::span<const Node> children(const Node& node) const {
    return nodes().subspan(node.children.begin, node.children.size());
  }

  static bool is_leaf(const Node& node) { return node.children.size() == 0; }
  static Box3f box(const Node& node) { return {node.low, node.high}; }

  /// Returns the points of a leaf that must be tested: only the first, if they all coincide.
  static Range distinct(const Node& leaf) {
    return leaf.low == leaf.high ? Range{leaf.run.begin, leaf.run.begin + 1} : leaf.run;
  }

  double distance2(const Vec3f& a, const Vec3f& b) const {
    double sum = 0;
    for (int k = 0; k < 3; ++k) {
      const double direct = std::abs(double{a[k]} - b[k]);
      sum += square(std::min(direct, period_[k] - direct));
    }
    return sum;
  }

  /// Returns a lower bound on the squared distance between points of two boxes.
  double min_distance2(const Box3f& a, const Box3f& b) const {
    double sum = 0;
    for (int k = 0; k < 3; ++k) {
      const auto [gap, span] = apart(a, b, k);
      sum += square(std::max(std::min(gap, period_[k] - span), 0.0));
    }
    return sum;
  }

  /// Returns an upper bound on the squared distance between points of two boxes.
  double max_distance2(const Box3f& a, const Box3f& b) const {
    double sum = 0;
    for (int k = 0; k < 3; ++k) {
      const auto [gap, span] = apart(a, b, k);
      sum += square(std::min(span, period_[k] - gap));
    }
    return sum;
  }

 private:
  static double square(double x) { return x * x; }

  /// Returns the minimum and maximum distance along an axis, ignoring wrapping. The minimum is
  /// negative if the boxes overlap.
  static std::pair<double, double> apart(const Box3f& a, const Box3f& b, int k) {
    return {std::max(double{a.low[k]} - b.high[k], double{b.low[k]} - a.high[k]),
            std::max(double{a.high[k]} - b.low[k], double{b.high[k]} - a.low[k])};
  }

  Vec3d period_;  ///< The size of a wrapped axis, or infinity.
  Orthtree<3> octree_;
  std::vector<Vec3f> points_;
};

/// Returns the mean distance to the nearest neighbor. The tree must have at least two points.
double mean_nearest(const PointTree& tree, const Runner& runner);

std::size_t count_groups(const PointTree& tree, double link, const Runner& runner);

/// Returns the ascending indices in the sample of the largest group, or among equals of the one
/// with the first animal.
std::vector<std::uint32_t> largest_group(const PointTree& tree, double link, const Runner& runner);

}  // namespace volery
