#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "volery/error.hpp"

namespace volery {

class TreeQueries;

/// Exact neighbor queries over points in 1 to 8 dimensions, by the engine's 2^N-ary tree.
/// Queries may run on many threads at once.
class VOLERY_API Tree {
 public:
  struct Neighbor {
    std::uint32_t index;  ///< The point's place among those given.
    float distance;
  };

  /// Copies the points, whose coordinates stand one point after another.
  Tree(std::span<const float> coordinates, int dimensions);
  Tree(Tree&& other) noexcept;
  Tree& operator=(Tree&& other) noexcept;
  ~Tree();

  /// Replaces `found` with the points closer than `radius`, in no stated order.
  void within(std::span<const float> point, float radius, std::vector<Neighbor>& found) const;

  /// Replaces `found` with the `k` closest points, closest first. Ties go to the lower index.
  void nearest(std::span<const float> point, std::size_t k, std::vector<Neighbor>& found) const;

 private:
  std::unique_ptr<const TreeQueries> queries_;
};

}  // namespace volery
