#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gait/spot_tree.hpp"
#include "scene/model.hpp"

namespace volery {

/// The spots of all perches, numbered one perch after another, and which of them are free. Each
/// distinct list of perches has one tree over all of its spots, so that the cost of a search
/// doesn't depend on how the spots are divided among perches.
class Perches {
 public:
  Perches() = default;
  explicit Perches(const std::vector<Perch>& perches);

  std::uint32_t spots() const { return static_cast<std::uint32_t>(positions_.size()); }
  Vec3f place(std::uint32_t spot) const { return positions_[spot]; }
  std::uint32_t perch_of(std::uint32_t spot) const;
  std::uint32_t first_of(std::uint32_t perch) const { return first_spots_[perch]; }

  bool is_free(std::uint32_t spot) const { return !taken_[spot]; }
  bool has_free(std::span<const std::uint32_t> perches) const;

  /// Returns the free spot that is nearest in a straight line. A tie goes to the lower spot.
  std::optional<std::uint32_t> nearest_free(std::span<const std::uint32_t> perches, Vec3f point) {
    return tree_of(perches).nearest_free(point);
  }

  void set_taken(std::uint32_t spot, bool taken);

 private:
  struct List {
    std::vector<std::uint32_t> perches;
    SpotTree tree;
  };

  /// Returns the list's index, or the number of lists if it is new.
  std::size_t find_list(std::span<const std::uint32_t> perches) const;

  /// Builds the tree if the list is new. The constructor builds that of all perches.
  const SpotTree& tree_of(std::span<const std::uint32_t> perches);

  std::vector<Vec3f> positions_;
  std::vector<bool> taken_;
  std::vector<std::uint32_t> first_spots_;  ///< By perch, with the number of spots at the end.
  std::vector<std::uint32_t> free_counts_;  ///< By perch.
  std::vector<List> lists_;
};

}  // namespace volery
