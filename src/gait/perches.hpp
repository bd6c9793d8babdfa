#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gait/spot_search.hpp"
#include "gait/spot_tree.hpp"
#include "solid/solids.hpp"

namespace volery {

/// The spots of all perches, numbered one perch after another, and which of them are free. Each
/// distinct list of perches has one tree over all of its spots, so that the cost of a search
/// doesn't depend on how the spots are divided among perches.
class Perches {
 public:
  Perches() = default;

  /// Spots on obstacles are found on `solids`. While those aren't up to date, pass null: such spots
  /// then stay as they are in `before`.
  Perches(const std::vector<Perch>& perches, const Solids* solids, const Perches& before);

  /// Whether the spots on obstacles are where these solids put them.
  bool is_current(const Solids& solids) const;

  /// Returns the same place on the same perch as a spot of `before`, if that is still there.
  std::optional<std::uint32_t> successor_of(const Perches& before, std::uint32_t spot) const;

  std::uint32_t spots() const { return static_cast<std::uint32_t>(positions_.size()); }
  Vec3f place(std::uint32_t spot) const { return positions_[spot]; }
  /// The direction of the line or ridge that a spot is on, or 0.
  Vec3f along(std::uint32_t spot) const;
  /// The least distance between the spots of its perch.
  double spacing_at(std::uint32_t spot) const { return part_of(spot).spacing; }
  /// The path of the obstacle on which a spot was found. It is empty for other spots.
  const std::string& obstacle_under(std::uint32_t spot) const { return part_of(spot).obstacle; }
  std::uint32_t perch_of(std::uint32_t spot) const;
  std::uint32_t first_of(std::uint32_t perch) const { return first_spots_[perch]; }

  bool is_free(std::uint32_t spot) const { return !taken_[spot]; }
  bool has_free(std::span<const std::uint32_t> perches) const;

  /// Returns the free spot that is nearest in a straight line, of those that pass `accept`. A tie
  /// goes to the lower spot.
  std::optional<std::uint32_t> nearest_free(std::span<const std::uint32_t> perches, Vec3f point,
                                            SpotTree::Filter accept) {
    return tree_of(perches).nearest_free(point, accept);
  }

  void set_taken(std::uint32_t spot, bool taken);

 private:
  /// The spots of one perch, or of one of its obstacles.
  struct Part {
    std::string perch, obstacle;
    double spacing = 0;
    Vec3f along;
    std::shared_ptr<const FoundSpots> found;
    Transform transform;
    Range spots;
  };

  const Part& part_of(std::uint32_t spot) const;
  const Part* find_part(const std::string& perch, const std::string& obstacle) const;
  void add_part_on(const Perch& perch, const std::string& obstacle, const Solids* solids,
                   const Perches& before);

  struct List {
    std::vector<std::uint32_t> perches;
    SpotTree tree;
  };

  /// Returns the list's index, or the number of lists if it is new.
  std::size_t find_list(std::span<const std::uint32_t> perches) const;

  /// Builds the tree if the list is new.
  const SpotTree& tree_of(std::span<const std::uint32_t> perches);

  std::vector<Part> parts_;  ///< Sorted by perch, and then by obstacle.
  std::vector<Vec3f> positions_;
  std::vector<bool> taken_;
  std::vector<std::uint32_t> first_spots_;  ///< By perch, with the number of spots at the end.
  std::vector<std::uint32_t> free_counts_;  ///< By perch.
  std::vector<List> lists_;
};

}  // namespace volery
