#pragma once

#include <memory>
#include <span>
#include <vector>

#include "volery/tree.hpp"

namespace volery {

inline constexpr int kMaxDimensions = 8;

/// Radius and k-nearest queries on a tree of up to `kMaxDimensions` dimensions. All distances are
/// squared.
class TreeQueries {
 public:
  using Neighbor = Tree::Neighbor;

  /// The coordinates are interleaved: all of the first point's, then all of the second's.
  static std::unique_ptr<const TreeQueries> build(std::span<const float> coordinates,
                                                  int dimensions);

  explicit TreeQueries(std::size_t dimensions) : dimensions_(dimensions) {}
  virtual ~TreeQueries() = default;

  std::size_t dimensions() const { return dimensions_; }
  virtual void within(const float* point, float radius2, std::vector<Neighbor>& found) const = 0;
  virtual void nearest(const float* point, std::size_t k, std::vector<Neighbor>& found) const = 0;

 private:
  std::size_t dimensions_;
};

}  // namespace volery
