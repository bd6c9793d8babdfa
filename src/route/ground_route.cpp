#include "route/ground_route.hpp"

#include <algorithm>
#include <numeric>

#include "base/text.hpp"

namespace volery {
namespace {

/// A step searches one node for this many boids, and at least `kMinWork` nodes. A large field gets
/// more, so that a search takes about `kMaxSearchSteps`.
constexpr std::size_t kBoidsPerNode = 128, kMinWork = 256, kMaxSearchSteps = 128;

/// Surveying a tile counts as this many nodes, plus four for each node that it has.
constexpr std::size_t kTileWork = 64;

/// A goal that has moved by less than this many finest cells needs no new search.
constexpr double kMinGoalMove = 0.5;

void survey_in_parallel(const NavGrid& grid, const Stature& body, const SolidSet& solids,
                        std::span<const std::uint32_t> numbers, std::vector<SharedTile>& tiles,
                        const Runner& runner) {
  runner.for_ranges(static_cast<std::uint32_t>(numbers.size()), 4, [&](Range part) {
    for (const std::uint32_t tile : numbers.subspan(part.begin, part.size()))
      tiles[tile] = survey_tile(grid, body, solids, tile);
  });
}

std::shared_ptr<const NavField> finished_field(std::shared_ptr<const NavGraph> graph,
                                               NavGraph::Source source) {
  auto field = std::make_shared<NavField>(std::move(graph), std::move(source));
  field->advance(UINT32_MAX);
  return field;
}

bool is_valid_state(const GroundRouteState& state, const NavGrid& grid) {
  const auto are_tiles = [&](const std::vector<std::uint32_t>& tiles) {
    return std::adjacent_find(tiles.begin(), tiles.end(), std::greater_equal()) == tiles.end() &&
           (tiles.empty() || tiles.back() < grid.tile_count());
  };
  const auto is_in_range = [](const NavGraph::Source& source) {
    return std::all_of(source.goal.at.begin(), source.goal.at.end(),
                       [](double x) { return std::abs(x) <= 4.0 * kFarthest; });
  };
  return state.tiles.size() == grid.tile_count() && are_tiles(state.stale) &&
         are_tiles(state.surveying) &&
         (state.surveyed.empty() || state.surveyed.rbegin()->first < grid.tile_count()) &&
         is_in_range(state.source) && (!state.next_source || is_in_range(*state.next_source));
}

}  // namespace

GroundRoute::GroundRoute(const GroundRoutePlan& plan, const SolidSet& solids, Vec3d goal,
                         const Runner& runner)
    : roles_(plan.roles) {
  std::vector<std::uint32_t> all(plan.grid.tile_count());
  std::iota(all.begin(), all.end(), 0U);
  std::vector<SharedTile> tiles(all.size());
  survey_in_parallel(plan.grid, plan.body, solids, all, tiles, runner);
  const auto surveyed = std::make_shared<const NavGraph>(plan.grid, plan.body, std::move(tiles));
  field_ = finished_field(surveyed, surveyed->source_for(goal, solids));
}

GroundRoute::GroundRoute(const GroundRoutePlan& plan, GroundRouteState state) : roles_(plan.roles) {
  if (!is_valid_state(state, plan.grid)) fail("a route doesn't fit its world");
  field_ =
      finished_field(std::make_shared<const NavGraph>(plan.grid, plan.body, std::move(state.tiles)),
                     std::move(state.source));
  stale_ = std::move(state.stale);
  surveying_ = std::move(state.surveying);
  surveyed_ = std::move(state.surveyed);
  if (state.next_source)
    next_.emplace(surveyed_graph(), std::move(*state.next_source)).advance(state.progress);
}

GroundRouteState GroundRoute::state() const {
  return {graph().tiles(),
          field_->source(),
          stale_,
          surveying_,
          surveyed_,
          next_ ? std::optional(next_->source()) : std::nullopt,
          next_ ? next_->progress() : 0};
}

bool GroundRoute::fits(const GroundRoutePlan& plan) const {
  return roles_ == plan.roles && graph().body() == plan.body &&
         graph().grid().tiles == plan.grid.tiles;
}

void GroundRoute::note_change(const Box3d& box) {
  const NavGrid& grid = graph().grid();
  const auto known = static_cast<std::ptrdiff_t>(stale_.size());
  grid.for_each_tile_in(Box3d{grid.to_plan(box.low), grid.to_plan(box.high)}.grown(
                            survey_reach(grid, graph().body())),
                        [&](std::uint32_t tile) {
                          if (!std::binary_search(stale_.begin(), stale_.begin() + known, tile))
                            stale_.push_back(tile);
                        });
  if (stale_.begin() + known != stale_.end()) std::sort(stale_.begin(), stale_.end());
}

std::shared_ptr<const NavGraph> GroundRoute::surveyed_graph() const {
  if (surveyed_.empty()) return field_->graph();
  std::vector<SharedTile> tiles = graph().tiles();
  for (const auto& [number, tile] : surveyed_) tiles[number] = tile;
  return std::make_shared<const NavGraph>(graph().grid(), graph().body(), std::move(tiles));
}

void GroundRoute::update(const SolidSet& solids, Vec3d goal, std::size_t boids) {
  const NavGrid& grid = graph().grid();
  std::size_t work = std::max({boids / kBoidsPerNode, kMinWork, graph().size() / kMaxSearchSteps});
  if (is_resting()) surveying_.swap(stale_);
  while (!surveying_.empty()) {
    if (work == 0) return;
    const std::uint32_t number = surveying_.back();
    const SharedTile tile = survey_tile(grid, graph().body(), solids, number);
    if (tile->nodes() != graph().tiles()[number]->nodes()) surveyed_[number] = tile;
    surveying_.pop_back();
    work -= std::min(work, kTileWork + 4 * tile->nodes().size());
  }
  if (!next_) {
    if (surveyed_.empty() &&
        length(grid.to_plan(goal) - field_->source().goal) < kMinGoalMove * grid.side())
      return;
    const std::shared_ptr<const NavGraph> surveyed = surveyed_graph();
    next_.emplace(surveyed, surveyed->source_for(goal, solids));
  }
  next_->advance(static_cast<std::uint32_t>(work));
  if (!next_->is_finished()) return;
  field_ = std::make_shared<const NavField>(std::move(*next_));
  next_.reset();
  surveyed_.clear();
}

bool GroundRoute::is_complete_for(Vec3d goal) const {
  return is_resting() && stale_.empty() && graph().grid().to_plan(goal) == field_->source().goal;
}

void GroundRoute::complete(const SolidSet& solids, Vec3d goal, const Runner& runner) {
  std::vector<SharedTile> tiles = surveyed_graph()->tiles();
  for (const std::vector<std::uint32_t>* numbers : {&surveying_, &stale_})
    survey_in_parallel(graph().grid(), graph().body(), solids, *numbers, tiles, runner);
  const auto surveyed =
      std::make_shared<const NavGraph>(graph().grid(), graph().body(), std::move(tiles));
  field_ = finished_field(surveyed, surveyed->source_for(goal, solids));
  stale_.clear();
  surveying_.clear();
  surveyed_.clear();
  next_.reset();
}

}  // namespace volery
