#include "measure/point_tree.hpp"

namespace volery {
namespace {

/// Finds each point's nearest neighbor, a leaf at a time, so that a leaf's points share one
/// traversal.
class NearestSearch {
 public:
  explicit NearestSearch(const PointTree& tree) : tree_(tree), best2_(tree.size()) {}

  double distance(std::size_t point) const { return std::sqrt(best2_[point]); }

  void solve(const PointTree::Node& leaf) {
    const Range run = leaf.run;
    if (run.size() > PointTree::distinct(leaf).size()) return;  // coincident points stay at 0
    // The next point along the curve is close by, even if the leaf has no other.
    for (std::uint32_t i = run.begin; i < run.end; ++i)
      best2_[i] = between(i, i + 1 < tree_.size() ? i + 1 : i - 1);
    for (std::uint32_t i = run.begin; i < run.end; ++i) {
      double best2 = best2_[i];
      for (std::uint32_t j = run.begin; j < i; ++j) {
        const double distance2 = between(i, j);
        best2 = std::min(best2, distance2);
        best2_[j] = std::min(best2_[j], distance2);
      }
      best2_[i] = best2;
    }
    walk(tree_.nodes()[0], leaf, *std::max_element(&best2_[run.begin], &best2_[run.end - 1] + 1));
  }

 private:
  double between(std::uint32_t a, std::uint32_t b) const {
    return tree_.distance2(tree_.point(a), tree_.point(b));
  }

  double gap2(std::uint32_t point, const PointTree::Node& node) const {
    return tree_.min_distance2({tree_.point(point), tree_.point(point)}, PointTree::box(node));
  }

  /// Visits the nodes within the squared distance `reach2` of a leaf. A small node may be dense, so
  /// each of the leaf's points searches it separately.
  void walk(const PointTree::Node& node, const PointTree::Node& leaf, double reach2) {
    if (&node == &leaf || tree_.min_distance2(PointTree::box(leaf), PointTree::box(node)) >= reach2)
      return;
    const bool holds_leaf = node.run.begin <= leaf.run.begin && leaf.run.begin < node.run.end;
    const double width = largest(PointTree::box(node).size());
    if (holds_leaf || (!PointTree::is_leaf(node) && width * width > 4 * reach2)) {
      for (const PointTree::Node& child : tree_.children(node)) walk(child, leaf, reach2);
      return;
    }
    for (std::uint32_t i = leaf.run.begin; i < leaf.run.end; ++i)
      if (gap2(i, node) < best2_[i]) search(node, i);
  }

  /// Lowers the point's best distance by searching a node that doesn't contain the point.
  void search(const PointTree::Node& node, std::uint32_t point) {
    if (PointTree::is_leaf(node)) {
      const Range run = PointTree::distinct(node);
      double best2 = best2_[point];
      for (std::uint32_t i = run.begin; i < run.end; ++i)
        best2 = std::min(best2, between(point, i));
      best2_[point] = best2;
      return;
    }
    // The closest child goes first, and usually rules out the others.
    const std::span<const PointTree::Node> children = tree_.children(node);
    std::array<double, 8> gaps{};
    std::size_t closest = 0;
    for (std::size_t i = 0; i < children.size(); ++i) {
      gaps[i] = gap2(point, children[i]);
      if (gaps[i] < gaps[closest]) closest = i;
    }
    if (gaps[closest] < best2_[point]) search(children[closest], point);
    for (std::size_t i = 0; i < children.size(); ++i)
      if (i != closest && gaps[i] < best2_[point]) search(children[i], point);
  }

  const PointTree& tree_;
  std::vector<double> best2_;  ///< By point.
};

}  // namespace

double mean_nearest(const PointTree& tree, const Runner& runner) {
  NearestSearch search(tree);
  runner.for_ranges(static_cast<std::uint32_t>(tree.nodes().size()), 128, [&](Range nodes) {
    for (const PointTree::Node& node : tree.nodes().subspan(nodes.begin, nodes.size()))
      if (PointTree::is_leaf(node)) search.solve(node);
  });
  const auto add = [&](double& sum, std::size_t point) { sum += search.distance(point); };
  return sum_over<double>(tree.size(), runner, add) / tree.size();
}

}  // namespace volery
