#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/function_ref.hpp"
#include "base/vec3.hpp"
#include "space/orthtree.hpp"

namespace volery {

/// An octree over some perch spots that finds the nearest free one. Each node counts its free
/// spots, so a search skips the regions that are full.
class SpotTree {
 public:
  /// `spots` are indices into `positions`, in rising order. They all start free.
  SpotTree(std::vector<std::uint32_t> spots, std::span<const Vec3f> positions);

  bool has_free() const { return !free_counts_.empty() && free_counts_[0] > 0; }

  using Filter = FunctionRef<bool(std::uint32_t spot)>;

  /// Skips the spots that `accept` turns down. A tie goes to the lower spot.
  std::optional<std::uint32_t> nearest_free(Vec3f point, Filter accept) const;

  /// The spot's state must change. A spot that isn't in the tree is ignored.
  void set_taken(std::uint32_t spot, bool taken);

 private:
  struct Item {
    Vec3f position;
    std::uint32_t spot = 0;
    bool taken = false;
  };
  struct Nearest;

  void search(std::uint32_t node, Nearest& best) const;

  std::vector<Orthtree<3>::Node> nodes_;
  std::vector<std::uint32_t> free_counts_;  ///< By node.
  std::vector<Item> items_;                 ///< In the order of the leaves.
  std::vector<std::uint32_t> spots_;        ///< In rising order.
  std::vector<std::uint32_t> ranks_;        ///< For each of `spots_`, its index in `items_`.
};

}  // namespace volery
