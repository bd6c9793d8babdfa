// Finds the nodes at which a route to a goal ends.
#include <algorithm>
#include <tuple>

#include "route/nav_graph.hpp"

namespace volery {
namespace {

/// The most nodes that are tested for a line of sight to a goal, for each radius of the search.
constexpr std::size_t kMaxSeedTests = 1024;

/// A floor of fewer finest cells than this, with no way off it, is only the top of something.
constexpr std::size_t kMaxPedestalCells = 32;

/// A difference in height counts this many times, so that the seeds lie on the goal's own floor.
constexpr double kHeightWeight = 4;

class SeedSearch {
 public:
  SeedSearch(const NavGraph& graph, const SolidSet& solids)
      : graph_(graph),
        grid_(graph.grid()),
        solids_(solids),
        ground_(solids, graph.body()),
        knee_(graph.body().step),
        farthest_(2 * kHeightWeight * length(Vec3d(grid_.bounds.high - grid_.bounds.low))) {}

  std::vector<std::uint32_t> run(Vec3d goal) {
    if (grid_.bounds.dimensions == 2) {
      add_nearest(goal, solids_.container(goal), farthest_);
    } else if (const std::optional<double> pedestal = add_at_floor_under(goal)) {
      // A goal on top of a player or a crate also leads to the ground beside that.
      add_at_floor_under({goal[0], *pedestal - 1.01 * knee_, goal[2]});
    }
    std::sort(seeds_.begin(), seeds_.end());
    seeds_.erase(std::unique(seeds_.begin(), seeds_.end()), seeds_.end());
    return std::move(seeds_);
  }

 private:
  /// Returns the floor's height if there is no way onto it.
  std::optional<double> add_at_floor_under(Vec3d goal) {
    const Stature& body = graph_.body();
    const Ground::Column column = ground_.column_at(goal + kSkyward * knee_, kInfinity);
    const Vec3d at_knee{goal[0], column.floor.height + knee_, goal[2]};
    const SolidSet::Entry* occupant = solids_.container(at_knee);
    if (!occupant && column.ceiling < column.floor.height + body.headroom())
      occupant = column.ceiling_entry;
    if (occupant) {
      // It may be a hill, whose top is meant, or a house or a player, whose foot is.
      double reach = farthest_;
      Ground::Floors floors;
      ground_.find_floors(goal, floors);
      for (const Foothold& floor : floors.list()) {
        if (floor.at[1] <= at_knee[1]) continue;
        const double height = floor.at[1] - column.floor.height;
        if (add_nearest(floor.at + kSkyward * knee_, nullptr, 2 * grid_.side()) && !is_pedestal())
          reach = occupant->solid.terrain() || occupant->solid.plane()
                      ? 0
                      : 4 * height + 2 * grid_.side() + body.radius;
        break;
      }
      if (reach > 0) add_nearest(at_knee, occupant, reach);
      return std::nullopt;
    }
    const SolidSet::Entry* under = column.floor.entry;
    if (!under || under->solid.terrain() || under->solid.plane()) {
      add_nearest(at_knee, nullptr, farthest_);
      return std::nullopt;
    }
    if (add_nearest(at_knee, nullptr, 4 * grid_.side() + 2 * body.radius) && !is_pedestal())
      return std::nullopt;
    return column.floor.height;
  }

  /// Whether the last seed is on a small floor with no way off it.
  bool is_pedestal() const {
    std::vector<NavGraph::Place> reached{
        graph_.place_of(graph_.tile_of(seeds_.back()), seeds_.back())};
    std::size_t cells = 0;
    for (std::size_t i = 0; i < reached.size() && cells < kMaxPedestalCells; ++i) {
      const NavGraph::Place from = reached[i];
      cells += std::size_t{from.node->size} * from.node->size;
      graph_.for_each_neighbor(from, [&](const NavGraph::Place& next) {
        const auto is_it = [&](const NavGraph::Place& known) {
          return known.number == next.number;
        };
        if (std::none_of(reached.begin(), reached.end(), is_it)) reached.push_back(next);
      });
    }
    return cells < kMaxPedestalCells;
  }

  struct Candidate {
    double distance;
    std::uint32_t number;
    Vec3d from;  ///< The node's nearest point, at knee height.
  };

  std::vector<Candidate> candidates_within(Vec3d center, double radius) const {
    std::vector<Candidate> found;
    grid_.for_each_tile_in(Box3d{center, center}.grown(radius), [&](std::uint32_t tile) {
      const Range numbers = graph_.numbers_in(tile);
      for (std::uint32_t number = numbers.begin; number < numbers.end; ++number) {
        const NavNode& node = *graph_.place_of(tile, number).node;
        const Vec3d half = node.is_tight ? Vec3d{} : grid_.corner_of({node.size, node.size}) / 2;
        const Vec3d offset = graph_.offset_between(center, Vec3d(node.at));
        Vec3d gap = offset - Box3d{-half, half}.clamp(offset);
        gap[1] = std::clamp<double>(center[1] - knee_, node.low, node.high) + knee_ - center[1];
        const double distance = length(gap * Vec3d{1, kHeightWeight, 1});
        if (distance <= radius) found.push_back({distance, number, center + gap});
      }
    });
    std::sort(found.begin(), found.end(), [](const Candidate& a, const Candidate& b) {
      return std::tie(a.distance, a.number) < std::tie(b.distance, b.number);
    });
    found.resize(std::min(found.size(), kMaxSeedTests));
    return found;
  }

  /// Adds the nearest node that sees a point, within `reach`. Around an `occupant`, which hides
  /// nothing, it adds a ring of them. Returns whether it has found any.
  bool add_nearest(Vec3d point, const SolidSet::Entry* occupant, double reach) {
    const Vec3d center = grid_.to_plan(point);
    const auto is_hidden = [&](Vec3d from) {
      bool hidden = solids_.container(from) != nullptr;
      const Sweep line{from, (point - from) * 0.999, solids_.skin(point) / 1024};
      solids_.for_each_in(
          {min_each(from, point), max_each(from, point)},
          [&](const SolidSet::Entry& entry, const Solid& solid) {
            hidden = hidden || (&entry != occupant && !solid.contains(point) && solid.hit(line));
          });
      return hidden;
    };
    const std::size_t first = seeds_.size();
    for (double radius = std::min(2 * grid_.side(), reach);; radius = std::min(2 * radius, reach)) {
      seeds_.resize(first);
      const std::vector<Candidate> candidates = candidates_within(center, radius);
      for (const auto& [distance, number, from] : candidates) {
        if (distance > reach) break;
        if (is_hidden(grid_.to_world(from))) continue;
        seeds_.push_back(number);
        // A free goal may lie on the border between two cells.
        reach = std::min(reach, distance + grid_.side() * (occupant ? 2 : 1.0 / 256));
      }
      if (radius >= reach || candidates.size() == kMaxSeedTests) return seeds_.size() > first;
    }
  }

  const NavGraph& graph_;
  const NavGrid& grid_;
  const SolidSet& solids_;
  Ground ground_;
  double knee_, farthest_;
  std::vector<std::uint32_t> seeds_;
};

}  // namespace

NavGraph::Source NavGraph::source_for(Vec3d goal, const SolidSet& solids) const {
  const Bounds& bounds = grid_.bounds;
  Vec3d in_box(Box3f{bounds.low, bounds.high}.clamp(bounds.wrapped(Vec3f(goal))));
  if (bounds.dimensions == 3) in_box[1] = goal[1];
  return {grid_.to_plan(goal), SeedSearch(*this, solids).run(in_box)};
}

}  // namespace volery
