#pragma once

#include "route/nav_tile.hpp"

namespace volery {

/// The tiles of a whole world, with their nodes numbered one tile after another.
class NavGraph {
 public:
  NavGraph(const NavGrid& grid, const Stature& body, std::vector<SharedTile> tiles);

  const NavGrid& grid() const { return grid_; }
  const Stature& body() const { return body_; }
  const std::vector<SharedTile>& tiles() const { return tiles_; }
  std::uint32_t size() const { return first_numbers_.back(); }

  /// A node, as it is seen from a place that may be across a seam.
  struct Place {
    const NavNode* node = nullptr;
    std::uint32_t number = 0, tile = 0;
    PlanCell corner{};  ///< Its lowest finest cell, which may be outside the world.
    Vec3d at;           ///< Its `NavNode::at`, shifted likewise.
  };

  Place place_of(std::uint32_t tile, std::uint32_t number) const {
    const NavNode& node = tiles_[tile]->nodes()[number - first_numbers_[tile]];
    const PlanCell first = grid_.first_cell_of(tile);
    return {&node, number, tile, {first[0] + node.column, first[1] + node.row}, Vec3d(node.at)};
  }
  Range numbers_in(std::uint32_t tile) const {
    return {first_numbers_[tile], first_numbers_[tile + 1]};
  }

  /// How far a body's feet may be above or below the node that it stands on.
  double height_tolerance() const { return body_.chest() + 2 * grid_.side() * body_.max_grade; }

  /// Returns the floor of a finest cell that is nearest to the feet of a body at this height.
  std::optional<Place> floor_near(PlanCell cell, double feet) const;

  /// Follows a node's link through one of its sides, at a column or row along that side.
  std::optional<Place> beyond(const Place& from, int side, int along) const;

  template <class Visit>
  void for_each_neighbor(const Place& from, const Visit& visit) const {
    for (int side = 0; side < 4; ++side) {
      if (from.node->links[side] == NavNode::kNoLink) continue;
      const int k = 1 - side / 2;
      for (int along = from.corner[k]; along < from.corner[k] + from.node->size;) {
        const std::optional<Place> next = beyond(from, side, along);
        along = next ? next->corner[k] + next->node->size : along + 1;
        if (next) visit(*next);
      }
    }
  }

  /// The nodes from which a body goes straight to a goal.
  struct Source {
    Vec3d goal;  ///< In plan coordinates, as are all positions here.
    std::vector<std::uint32_t> seeds;
  };
  /// A goal in the air counts on the floor under it, and one in a solid at the nearest free places.
  Source source_for(Vec3d goal, const SolidSet& solids) const;

  std::uint32_t tile_of(std::uint32_t number) const;

  /// The shortest horizontal offset between two positions.
  Vec3d offset_between(Vec3d from, Vec3d to) const {
    return level_part(grid_.swizzled(grid_.bounds.nearest_image(grid_.swizzled(to - from))));
  }

 private:
  Place seen_at(PlanCell cell, PlanCell wrapped, std::uint32_t tile, std::uint32_t index) const;

  NavGrid grid_;
  Stature body_;
  std::vector<SharedTile> tiles_;
  std::vector<std::uint32_t> first_numbers_;  ///< By tile, with the number of nodes at the end.
};

}  // namespace volery
