#include "measure/cloud.hpp"

#include <numeric>

#include "measure/measures.hpp"
#include "measure/point_tree.hpp"
#include "volery/tree.hpp"

namespace volery {
namespace {

/// Merges two lists that are sorted by distance into one as long, in which no animal stands twice.
std::vector<Tree::Neighbor> nearest_of_both(const std::vector<Tree::Neighbor>& a,
                                            const std::vector<Tree::Neighbor>& b) {
  std::vector<Tree::Neighbor> all(a.size() + b.size()), nearest;
  std::merge(a.begin(), a.end(), b.begin(), b.end(), all.begin(),
             [](const auto& x, const auto& y) { return x.distance < y.distance; });
  for (const Tree::Neighbor& next : all)
    if (nearest.size() < a.size() &&
        std::none_of(nearest.begin(), nearest.end(),
                     [&](const auto& known) { return known.index == next.index; }))
      nearest.push_back(next);
  return nearest;
}

}  // namespace

std::vector<std::uint32_t> members_of(const Sample& sample, std::optional<double> link,
                                      const Runner& runner) {
  check_link(link);
  if (link && !sample.positions.empty())
    return largest_group(PointTree(sample, runner), *link, runner);
  std::vector<std::uint32_t> all(sample.positions.size());
  std::iota(all.begin(), all.end(), 0U);
  return all;
}

Cloud::Cloud(const Sample& sample, std::span<const std::uint32_t> members, const Runner& runner)
    : bounds_(sample.bounds) {
  Sample group{sample.bounds, {}, {}};
  for (const std::uint32_t i : members) group.positions.push_back(sample.positions[i]);
  const Vec3d center = center_of(group, members.size(), runner);
  Vec3d sum;
  for (const Vec3f position : group.positions)
    sum += points_.emplace_back(sample.bounds.nearest_image(Vec3d(position) - center));
  // A circular mean is only near the centroid.
  for (Vec3d& point : points_) point -= sum / static_cast<double>(points_.size());
}

std::vector<std::uint32_t> Cloud::neighbors(std::size_t count, const Runner& runner) const {
  std::vector<float> coordinates;
  for (const Vec3d& point : points_)
    for (const double x : point.at) coordinates.push_back(static_cast<float>(x));
  const Tree tree(coordinates, 3);
  Box3d box;
  for (const Vec3d& point : points_) box.add(point);
  std::vector<std::uint32_t> all(points_.size() * count);
  runner.for_ranges(static_cast<std::uint32_t>(points_.size()), 1024, [&](Range part) {
    std::vector<Tree::Neighbor> found, more;
    for (std::size_t i = part.begin; i < part.end; ++i) {
      tree.nearest(std::span(coordinates).subspan(3 * i, 3), count + 1, found);
      // A group that fills a wrapped box has neighbors across its edges.
      bounds_.for_each_shift([&](Vec3d shift) {
        const double reach = found.back().distance;
        if (shift == Vec3d{} || box.distance2(points_[i] + shift) >= reach * reach) return;
        tree.nearest(Vec3f(points_[i] + shift).at, count + 1, more);
        found = nearest_of_both(found, more);
      });
      std::erase_if(found, [&](const Tree::Neighbor& neighbor) { return neighbor.index == i; });
      for (std::size_t rank = 0; rank < count; ++rank) all[i * count + rank] = found[rank].index;
    }
  });
  return all;
}

}  // namespace volery
