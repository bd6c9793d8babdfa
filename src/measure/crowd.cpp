#include "measure/crowd.hpp"

#include <limits>

namespace volery {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Lowers `best2` to the distance from a point to the nearest other one in a node.
void search(const Crowd& crowd, const Crowd::Node& node, std::uint32_t self, double& best2) {
  const Vec3f point = crowd.point(self);
  if (Crowd::is_leaf(node)) {
    const Range run = Crowd::distinct(node);
    for (std::uint32_t i = run.begin; i < run.end; ++i)
      if (i != self) best2 = std::min(best2, crowd.distance2(point, crowd.point(i)));
    return;
  }
  // The closest child goes first, and usually rules out the others.
  const auto children = crowd.nodes().subspan(node.children.begin, node.children.size());
  std::array<double, 8> gaps{};
  std::size_t closest = 0;
  for (std::size_t i = 0; i < children.size(); ++i) {
    gaps[i] = crowd.least2({point, point}, Crowd::box(children[i]));
    if (gaps[i] < gaps[closest]) closest = i;
  }
  if (gaps[closest] < best2) search(crowd, children[closest], self, best2);
  for (std::size_t i = 0; i < children.size(); ++i)
    if (i != closest && gaps[i] < best2) search(crowd, children[i], self, best2);
}

}  // namespace

Crowd::Crowd(const Sample& sample, const Runner& runner) {
  for (int k = 0; k < 3; ++k) turn_[k] = sample.bounds.wraps(k) ? sample.bounds.size(k) : kInfinity;

  const std::size_t count = sample.positions.size();
  std::vector<float> columns(3 * count);
  for (std::size_t i = 0; i < count; ++i)
    for (int k = 0; k < 3; ++k) columns[k * count + i] = sample.positions[i][k];
  const float* x = columns.data();
  tree_.build({{x, x + count, x + 2 * count}, 1, nullptr, static_cast<std::uint32_t>(count)},
              runner);
  points_.reserve(count);
  for (const std::uint32_t i : tree_.order()) points_.push_back(sample.positions[i]);
}

double mean_nearest(const Crowd& crowd, const Runner& runner) {
  const auto total = sum_over<double>(crowd.size(), runner, [&](double& sum, std::size_t i) {
    const auto self = static_cast<std::uint32_t>(i);
    // The next point along the curve is close by, and is at the same place if this is a pile.
    double best2 = crowd.distance2(crowd.point(self), crowd.point((self + 1) % crowd.size()));
    search(crowd, crowd.nodes()[0], self, best2);
    sum += std::sqrt(best2);
  });
  return total / crowd.size();
}

}  // namespace volery
