// The plain grid: cells one radius wide, a counting sort, and a scalar loop over 9 or 27 cells.
#pragma once

#include <numeric>
#include <vector>

#include "rules.hpp"

namespace bench {

template <int D>
class Grid {
 public:
  explicit Grid(const Rules& rules)
      : side_(rules.side),
        across_(static_cast<int>(rules.side / rules.radius)),
        per_length_(static_cast<float>(across_) / rules.side) {}

  /// Takes a copy of the boids, in the order of their cells.
  void build(const std::vector<Boid<D>>& boids) {
    starts_.assign(across_ * across_ * (D == 3 ? across_ : 1) + 1, 0);
    for (const Boid<D>& boid : boids) ++starts_[cell_of(boid.position)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    sorted_.resize(boids.size());
    for (const Boid<D>& boid : boids) sorted_[--starts_[cell_of(boid.position)]] = boid;
  }

  const std::vector<Boid<D>>& boids() const { return sorted_; }

  void search(const Point<D>& position, Steering<D>& steering) const {
    search_along<D - 1>(position, 0, steering);
  }

 private:
  int coordinate(float x) const { return std::min(static_cast<int>(x * per_length_), across_ - 1); }

  int cell_of(const Point<D>& position) const {
    int cell = 0;
    for (int k = D - 1; k >= 0; --k) cell = cell * across_ + coordinate(position[k]);
    return cell;
  }

  /// Visits three slices along one axis, within the slice that the higher axes have chosen.
  template <int Axis>
  void search_along(Point<D> origin, int slice, Steering<D>& steering) const {
    const float x = origin[Axis];
    const int middle = coordinate(x);
    for (int at = middle - 1; at <= middle + 1; ++at) {
      const int turn = (at >= across_) - (at < 0);
      const int cell = slice * across_ + at - turn * across_;
      origin[Axis] = x - static_cast<float>(turn) * side_;
      if constexpr (Axis > 0) {
        search_along<Axis - 1>(origin, cell, steering);
      } else {
        for (int i = starts_[cell]; i < starts_[cell + 1]; ++i) steering.meet(sorted_[i], origin);
      }
    }
  }

  float side_;
  int across_;
  float per_length_;
  std::vector<int> starts_;
  std::vector<Boid<D>> sorted_;
};

}  // namespace bench
