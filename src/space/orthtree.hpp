// The 2^D-ary tree: a quadtree in 2D and an octree in 3D.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "base/runner.hpp"
#include "space/hilbert.hpp"

namespace volery {

/// Puts points in the order of a Hilbert curve, so that each node is one run of them and any few
/// consecutive points are close together. The order depends on the points and their ids alone,
/// and `gpu::TreeOrder` finds the same one.
template <int D>
class Orthtree {
 public:
  using Point = std::array<float, D>;

  /// A node of up to this many points isn't split.
  static constexpr std::uint32_t kLeaf = 32;

  struct Points {
    std::array<const float*, D> axes;
    std::size_t stride;
    const std::uint32_t* ids;  ///< Breaks ties within a leaf. If null, point indices do.
    std::uint32_t count;

    float at(std::uint32_t point, int axis) const { return axes[axis][point * stride]; }
    std::uint32_t id(std::uint32_t point) const { return ids ? ids[point] : point; }
  };

  struct Node {
    Point low, high;  ///< The tight bounding box of the node's points.
    Range run;        ///< The node's range within `order()`.
    Range children;

    /// Returns the squared distance to a box. Even after rounding, it is a lower bound for any two
    /// of their points.
    float distance2(const float* box_low, const float* box_high) const {
      float sum = 0;
      for (int k = 0; k < D; ++k) {
        const float gap = std::max(std::max(low[k] - box_high[k], box_low[k] - high[k]), 0.F);
        sum += gap * gap;
      }
      return sum;
    }
  };

  void build(const Points& points, const Runner& runner) {
    points_ = points;
    order_.resize(points.count);
    scratch_.resize(points.count);
    corners_.resize(points.count);
    nodes_.resize(std::max<std::size_t>(nodes_.size(), points.count / 3 + 64));
    while (!try_build(runner)) nodes_.resize(nodes_.size() * 2);
  }

  std::span<const std::uint32_t> order() const { return order_; }

  /// The root comes first.
  std::span<const Node> nodes() const { return {nodes_.data(), used_}; }

  /// How many nodes it can hold before it has to allocate.
  std::size_t capacity() const { return nodes_.size(); }

 private:
  static constexpr std::uint32_t kCorners = 1U << D;

  /// A node that is yet to be split, and the cube that it stands for.
  struct Work {
    std::uint32_t node;
    Point center;
    float half;
    Hilbert<D> curve;
  };
  using Counts = std::array<std::uint32_t, kCorners>;

  /// An executor that processes a node's points as one piece, on the calling thread.
  struct Serial {
    std::array<Counts, 1> counts;
    std::array<Node, 1> boxes;

    template <class Task>
    void each_piece(Range run, const Task& task) const {
      task(0, run);
    }
  };

  /// An executor that processes a node's points as several pieces in parallel. The resulting order
  /// is the same as with `Serial`.
  struct Parallel {
    const Runner& runner;
    std::span<Counts> counts;
    std::span<Node> boxes;

    template <class Task>
    void each_piece(Range run, const Task& task) const {
      runner.for_each(counts.size(),
                      [&](std::size_t i) { task(i, part_of(run, i, counts.size())); });
    }
  };

