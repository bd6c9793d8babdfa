#include "route/nav_graph.hpp"

#include <algorithm>

namespace volery {

NavGraph::NavGraph(const NavGrid& grid, const Stature& body, std::vector<SharedTile> tiles)
    : grid_(grid), body_(body), tiles_(std::move(tiles)), first_numbers_{0} {
  first_numbers_.reserve(tiles_.size() + 1);
  for (const SharedTile& tile : tiles_)
    first_numbers_.push_back(first_numbers_.back() +
                             static_cast<std::uint32_t>(tile->nodes().size()));
}

std::uint32_t NavGraph::tile_of(std::uint32_t number) const {
  const auto next = std::upper_bound(first_numbers_.begin(), first_numbers_.end(), number);
  return static_cast<std::uint32_t>(next - first_numbers_.begin()) - 1;
}

NavGraph::Place NavGraph::seen_at(PlanCell cell, PlanCell wrapped, std::uint32_t tile,
                                  std::uint32_t index) const {
  constexpr int kMask = NavGrid::kTileSide - 1;
  const NavNode& node = tiles_[tile]->nodes()[index];
  Place place{
      &node,
      first_numbers_[tile] + index,
      tile,
      {cell[0] - (wrapped[0] & kMask) + node.column, cell[1] - (wrapped[1] & kMask) + node.row},
      Vec3d(node.at)};
  if (cell[0] != wrapped[0] || cell[1] != wrapped[1])
    place.at += grid_.corner_of({cell[0] - wrapped[0], cell[1] - wrapped[1]});
  return place;
}

std::optional<NavGraph::Place> NavGraph::floor_near(PlanCell cell, double feet) const {
  const std::optional<PlanCell> wrapped = grid_.within(cell);
  if (!wrapped) return std::nullopt;
  const std::uint32_t tile = grid_.tile_of(*wrapped);
  const Range floors = tiles_[tile]->floors_at(*wrapped);
  double nearest = height_tolerance();
  std::optional<std::uint32_t> best;
  for (std::uint32_t i = floors.begin; i < floors.end; ++i) {
    const NavNode& node = tiles_[tile]->nodes()[i];
    if (const double gap = std::max(node.low - feet, feet - node.high); gap <= nearest) {
      nearest = gap;
      best = i;
    }
  }
  return best ? std::optional(seen_at(cell, *wrapped, tile, *best)) : std::nullopt;
}

// Two tiles may have been surveyed at different times, so a link counts only if both ends have it.
std::optional<NavGraph::Place> NavGraph::beyond(const Place& from, int side, int along) const {
  const int k = side / 2;
  PlanCell cell;
  cell[k] = side % 2 == 0 ? from.corner[k] - 1 : from.corner[k] + from.node->size;
  cell[1 - k] = along;
  const std::optional<PlanCell> wrapped = grid_.within(cell);
  if (!wrapped) return std::nullopt;
  const std::uint32_t tile = grid_.tile_of(*wrapped);
  const Range floors = tiles_[tile]->floors_at(*wrapped);
  if (from.node->links[side] >= floors.size()) return std::nullopt;
  const Place next = seen_at(cell, *wrapped, tile, floors.begin + from.node->links[side]);
  if (next.node->links[NavNode::opposite(side)] == NavNode::kNoLink) return std::nullopt;
  return next;
}

}  // namespace volery
