#include "route/nav_graph.hpp"

#include <algorithm>
#include <tuple>

namespace volery {
namespace {

/// The most nodes that are tested for a line of sight to a goal, for each radius of the search.
constexpr std::size_t kMaxSeedTests = 1024;

struct SeedCandidate {
  double distance;
  std::uint32_t number;
  Vec3d from;  ///< The node's nearest point, at the height of its floor.
};

/// Puts a goal on the highest floor under it. One that is under a terrain or a plane comes up.
Vec3d on_its_floor(const Ground& ground, Vec3d goal) {
  const SolidSet::Entry* container = ground.solids().container(goal);
  if (container && !container->solid.terrain() && !container->solid.plane()) return goal;
  Ground::Floors floors;
  ground.find_floors(goal, floors);
  const double highest = goal[1] + ground.body().step;
  for (std::size_t i = 0; i < floors.count; ++i)
    if (i == 0 || floors.all[i].at[1] <= highest)
      goal[1] = floors.all[i].at[1] + ground.body().step;
  return goal;
}

/// The solids that contain the goal don't hide it.
bool sees_goal(const SolidSet& solids, Vec3d from, Vec3d goal) {
  bool is_hidden = false;
  solids.for_each_in({min_each(from, goal), max_each(from, goal)},
                     [&](const SolidSet::Entry& /*entry*/, const Solid& solid) {
                       is_hidden =
                           is_hidden ||
                           (solid.hit({from, (goal - from) * 0.999, solids.skin(goal) / 1024}) &&
                            !solid.contains(goal));
                     });
  return !is_hidden && !solids.container(from);
}

}  // namespace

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

// The top of a solid that holds the goal may be nearest and yet out of reach, so such a goal also
// takes the places that are somewhat farther.
NavGraph::Source NavGraph::source_for(Vec3d goal, const SolidSet& solids) const {
  const Bounds& bounds = grid_.bounds;
  Source source{grid_.to_plan(goal), {}};
  const bool is_flat = bounds.dimensions == 2;
  const Vec3d in_box(Box3f{bounds.low, bounds.high}.clamp(bounds.wrapped(Vec3f(goal))));
  const Vec3d target =
      is_flat ? in_box : on_its_floor(Ground(solids, body_), {in_box[0], goal[1], in_box[2]});
  const Vec3d center = grid_.to_plan(target);
  const bool is_buried = solids.container(target) != nullptr;
  const double knee = is_flat ? 0 : body_.step;
  const double farthest = 2 * length(Vec3d(bounds.high - bounds.low));

  std::vector<SeedCandidate> candidates;
  double radius = 2 * grid_.side(), limit = kInfinity;
  for (;;) {
    candidates.clear();
    grid_.for_each_tile_in(Box3d{center, center}.grown(radius), [&](std::uint32_t tile) {
      for (std::uint32_t number = numbers_in(tile).begin; number < numbers_in(tile).end; ++number) {
        const NavNode& node = *place_of(tile, number).node;
        const Vec3d half = node.is_tight ? Vec3d{} : grid_.corner_of({node.size, node.size}) / 2;
        const Vec3d offset = offset_between(center, Vec3d(node.at));
        Vec3d gap = offset - Box3d{-half, half}.clamp(offset);
        const bool holds_goal = gap == Vec3d{} && !is_buried;
        const double floor =
            holds_goal ? std::clamp<double>(center[1] - knee, node.low, node.high) : node.high;
        gap[1] = floor + knee - center[1];
        if (length(gap) <= radius) candidates.push_back({length(gap), number, center + gap});
      }
    });
    std::sort(candidates.begin(), candidates.end(), [](auto& a, auto& b) {
      return std::tie(a.distance, a.number) < std::tie(b.distance, b.number);
    });
    candidates.resize(std::min(candidates.size(), kMaxSeedTests));
    source.seeds.clear();
    for (const auto& [distance, number, from] : candidates) {
      if (distance > limit) break;
      // A level line doesn't pass over a low fence.
      const Vec3d to{center[0], is_buried ? std::min(center[1], from[1]) : center[1], center[2]};
      if (!sees_goal(solids, grid_.to_world(from), grid_.to_world(to))) continue;
      source.seeds.push_back(number);
      // A free goal may lie on the border between two cells.
      limit = std::min(limit, is_buried ? (is_flat ? 1 : 4) * distance + 2 * grid_.side()
                                        : distance + grid_.side() / 256);
    }
    if (radius >= std::min(limit, farthest) || candidates.size() == kMaxSeedTests) return source;
    radius = std::min(limit, 2 * radius);
  }
}

}  // namespace volery