  /// Builds the tree, or returns false if `nodes_` is too small. All threads split each large node
  /// together, and then each small subtree is built by one task.
  bool try_build(const Runner& runner) {
    constexpr std::size_t kGrain = 2048;
    std::atomic<std::uint32_t> used = 1;
    runner.for_ranges(points_.count, 16 * kGrain, [&](Range part) {
      std::iota(order_.begin() + part.begin, order_.begin() + part.end, part.begin);
    });
    nodes_[0] = {{}, {}, {0, points_.count}, {}};
    used_ = 1;
    if (points_.count == 0) return true;

    piece_counts_.resize(runner.threads());
    piece_boxes_.resize(runner.threads());
    const auto executor_for = [&](Range run) {
      const std::size_t pieces = runner.tasks(run.size(), 4 * kGrain);
      return Parallel{runner, {piece_counts_.data(), pieces}, {piece_boxes_.data(), pieces}};
    };
    const std::size_t tasks = runner.tasks(points_.count, kGrain, 3);
    work_.reserve(tasks * kCorners * 4);
    Parallel executor = executor_for(nodes_[0].run);
    work_.assign(1, shrunk({0, {}, 0, {}}, executor));
    // Split the nodes that exceed one task's share of the points, for as long as `work_` can hold
    // their children without reallocating.
    for (std::size_t i = 0; i < work_.size();) {
      const Work work = work_[i];
      if (nodes_[work.node].run.size() <= std::max<std::size_t>(points_.count / tasks, kLeaf) ||
          work_.size() + kCorners > work_.capacity()) {
        ++i;
        continue;
      }
      work_[i] = work_.back();
      work_.pop_back();
      Parallel node_executor = executor_for(nodes_[work.node].run);
      split(work, node_executor, used, [&](const Work& child) { work_.push_back(child); });
    }
    // The nodes before `top` were created above. Their bounds are computed last, children first.
    const std::uint32_t top = used;
    runner.for_each(work_.size(), [&](std::size_t i) { build_subtree(work_[i], used); });
    if (used > nodes_.size()) return false;

    for (std::uint32_t node = top; node-- > 0;) fit_to_children(nodes_[node]);
    used_ = used;
    return true;
  }

  void build_subtree(const Work& work, std::atomic<std::uint32_t>& used) {
    if (nodes_[work.node].run.size() <= kLeaf) return finish_leaf(work);
    Serial serial;
    split(work, serial, used, [&](const Work& child) { build_subtree(child, used); });
    fit_to_children(nodes_[work.node]);
  }

  /// Partitions a node's points among new children, and calls `next` for each child. If all the
  /// points coincide, the node becomes a leaf instead.
  template <class Executor, class Next>
  void split(Work work, Executor& executor, std::atomic<std::uint32_t>& used, const Next& next) {
    Node& node = nodes_[work.node];
    Counts counts;
    std::uint32_t children = count_corners(work, executor, counts);
    if (children == 1) {
      work = shrunk(work, executor);
      children = count_corners(work, executor, counts);
      if (children == 1) return finish_coincident_leaf(node);
    }
    const std::uint32_t first = used.fetch_add(children);
    if (first + children > nodes_.size()) return;  // `build` retries with more nodes
    node.children = {first, first + children};
    partition(work, executor);

    for (std::uint32_t rank = 0, child = first, start = node.run.begin; rank < kCorners; ++rank) {
      const std::uint32_t corner = work.curve.corner(rank);
      if (counts[corner] == 0) continue;
      nodes_[child] = {{}, {}, {start, start + counts[corner]}, {}};
      start += counts[corner];
      Work part{child++, work.center, work.half / 2, work.curve.within(rank)};
      for (int k = 0; k < D; ++k) part.center[k] += corner >> k & 1 ? part.half : -part.half;
      next(part);
    }
  }

  static std::uint32_t corner_of(const Points& points, std::uint32_t point, const Point& center) {
    std::uint32_t corner = 0;
    for (int k = 0; k < D; ++k) corner |= std::uint32_t{points.at(point, k) > center[k]} << k;
    return corner;
  }

  /// Stores each point's corner (quadrant or octant) in `corners_`, and returns the number of
  /// occupied corners.
  template <class Executor>
  std::uint32_t count_corners(const Work& work, Executor& executor, Counts& counts) {
    executor.each_piece(nodes_[work.node].run, [&](std::size_t piece, Range run) {
      const Points points = points_;  // local copies, which the stores can't alias
      const Point center = work.center;
      const std::uint32_t* order = order_.data();
      std::uint8_t* corners = corners_.data();
      Counts own{};
      for (std::uint32_t i = run.begin; i < run.end; ++i) {
        const std::uint32_t corner = corner_of(points, order[i], center);
        corners[i] = static_cast<std::uint8_t>(corner);
        ++own[corner];
      }
      executor.counts[piece] = own;
    });
    counts.fill(0);
    for (const Counts& piece : executor.counts)
      for (std::uint32_t corner = 0; corner < kCorners; ++corner) counts[corner] += piece[corner];
    return kCorners - static_cast<std::uint32_t>(std::count(counts.begin(), counts.end(), 0U));
  }

