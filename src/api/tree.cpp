#include "volery/tree.hpp"

#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "space/orthtree.hpp"

namespace volery {

/// The tree for any number of dimensions. Its distances are squared.
class TreeQueries {
 public:
  using Neighbor = Tree::Neighbor;

  explicit TreeQueries(std::size_t dimensions) : dimensions_(dimensions) {}
  virtual ~TreeQueries() = default;

  std::size_t dimensions() const { return dimensions_; }
  virtual void within(const float* point, float radius2, std::vector<Neighbor>& found) const = 0;
  virtual void nearest(const float* point, std::size_t k, std::vector<Neighbor>& found) const = 0;

 private:
  std::size_t dimensions_;
};

namespace {

using Neighbor = Tree::Neighbor;
constexpr int kMostDimensions = 8;

constexpr auto kCloser = [](const Neighbor& a, const Neighbor& b) {
  return a.distance < b.distance || (a.distance == b.distance && a.index < b.index);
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
    nodes_.assign(tree.nodes().begin(), tree.nodes().end());
    indices_.assign(tree.order().begin(), tree.order().end());
    for (int k = 0; k < D; ++k) {
      axes_[k].resize(points.count + kPiece);
      for (std::uint32_t i = 0; i < points.count; ++i) axes_[k][i] = points.at(indices_[i], k);
    }
  }

  void within(const float* point, float radius2, std::vector<Neighbor>& found) const override {
    within(nodes_[0], point, radius2, found);
  }

  void nearest(const float* point, std::size_t k, std::vector<Neighbor>& found) const override {
    Best best{found, k};
    nearest(nodes_[0], point, best);
    std::sort_heap(found.begin(), found.end(), kCloser);
  }

 private:
  using Node = typename Orthtree<D>::Node;
  static constexpr std::uint32_t kPiece = 16;
  static constexpr std::uint32_t kWholeNode = D * 16;  // quicker to scan than to open

  /// The closest points so far, as a heap with the farthest on top.
  struct Best {
    std::vector<Neighbor>& heap;
    std::size_t wanted;
    float bound = std::numeric_limits<float>::infinity();

    void offer(Neighbor neighbor) {
      if (heap.size() == wanted) {
        if (!kCloser(neighbor, heap.front())) return;
        std::pop_heap(heap.begin(), heap.end(), kCloser);
        heap.pop_back();
      }
      heap.push_back(neighbor);
      std::push_heap(heap.begin(), heap.end(), kCloser);
      if (heap.size() == wanted) bound = heap.front().distance;
    }
  };

  static bool scanned(const Node& node) {
    return node.run.size() <= kWholeNode || node.children.size() == 0;
  }

  /// Visits each point of a run with its squared distance, worked out in pieces that vectorize.
  template <class Visit>
  void scan(Range run, const float* point, const Visit& visit) const {
    for (std::uint32_t first = run.begin; first < run.end; first += kPiece) {
      std::array<float, kPiece> squares{};
      for (int k = 0; k < D; ++k) {
        const float* x = &axes_[k][first];
        for (std::size_t i = 0; i < kPiece; ++i)
          squares[i] += (x[i] - point[k]) * (x[i] - point[k]);
      }
      for (std::uint32_t i = 0; i < std::min(kPiece, run.end - first); ++i)
        visit(Neighbor{indices_[first + i], squares[i]});
    }
  }

  void within(const Node& node, const float* point, float radius2,
              std::vector<Neighbor>& found) const {
    if (scanned(node)) {
      return scan(node.run, point, [&](Neighbor neighbor) {
        if (neighbor.distance < radius2) found.push_back(neighbor);
      });
    }
    for (std::uint32_t i = node.children.begin; i < node.children.end; ++i)
      if (nodes_[i].distance2(point, point) < radius2) within(nodes_[i], point, radius2, found);
  }

  void nearest(const Node& node, const float* point, Best& best) const {
    if (scanned(node)) {
      return scan(node.run, point, [&](Neighbor neighbor) {
        if (neighbor.distance <= best.bound) best.offer(neighbor);
      });
    }
    // The closest child goes first, and its points usually rule out most of the others.
    const Node* children = &nodes_[node.children.begin];
    std::array<float, std::size_t{1} << D> gaps;
    std::uint32_t closest = 0;
    for (std::uint32_t i = 0; i < node.children.size(); ++i) {
      gaps[i] = children[i].distance2(point, point);
      if (gaps[i] < gaps[closest]) closest = i;
    }
    if (gaps[closest] <= best.bound) nearest(children[closest], point, best);
    for (std::uint32_t i = 0; i < node.children.size(); ++i)
      if (i != closest && gaps[i] <= best.bound) nearest(children[i], point, best);
  }

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> indices_;
  std::array<std::vector<float>, D> axes_;
};

template <int D = 1>
std::unique_ptr<const TreeQueries> build(std::span<const float> coordinates, int dimensions) {
  if constexpr (D < kMostDimensions) {
    if (dimensions > D) return build<D + 1>(coordinates, dimensions);
  }
  return std::make_unique<QueriesIn<D>>(coordinates);
}

bool usable(float coordinate) { return std::abs(coordinate) <= kFarthest; }

void check_query(std::span<const float> point, std::size_t dimensions) {
  if (point.size() != dimensions)
    fail("the point has {} coordinates, but the tree has {} dimensions", point.size(), dimensions);
  for (const float x : point)
    if (!usable(x)) fail("the point has the coordinate {} (expected within ±{})", x, kFarthest);
}

void take_roots(std::vector<Neighbor>& found) {
  for (Neighbor& neighbor : found) neighbor.distance = std::sqrt(neighbor.distance);
}

}  // namespace

Tree::Tree(std::span<const float> coordinates, int dimensions) {
  if (dimensions < 1 || dimensions > kMostDimensions)
    fail("a tree has 1 to {} dimensions, not {}", kMostDimensions, dimensions);
  if (coordinates.size() % dimensions != 0)
    fail("{} coordinates don't make whole points of {} dimensions", coordinates.size(), dimensions);
  if (coordinates.size() / dimensions > kMostBoids)
    fail("a tree holds at most {} points, not {}", kMostBoids, coordinates.size() / dimensions);
  for (std::size_t i = 0; i < coordinates.size(); ++i)
    if (!usable(coordinates[i]))
      fail("point {} has the coordinate {} (expected within ±{})", i / dimensions, coordinates[i],
           kFarthest);
  queries_ = build(coordinates, dimensions);
}

Tree::Tree(Tree&& other) noexcept = default;
Tree& Tree::operator=(Tree&& other) noexcept = default;
Tree::~Tree() = default;

void Tree::within(std::span<const float> point, float radius, std::vector<Neighbor>& found) const {
  check_query(point, queries_->dimensions());
  if (std::isnan(radius) || radius < 0) fail("the radius must be 0 or more, not {}", radius);
  found.clear();
  queries_->within(point.data(), radius * radius, found);
  take_roots(found);
}

void Tree::nearest(std::span<const float> point, std::size_t k,
                   std::vector<Neighbor>& found) const {
  check_query(point, queries_->dimensions());
  found.clear();
  if (k > 0) queries_->nearest(point.data(), k, found);
  take_roots(found);
}

}  // namespace volery
