#include "space/tree_queries.hpp"

#include <hwy/base.h>

#include <bit>
#include <cmath>

#include "space/node_columns.hpp"

namespace volery {
namespace {

using Neighbor = Tree::Neighbor;

constexpr float kNoBound = std::numeric_limits<float>::infinity();

/// Keeps the k nearest points so far, for small k, in a sorted array with branchless insertion.
class FewClosest {
 public:
  static constexpr std::size_t kCapacity = 32;

  explicit FewClosest(std::size_t wanted) : wanted_(wanted) {
    std::fill_n(keys_.begin(), wanted, key_of(kNoNeighbor));
  }

  float bound() const { return neighbor_of(keys_[wanted_ - 1]).distance; }

  /// Inserts four candidates per pass over the array, so that their latencies overlap.
  void offer(std::span<const Neighbor> neighbors) {
    constexpr std::size_t kAtOnce = 4;
    for (std::size_t first = 0; first < neighbors.size(); first += kAtOnce) {
      std::array<double, kAtOnce> passed;
      for (std::size_t j = 0; j < kAtOnce; ++j)
        passed[j] = key_of(first + j < neighbors.size() ? neighbors[first + j] : kNoNeighbor);
      for (std::size_t i = 0; i < wanted_; ++i) {
        double kept = keys_[i];
        for (double& key : passed) {
          const double lesser = std::min(kept, key);
          key = std::max(kept, key);
          kept = lesser;
        }
        keys_[i] = kept;
      }
    }
  }

  void list(std::vector<Neighbor>& found) const {
    for (std::size_t i = 0; i < wanted_ && neighbor_of(keys_[i]).index != kNoNeighbor.index; ++i)
      found.push_back(neighbor_of(keys_[i]));
  }

 private:
  static constexpr Neighbor kNoNeighbor{UINT32_MAX, kNoBound};

  /// Added to a key's bits, so that it is never subnormal.
  static constexpr std::uint64_t kMinNormal = std::uint64_t{1} << 52;

  /// Packs a neighbor into a double that sorts by distance and then by index. This works because
  /// positive floats sort in the same order as their bits.
  static double key_of(Neighbor neighbor) {
    const std::uint64_t distance = std::bit_cast<std::uint32_t>(neighbor.distance);
    return std::bit_cast<double>((distance << 32 | neighbor.index) + kMinNormal);
  }

  static Neighbor neighbor_of(double key) {
    const std::uint64_t bits = std::bit_cast<std::uint64_t>(key) - kMinNormal;
    return {static_cast<std::uint32_t>(bits),
            std::bit_cast<float>(static_cast<std::uint32_t>(bits >> 32))};
  }

  std::array<double, kCapacity> keys_;
  std::size_t wanted_;
};

/// Keeps the k nearest points so far, for any k, in a heap with the farthest on top.
class ManyClosest {
 public:
  ManyClosest(std::size_t wanted, std::vector<Neighbor>& heap) : heap_(heap), wanted_(wanted) {}

  float bound() const { return heap_.size() == wanted_ ? heap_.front().distance : kNoBound; }

  void offer(std::span<const Neighbor> neighbors) {
    for (const Neighbor neighbor : neighbors) {
      if (heap_.size() == wanted_) {
        if (!kCloser(neighbor, heap_.front())) continue;
        std::pop_heap(heap_.begin(), heap_.end(), kCloser);
        heap_.pop_back();
      }
      heap_.push_back(neighbor);
      std::push_heap(heap_.begin(), heap_.end(), kCloser);
    }
  }

  void sort() { std::sort_heap(heap_.begin(), heap_.end(), kCloser); }

 private:
  static constexpr auto kCloser = [](const Neighbor& a, const Neighbor& b) {
    return a.distance < b.distance || (a.distance == b.distance && a.index < b.index);
  };

  std::vector<Neighbor>& heap_;
  std::size_t wanted_;
};

template <int D>
class QueriesIn final : public TreeQueries {
 public:
  explicit QueriesIn(std::span<const float> coordinates) : TreeQueries(D) {
    typename Orthtree<D>::Points points{{}, D, nullptr, 0};
    points.count = static_cast<std::uint32_t>(coordinates.size() / D);
    for (int k = 0; k < D && points.count > 0; ++k) points.axes[k] = &coordinates[k];
    Orthtree<D> tree;
    tree.build(points, {});
    nodes_.copy(tree, kMaxLeaf, {});
    indices_.assign(tree.order().begin(), tree.order().end());
    indices_.resize(points.count + kBlock);
    points_.resize((points.count / kBlock + 1) * D * kBlock);
    for (std::size_t i = 0; i < points.count; ++i)
      for (int k = 0; k < D; ++k)
        points_[(i / kBlock * D + k) * kBlock + i % kBlock] = points.at(indices_[i], k);
  }

  void within(const float* point, float radius2, std::vector<Neighbor>& found) const override {
    within(nodes_.links[0], point, radius2, found);
  }

  void nearest(const float* point, std::size_t k, std::vector<Neighbor>& found) const override {
    if (k <= FewClosest::kCapacity) {
      FewClosest best(k);
      nearest(nodes_.links[0], point, best);
      best.list(found);
    } else {
      ManyClosest best(k, found);
      nearest(nodes_.links[0], point, best);
      best.sort();
    }
  }

 private:
  using Node = NodeLinks;
  static constexpr std::uint32_t kBlock = 8;
  static constexpr std::uint32_t kMaxLeaf = D * 16;  // up to this size, scanning beats descending

