#include "space/index.hpp"

namespace volery {
namespace {

constexpr std::uint32_t kFewBoids = 32;  // up to this many, brute force is used

template <int D>
void sort_by_tree(Orthtree<D>& tree, NodeColumns<3>& columns, Flock& flock, const Runner& runner) {
  typename Orthtree<D>::Points points{{}, 1, flock.ids(), flock.size()};
  for (int k = 0; k < D; ++k) points.axes[k] = flock.array(kPosition, k);
  tree.build(points, runner);
  columns.copy(tree, IndexView::kLargestLeaf, runner);
  runner.for_ranges(flock.size(), 4096,
                    [&](Range part) { flock.gather(tree.order().data(), part); });
  flock.swap_all();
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

/// In a grid, a predator far from its prey tests every prey within its radius. Returns whether
/// those tests could cost more than stepping the prey, in which case a tree is better.
bool hunted_from_afar(const SearchPlan& plan, double prey, double spacing) {
  constexpr double kTestsPerStep = 256;
  double within_radius = 1;
  for (int k = 0; k < plan.world.dimensions; ++k) within_radius *= 2 * plan.hunting_radius;
  for (int k = 0; k < plan.world.dimensions; ++k) within_radius /= std::max(spacing, 1e-30);
  return plan.hunters * std::min(within_radius, prey) > kTestsPerStep * prey;
}

}  // namespace

IndexView choose_index(const SearchPlan& plan, std::uint32_t boids, const Box3f& bounds,
                       PairCounter count_pairs) {
  IndexView view;
  view.bounds = bounds;
  view.spacing = static_cast<float>(mean_spacing(bounds, boids));
  // A k-nearest search has a smaller radius in dense regions, and uniform cells can't adapt to
  // that.
  bool uneven = false;
  if (plan.nearest) {
    const std::optional<float> even =
        even_spacing(plan.world.dimensions, view.spacing, count_pairs);
    view.spacing = even.value_or(view.spacing);
    uneven = !even;
  }
  const float radius = plan.nearest ? std::min(plan.radius, 2 * view.spacing) : plan.radius;
  const Cells cells = Cells::fit(bounds, plan.world, boids, view.spacing, radius);
  view.short_radius = uneven ? 0 : std::min(3 * radius, 2.5F * view.spacing);

  view.kind = plan.kind;
  if (plan.kind == IndexKind::kAuto && boids <= kFewBoids) {
    view.kind = IndexKind::kBrute;
  } else if (plan.kind == IndexKind::kAuto) {
    uneven = uneven || cells.folded() || hunted_from_afar(plan, boids, view.spacing);
    view.kind = uneven ? IndexKind::kTree : IndexKind::kGrid;
  }
  const std::uint32_t row = boids / (cells.axes[1].count * cells.axes[2].count);
  view.slots_ahead = 128 + (view.kind == IndexKind::kGrid ? 2 * row : 0);
  if (view.kind == IndexKind::kGrid) view.cells = cells;
  return view;
}

Box3f Index::compute_bounds(const Flock& flock, const Scans& scans, const Runner& runner) {
  part_bounds_.resize(runner.tasks(flock.size(), 32768));
  runner.for_each(part_bounds_.size(), [&](std::size_t i) {
    part_bounds_[i] = scans.bounds(flock, part_of({0, flock.size()}, i, part_bounds_.size()));
  });
  Box3f bounds;
  for (const Box3f& part : part_bounds_) bounds.add(part);
  return bounds;
}

void Index::sort(Flock& flock, const SearchPlan& plan, const Scans& scans, const Runner& runner) {
  view_ = {};
  if (flock.size() == 0) return;
  dimensions_ = flock.dimensions();
  const Box3f bounds = compute_bounds(flock, scans, runner);
  if (plan.nearest) crowding_.take_sample(flock, bounds);
  view_ = choose_index(plan, flock.size(), bounds,
                       [&](float side) { return crowding_.count_pairs(side); });
  if (view_.kind != IndexKind::kTree) {
    grid_.sort(flock, view_.cells, scans, runner);
    view_.cell_starts = grid_.starts();
    return;
  }
  if (dimensions_ == 2) sort_by_tree(quadtree_, nodes_, flock, runner);
  if (dimensions_ == 3) sort_by_tree(octree_, nodes_, flock, runner);
  view_.nodes = nodes_.links.data();
  for (int k = 0; k < dimensions_; ++k) {
    view_.node_low[k] = nodes_.low[k].data();
    view_.node_high[k] = nodes_.high[k].data();
  }
}

std::vector<Box3f> Index::node_boxes() const {
  return dimensions_ == 2 ? boxes_of(quadtree_) : boxes_of(octree_);
}

}  // namespace volery
