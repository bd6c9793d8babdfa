// nanoflann's k-d tree, as a set of points and as a flock's index.
#pragma once

#include <memory>
#include <nanoflann.hpp>
#include <span>

#include "grid.hpp"

namespace bench {

/// nanoflann at its quickest: fixed dimensions, and results that are neither stored nor sorted.
/// Its distances are squared.
template <int D>
class KdTree {
 public:
  /// The coordinates stand one point after another, and must outlive the tree.
  KdTree(std::span<const float> coordinates, std::size_t leaf_size)
      : cloud_{coordinates}, index_(D, cloud_, {leaf_size}) {}

  /// Calls `visit(index, distance2)` for each point closer than `radius`.
  template <class Visit>
  void within(const float* point, float radius, const Visit& visit) const {
    Visitor<Visit> visitor{radius * radius, visit};
    index_.findNeighbors(visitor, point, {});
  }

  void nearest(const float* point, std::size_t k, std::uint32_t* indices, float* distances2) const {
    index_.knnSearch(point, k, indices, distances2);
  }

 private:
  struct Cloud {
    std::span<const float> coordinates;

    std::size_t kdtree_get_point_count() const { return coordinates.size() / D; }
    float kdtree_get_pt(std::size_t i, std::size_t k) const { return coordinates[i * D + k]; }
    bool kdtree_get_bbox(auto& /*box*/) const { return false; }
  };

  // NOLINTBEGIN(readability-identifier-naming): nanoflann calls these by name
  template <class Visit>
  struct Visitor {
    float radius2;
    const Visit& visit;

    float worstDist() const { return radius2; }
    bool full() const { return true; }
    void sort() const {}
    bool addPoint(float distance2, std::uint32_t index) const {
      visit(index, distance2);
      return true;
    }
  };
  // NOLINTEND(readability-identifier-naming)

  Cloud cloud_;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, D> index_;
};

/// A new tree for each step. The grid's sort comes first, so that neighbors are close in memory.
template <int D>
class KdIndex {
 public:
  explicit KdIndex(const Rules& rules) : rules_(rules), grid_(rules) {}

  void build(const std::vector<Boid<D>>& unsorted) {
    grid_.build(unsorted);
    coordinates_.clear();
    for (const Boid<D>& boid : boids())
      for (const float x : boid.position) coordinates_.push_back(x);
    tree_ = std::make_unique<KdTree<D>>(coordinates_, kLeafSize);
  }

  const std::vector<Boid<D>>& boids() const { return grid_.boids(); }

  /// Near a seam, searches the images across it too.
  void search(const Point<D>& origin, Steering<D>& steering, int first_axis = 0) const {
    tree_->within(origin.data(), rules_.radius,
                  [&](std::uint32_t i, float) { steering.meet(boids()[i], origin); });
    for (int k = first_axis; k < D; ++k) {
      const int turn = (origin[k] < rules_.radius) - (origin[k] > rules_.side - rules_.radius);
      if (turn == 0) continue;
      Point<D> image = origin;
      image[k] += static_cast<float>(turn) * rules_.side;
      search(image, steering, k + 1);
    }
  }

 private:
  static constexpr std::size_t kLeafSize = 32;

  Rules rules_;
  Grid<D> grid_;
  std::vector<float> coordinates_;
  std::unique_ptr<KdTree<D>> tree_;
};

}  // namespace bench