  /// Reorders the node's points by corner, in Hilbert order: the scatter pass of a counting sort.
  template <class Executor>
  void partition(const Work& work, Executor& executor) {
    const Range whole = nodes_[work.node].run;
    for (std::uint32_t rank = 0, start = whole.begin; rank < kCorners; ++rank)
      for (Counts& piece : executor.counts)
        start += std::exchange(piece[work.curve.corner(rank)], start);
    executor.each_piece(whole, [&](std::size_t piece, Range run) {
      Counts starts = executor.counts[piece];
      for (std::uint32_t i = run.begin; i < run.end; ++i)
        scratch_[starts[corners_[i]]++] = order_[i];
    });
    executor.each_piece(whole, [&](std::size_t, Range run) {
      std::copy_n(&scratch_[run.begin], run.size(), &order_[run.begin]);
    });
  }

  /// Returns `work` with its cube shrunk to the bounds of the node's points, so that the next split
  /// separates any points that differ.
  template <class Executor>
  Work shrunk(Work work, Executor& executor) {
    Node& node = nodes_[work.node];
    executor.each_piece(node.run, [&](std::size_t piece, Range run) {
      executor.boxes[piece].run = run;
      fit_to_points(executor.boxes[piece]);
    });
    fit_to(executor.boxes, node);
    work.half = 0;
    for (int k = 0; k < D; ++k) {
      const float middle = node.low[k] / 2 + node.high[k] / 2;
      work.center[k] = middle >= node.low[k] && middle < node.high[k] ? middle : node.low[k];
      work.half = std::max(work.half, node.high[k] / 2 - node.low[k] / 2);
    }
    return work;
  }

  /// Sorts a leaf's points by one more level of the Hilbert curve and then by id, and computes its
  /// bounds.
  void finish_leaf(const Work& work) {
    Node& node = nodes_[work.node];
    std::uint32_t* order = &order_[node.run.begin];
    std::array<std::uint64_t, kLeaf> keys;
    for (std::uint32_t i = 0; i < node.run.size(); ++i) {
      const std::uint32_t point = order[i];
      const std::uint64_t rank = work.curve.rank(corner_of(points_, point, work.center));
      const std::uint64_t key = rank << 32 | points_.id(point);
      std::uint32_t to = i;
      for (; to > 0 && keys[to - 1] > key; --to) {
        keys[to] = keys[to - 1];
        order[to] = order[to - 1];
      }
      keys[to] = key;
      order[to] = point;
    }
    fit_to_points(node);
  }

  /// Sorts a leaf of coincident points by id. Such a leaf can have any size.
  void finish_coincident_leaf(const Node& node) {
    std::sort(order_.begin() + node.run.begin, order_.begin() + node.run.end,
              [&](std::uint32_t a, std::uint32_t b) { return points_.id(a) < points_.id(b); });
  }

  void fit_to_points(Node& node) const {
    Point low;
    Point high;
    low.fill(std::numeric_limits<float>::infinity());
    high.fill(-std::numeric_limits<float>::infinity());
    for (std::uint32_t i = node.run.begin; i < node.run.end; ++i) {
      for (int k = 0; k < D; ++k) {
        low[k] = std::min(low[k], points_.at(order_[i], k));
        high[k] = std::max(high[k], points_.at(order_[i], k));
      }
    }
    node.low = low;
    node.high = high;
  }

  /// Sets the node's bounds to the union of `parts`. If there are none, the bounds stay unchanged.
  static void fit_to(std::span<const Node> parts, Node& node) {
    for (const Node& part : parts) {
      const bool first = &part == parts.data();
      for (int k = 0; k < D; ++k) {
        node.low[k] = first ? part.low[k] : std::min(node.low[k], part.low[k]);
        node.high[k] = first ? part.high[k] : std::max(node.high[k], part.high[k]);
      }
    }
  }

  void fit_to_children(Node& node) const {
    fit_to({&nodes_[node.children.begin], node.children.size()}, node);
  }

  Points points_{};
  std::vector<std::uint32_t> order_, scratch_;
  std::vector<std::uint8_t> corners_;
  std::vector<Node> nodes_;
  std::size_t used_ = 0;
  std::vector<Work> work_;
  std::vector<Counts> piece_counts_;
  std::vector<Node> piece_boxes_;
};

}  // namespace volery