  /// Returns the squared distances from `point` to one block of points. The loop over points is
  /// outermost so that compilers vectorize it.
  static std::array<float, kBlock> squared_distances(const float* block, const float* point) {
    std::array<float, kBlock> squares;
    HWY_UNROLL(1)
    for (std::size_t i = 0; i < kBlock; ++i) {
      float sum = 0;
      for (std::size_t k = 0; k < D; ++k)
        sum += (block[k * kBlock + i] - point[k]) * (block[k * kBlock + i] - point[k]);
      squares[i] = sum;
    }
    return squares;
  }

  template <std::size_t Count>
  static bool any_within(const std::array<float, Count>& squares, float bound) {
    int count = 0;
    HWY_UNROLL(1)
    for (const float square : squares) count += static_cast<int>(square <= bound);
    return count > 0;
  }

  /// Visits the points of a run that are within the squared distance `bound`. Distances are
  /// computed a block at a time, and distant points are dropped without branching.
  template <class Visit>
  void scan(Range run, const float* point, float bound, const Visit& visit) const {
    for (std::uint32_t first = run.begin / kBlock * kBlock; first < run.end; first += 4 * kBlock) {
      const std::uint32_t count = std::min(4 * kBlock, run.end - first);
      std::array<Neighbor, 4 * kBlock> close;
      std::size_t kept = 0;
      for (std::uint32_t begin = first; begin < first + count; begin += kBlock) {
        const std::array<float, kBlock> squares =
            squared_distances(&points_[std::size_t{begin} * D], point);
        if (D > 3 && !any_within(squares, bound)) continue;
        for (std::uint32_t i = 0; i < kBlock; ++i) {
          close[kept] = {begin + i, squares[i]};
          kept += static_cast<std::size_t>(squares[i] <= bound);
        }
      }
      std::size_t within = 0;
      for (const auto [place, square] : std::span(close.data(), kept)) {
        close[within] = {indices_[place], square};
        within += static_cast<std::size_t>(place - run.begin < run.size());
      }
      visit(std::span<const Neighbor>(close.data(), within));
    }
  }

  using Children = std::array<Neighbor, (1U << D) + kBlock>;

  /// Lists the node's children within the squared distance `bound`, and returns how many.
  std::size_t list_children(const Node& node, const float* point, float bound,
                            Children& near) const {
    constexpr std::uint32_t kAtOnce = D == 2 ? 4 : kBlock;
    std::size_t kept = 0;
    for (std::uint32_t first = node.children.begin; first < node.children.end; first += kAtOnce) {
      std::array<float, kAtOnce> squares;
      HWY_UNROLL(1)
      for (std::size_t i = 0; i < kAtOnce; ++i) {
        float sum = 0;
        for (int k = 0; k < D; ++k) {
          const float gap = point[k] - std::min(std::max(point[k], nodes_.low[k][first + i]),
                                                nodes_.high[k][first + i]);
          sum += gap * gap;
        }
        squares[i] = sum;
      }
      if (D > 3 && !any_within(squares, bound)) continue;
      for (std::uint32_t i = 0; i < kAtOnce; ++i) {
        near[kept] = {first + i, squares[i]};
        kept += std::size_t{squares[i] <= bound} & std::size_t{first + i < node.children.end};
      }
    }
    return kept;
  }

  void within(const Node& node, const float* point, float radius2,
              std::vector<Neighbor>& found) const {
    if (node.children.size() == 0) {
      return scan(node.run, point, radius2, [&](std::span<const Neighbor> close) {
        for (const Neighbor neighbor : close)
          if (neighbor.distance < radius2) found.push_back(neighbor);
      });
    }
    Children near;
    for (const Neighbor child : std::span(near.data(), list_children(node, point, radius2, near)))
      within(nodes_.links[child.index], point, radius2, found);
  }

  /// The closest children go first, and their points usually rule out most of the others.
  template <class Best>
  void nearest(const Node& node, const float* point, Best& best) const {
    if (node.children.size() == 0)
      return scan(node.run, point, best.bound(),
                  [&](std::span<const Neighbor> close) { best.offer(close); });
    constexpr int kInOrder = 4;  // picking more of them costs more than it saves
    Children near;
    std::size_t left = list_children(node, point, best.bound(), near);
    for (int picked = 0; picked < kInOrder && left > 0; ++picked) {
      std::size_t closest = 0;
      float min_distance = near[0].distance;
      for (std::size_t i = 1; i < left; ++i) {
        closest = near[i].distance < min_distance ? i : closest;
        min_distance = std::min(min_distance, near[i].distance);
      }
      const std::uint32_t child = near[closest].index;
      near[closest] = near[--left];
      nearest(nodes_.links[child], point, best);
      const float bound = best.bound();
      std::size_t kept = 0;
      for (std::size_t i = 0; i < left; ++i) {
        near[kept] = near[i];
        kept += static_cast<std::size_t>(near[kept].distance <= bound);
      }
      left = kept;
    }
    for (const Neighbor child : std::span(near.data(), left))
      if (child.distance <= best.bound()) nearest(nodes_.links[child.index], point, best);
  }

  NodeColumns<D> nodes_;
  std::vector<std::uint32_t> indices_;
  /// Coordinates in blocks of `kBlock` points, axis by axis within a block, to reduce cache misses.
  std::vector<float> points_;
};

template <int D = 1>
std::unique_ptr<const TreeQueries> build_from(std::span<const float> coordinates, int dimensions) {
  if constexpr (D < kMaxDimensions) {
    if (dimensions > D) return build_from<D + 1>(coordinates, dimensions);
  }
  return std::make_unique<QueriesIn<D>>(coordinates);
}

}  // namespace

std::unique_ptr<const TreeQueries> TreeQueries::build(std::span<const float> coordinates,
                                                      int dimensions) {
  return build_from(coordinates, dimensions);
}

}  // namespace volery
