#include "space/index.hpp"

namespace volery {
namespace {

constexpr std::uint32_t kFewBoids = 32;  // not worth an index

template <int D>
void sort_by_tree(Orthtree<D>& tree, NodeColumns<3>& columns, Flock& flock, const Runner& runner) {
  typename Orthtree<D>::Points points{{}, 1, flock.ids(), flock.size()};
  for (int k = 0; k < D; ++k) points.axes[k] = flock[kPosition + k];
  tree.build(points, runner);
  columns.copy(tree, 3 * kMostLanes, runner);
  runner.for_ranges(flock.size(), 4096,
                    [&](Range part) { flock.gather(tree.order().data(), part); });
  flock.swap_all();
}

template <class Node>
bool list_nodes(const Node* nodes, Range siblings, const Box3f& box, float radius2,
                RunReader reader) {
  return std::all_of(nodes + siblings.begin, nodes + siblings.end, [&](const Node& node) {
    if (node.distance2(box.low.at.data(), box.high.at.data()) > radius2) return true;
    return node.children.size() == 0 ? reader(node.run)
                                     : list_nodes(nodes, node.children, box, radius2, reader);
  });
}

template <int D>
std::vector<Box3f> boxes_of(const Orthtree<D>& tree) {
  std::vector<Box3f> boxes;
  for (const auto& node : tree.nodes()) {
    Box3f& box = boxes.emplace_back(Box3f{Vec3f{}, Vec3f{}});
    std::copy(node.low.begin(), node.low.end(), box.low.at.begin());
    std::copy(node.high.begin(), node.high.end(), box.high.at.begin());
  }
  return boxes;
}

}  // namespace

void Index::measure(const Flock& flock, const Scans& scans, const Runner& runner) {
  dimensions_ = flock.keeps(kPosition + 2) ? 3 : 2;
  part_bounds_.resize(runner.tasks(flock.size(), 32768));
  runner.for_each(part_bounds_.size(), [&](std::size_t i) {
    part_bounds_[i] = scans.bounds(flock, part_of({0, flock.size()}, i, part_bounds_.size()));
  });
  bounds_ = {};
  for (const Box3f& part : part_bounds_) bounds_.add(part);
  spacing_ = static_cast<float>(mean_spacing(bounds_, flock.size()));
}

void Index::sort(Flock& flock, const SearchPlan& plan, const Scans& scans, const Runner& runner) {
  if (flock.size() == 0) {
    bounds_ = {};  // which no search overlaps
    kind_ = IndexKind::kBrute;
    return;
  }
  measure(flock, scans, runner);
  const float radius = plan.nearest ? std::min(plan.radius, 2 * spacing_) : plan.radius;
  const Cells cells = Cells::fit(bounds_, plan.world, flock.size(), radius);

  kind_ = plan.kind;
  if (kind_ == IndexKind::kAuto) {
    // Equal cells suit neither searches of changing size nor flocks far apart.
    const IndexKind best = plan.nearest || cells.folded() ? IndexKind::kTree : IndexKind::kGrid;
    kind_ = flock.size() <= kFewBoids ? IndexKind::kBrute : best;
  }
  const std::uint32_t row = flock.size() / (cells.axes[1].count * cells.axes[2].count);
  slots_ahead_ = 128 + (kind_ == IndexKind::kGrid ? 2 * row : 0);
  if (kind_ != IndexKind::kTree) {
    grid_.sort(flock, kind_ == IndexKind::kGrid ? cells : Cells{}, scans, runner);
  } else if (dimensions_ == 2) {
    sort_by_tree(quadtree_, nodes_, flock, runner);
  } else {
    sort_by_tree(octree_, nodes_, flock, runner);
  }
}

void Index::list(const Box3f& box, float radius, RunReader reader) const {
  if (kind_ != IndexKind::kTree) {
    grid_.list(box.grown(radius), reader);
  } else if (dimensions_ == 2) {
    list_nodes(quadtree_.nodes().data(), {0, 1}, box, radius * radius, reader);
  } else {
    list_nodes(octree_.nodes().data(), {0, 1}, box, radius * radius, reader);
  }
}

std::vector<Box3f> Index::node_boxes() const {
  return dimensions_ == 2 ? boxes_of(quadtree_) : boxes_of(octree_);
}

}  // namespace volery
