#include "gait/spot_tree.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace volery {

struct SpotTree::Nearest {
  Vec3f point;
  Filter accept;
  float distance2 = std::numeric_limits<float>::infinity();
  std::optional<std::uint32_t> spot{};
};

SpotTree::SpotTree(std::vector<std::uint32_t> spots, std::span<const Vec3f> positions)
    : spots_(std::move(spots)), ranks_(spots_.size()) {
  if (spots_.empty()) return;
  std::vector<Vec3f> points;
  points.reserve(spots_.size());
  for (const std::uint32_t spot : spots_) points.push_back(positions[spot]);
  const float* x = points.front().at.data();
  Orthtree<3> octree;
  octree.build({{x, x + 1, x + 2}, 3, nullptr, static_cast<std::uint32_t>(points.size())}, {});
  nodes_.assign(octree.nodes().begin(), octree.nodes().end());
  for (const auto& node : nodes_) free_counts_.push_back(node.run.size());
  items_.reserve(points.size());
  for (const std::uint32_t i : octree.order()) {
    ranks_[i] = static_cast<std::uint32_t>(items_.size());
    items_.push_back({points[i], spots_[i]});
  }
}

std::optional<std::uint32_t> SpotTree::nearest_free(Vec3f point, Filter accept) const {
  Nearest best{point, accept};
  if (has_free()) search(0, best);
  return best.spot;
}

void SpotTree::search(std::uint32_t node, Nearest& best) const {
  const Range run = nodes_[node].run, children = nodes_[node].children;
  if (children.size() == 0) {
    for (const Item& item : std::span(items_).subspan(run.begin, run.size())) {
      const Vec3f offset = item.position - best.point;
      const float distance2 = dot(offset, offset);
      if (distance2 > best.distance2 || item.taken) continue;
      if ((!best.spot || distance2 < best.distance2 || item.spot < *best.spot) &&
          best.accept(item.spot))
        best = {best.point, best.accept, distance2, item.spot};
    }
    return;
  }
  // An insertion sort of the children that have free spots, by their squared distances.
  std::array<std::pair<float, std::uint32_t>, 8> sorted;
  std::size_t count = 0;
  for (std::uint32_t child = children.begin; child < children.end; ++child) {
    if (free_counts_[child] == 0) continue;
    const float distance2 = nodes_[child].distance2(best.point.at.data(), best.point.at.data());
    std::size_t i = count++;
    for (; i > 0 && sorted[i - 1].first > distance2; --i) sorted[i] = sorted[i - 1];
    sorted[i] = {distance2, child};
  }
  for (std::size_t i = 0; i < count && sorted[i].first <= best.distance2; ++i)
    search(sorted[i].second, best);
}

void SpotTree::set_taken(std::uint32_t spot, bool taken) {
  const auto found = std::lower_bound(spots_.begin(), spots_.end(), spot);
  if (found == spots_.end() || *found != spot) return;
  const std::uint32_t rank = ranks_[static_cast<std::size_t>(found - spots_.begin())];
  items_[rank].taken = taken;
  for (std::uint32_t node = 0;;) {
    taken ? --free_counts_[node] : ++free_counts_[node];
    if (nodes_[node].children.size() == 0) return;
    node = nodes_[node].children.begin;
    while (nodes_[node].run.end <= rank) ++node;
  }
}

}  // namespace volery
