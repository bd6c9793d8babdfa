// Counts connected components with a dual-tree traversal. Two nodes that are each connected need
// only one link between them, so a dense flock costs no more than a sparse one.
#include "base/disjoint_sets.hpp"
#include "measure/point_tree.hpp"

namespace volery {
namespace {

class Groups {
 public:
  Groups(const PointTree& tree, double link)
      : tree_(tree),
        nodes_(tree.nodes()),
        link2_(link * link),
        sets_(tree.size()),
        states_(nodes_.size(), State::kUnseen) {}

  /// Makes all links inside a node. Calls for nodes that share no points may run at once.
  void link_within(std::uint32_t node) {
    if (states_[node] != State::kUnseen) return;
    const Range children = nodes_[node].children;
    if (children.size() == 0) return link_within_leaf(node);
    for (std::uint32_t a = children.begin; a < children.end; ++a) {
      link_within(a);
      for (std::uint32_t b = children.begin; b < a; ++b) link_between(a, b);
    }
    bool whole = true;
    for (std::uint32_t a = children.begin; a < children.end; ++a)
      whole = whole && one_group(a, children.begin);
    states_[node] = whole ? State::kOneGroup : State::kSeveral;
  }

  std::size_t count() const { return sets_.count(); }
  std::uint32_t root(std::uint32_t point) { return sets_.root(point); }

 private:
  enum class State : std::uint8_t { kUnseen, kOneGroup, kSeveral };

  bool linked(std::uint32_t a, std::uint32_t b) const {
    return tree_.distance2(tree_.point(a), tree_.point(b)) < link2_;
  }

  bool each_one_group(std::uint32_t a, std::uint32_t b) const {
    return states_[a] == State::kOneGroup && states_[b] == State::kOneGroup;
  }

  bool one_group(std::uint32_t a, std::uint32_t b) {
    return each_one_group(a, b) &&
           sets_.root(nodes_[a].run.begin) == sets_.root(nodes_[b].run.begin);
  }

  void link_within_leaf(std::uint32_t leaf) {
    const Range run = nodes_[leaf].run;
    const Box3f box = PointTree::box(nodes_[leaf]);
    const bool all_linked = tree_.max_distance2(box, box) < link2_;
    for (std::uint32_t a = run.begin + 1; a < run.end; ++a)
      for (std::uint32_t b = all_linked ? a - 1 : run.begin; b < a; ++b)
        if (linked(a, b)) sets_.join(a, b);
    bool whole = true;
    for (std::uint32_t a = run.begin; a < run.end; ++a) whole = whole && sets_.root(a) == run.begin;
    states_[leaf] = whole ? State::kOneGroup : State::kSeveral;
  }

  void link_between(std::uint32_t a, std::uint32_t b) {
    const Box3f box_a = PointTree::box(nodes_[a]);
    const Box3f box_b = PointTree::box(nodes_[b]);
    if (tree_.min_distance2(box_a, box_b) >= link2_ || one_group(a, b)) return;
    if (each_one_group(a, b) && tree_.max_distance2(box_a, box_b) < link2_)
      return sets_.join(nodes_[a].run.begin, nodes_[b].run.begin);

    const bool leaf_a = PointTree::is_leaf(nodes_[a]);
    const bool leaf_b = PointTree::is_leaf(nodes_[b]);
    if (leaf_a && leaf_b) return link_leaves(a, b);
    if (leaf_a || (!leaf_b && largest(box_b.size()) > largest(box_a.size()))) std::swap(a, b);
    for (std::uint32_t child = nodes_[a].children.begin; child < nodes_[a].children.end; ++child)
      link_between(child, b);
  }

  void link_leaves(std::uint32_t a, std::uint32_t b) {
    const Range ours = PointTree::distinct(nodes_[a]);
    const Range theirs = PointTree::distinct(nodes_[b]);
    for (std::uint32_t i = ours.begin; i < ours.end; ++i) {
      const Vec3f point = tree_.point(i);
      if (tree_.min_distance2({point, point}, PointTree::box(nodes_[b])) >= link2_) continue;
      for (std::uint32_t j = theirs.begin; j < theirs.end; ++j) {
        if (!linked(i, j)) continue;
        sets_.join(i, j);
        if (each_one_group(a, b)) return;
      }
    }
  }

  const PointTree& tree_;
  std::span<const PointTree::Node> nodes_;
  double link2_;
  DisjointSets sets_;
  std::vector<State> states_;  ///< By node.
};

/// Appends the largest subtrees under `node` that have at most `max_points` points.
void list_parts(const PointTree& tree, std::uint32_t node, std::size_t max_points,
                std::vector<std::uint32_t>& parts) {
  const PointTree::Node& whole = tree.nodes()[node];
  if (whole.run.size() <= max_points) return parts.push_back(node);
  for (std::uint32_t child = whole.children.begin; child < whole.children.end; ++child)
    list_parts(tree, child, max_points, parts);
}

Groups find_groups(const PointTree& tree, double link, const Runner& runner) {
  Groups groups(tree, link);
  std::vector<std::uint32_t> parts;
  list_parts(tree, 0, tree.size() / runner.tasks(tree.size(), 2048, 4), parts);
  runner.for_each(parts.size(), [&](std::size_t i) { groups.link_within(parts[i]); });
  groups.link_within(0);
  return groups;
}

}  // namespace

std::size_t count_groups(const PointTree& tree, double link, const Runner& runner) {
  return find_groups(tree, link, runner).count();
}

std::vector<std::uint32_t> largest_group(const PointTree& tree, double link, const Runner& runner) {
  Groups groups = find_groups(tree, link, runner);
  std::vector<std::uint32_t> roots(tree.size()), sizes(tree.size()), members;
  for (std::uint32_t point = 0; point < tree.size(); ++point)
    ++sizes[roots[tree.order()[point]] = groups.root(point)];
  const auto largest = std::max_element(roots.begin(), roots.end(),
                                        [&](auto a, auto b) { return sizes[a] < sizes[b]; });
  for (std::uint32_t i = 0; i < roots.size(); ++i)
    if (roots[i] == *largest) members.push_back(i);
  return members;
}

}  // namespace volery
