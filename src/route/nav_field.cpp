#include "route/nav_field.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace volery {
namespace {

/// A path pays this many finest cells for turning at a node beside a wall, so it keeps off corners.
constexpr double kTightPenalty = 1.5;

/// After this many nodes, a line of sight is trusted if it has come to a node that has it too.
constexpr int kMinSightNodes = 4, kMaxSightNodes = 24;

}  // namespace

NavField::NavField(std::shared_ptr<const NavGraph> graph, NavGraph::Source source)
    : graph_(std::move(graph)), source_(std::move(source)), ways_(graph_->size()) {
  for (const std::uint32_t seed : source_.seeds) {
    if (seed >= ways_.size()) fail("a route starts at a cell that it lacks");
    const NavGraph::Place place = graph_->place_of(graph_->tile_of(seed), seed);
    const Vec3f aim(graph_->offset_between(place.at, source_.goal));
    queue(place, {aim[0], aim[2], 0, static_cast<float>(length(Vec3d(aim))), kGoal, true});
  }
}

void NavField::queue(const NavGraph::Place& place, const Way& way) {
  ways_[place.number] = way;
  queue_.push_back({way.cost, place.number, place.tile});
  std::push_heap(queue_.begin(), queue_.end());
}

void NavField::advance(std::uint32_t work) {
  for (; work > 0 && !queue_.empty(); --work, ++progress_) {
    std::pop_heap(queue_.begin(), queue_.end());
    const Queued next = queue_.back();
    queue_.pop_back();
    if (std::exchange(ways_[next.number].is_finished, true)) continue;
    const NavGraph::Place from = graph_->place_of(next.tile, next.number);
    graph_->for_each_neighbor(from, [&](const NavGraph::Place& to) { relax(from, to); });
  }
  if (queue_.empty()) finish();
}

void NavField::relax(const NavGraph::Place& from, const NavGraph::Place& to) {
  const Way &before = ways_[from.number], &known = ways_[to.number];
  if (known.is_finished || known.is_seed) return;
  const double penalty = to.node->is_tight ? kTightPenalty * graph_->grid().side() : 0;
  const auto way_by = [&](Vec3d aim, float rest, std::uint32_t target) {
    return Way{static_cast<float>(aim[0]), static_cast<float>(aim[2]), rest,
               static_cast<float>(rest + length(aim) + penalty), target};
  };
  const auto is_better = [&](const Way& way) {
    return known.target == kUnreached || way.cost < known.cost;
  };
  const Vec3d offset = level_part(from.at - to.at);
  const Way shortcut = way_by(offset + before.aim(), before.rest, before.target);
  if (!is_better(shortcut)) return;
  if (known.target != before.target && sees(to, shortcut.aim(), before.target))
    return queue(to, shortcut);
  if (const Way turning = way_by(offset, before.cost, from.number); is_better(turning))
    queue(to, turning);
}

/// Follows a line over the links. One that starts in the open must stay clear of the walls.
bool NavField::sees(NavGraph::Place place, Vec3d aim, std::uint32_t target) const {
  const NavGrid& grid = graph_->grid();
  const bool starts_tight = place.node->is_tight;
  const std::array start{place.at[0] * grid.per_side[0], place.at[2] * grid.per_side[1]};
  const std::array move{aim[0] * grid.per_side[0], aim[2] * grid.per_side[1]};
  const std::array per_move{1 / move[0], 1 / move[1]};
  for (int count = 1; count <= kMaxSightNodes; ++count) {
    std::array<double, 2> exit{};
    for (int k = 0; k < 2; ++k)
      exit[k] = move[k] == 0 ? kInfinity
                             : (place.corner[k] + (move[k] > 0 ? place.node->size : 0) - start[k]) *
                                   per_move[k];
    const int k = exit[0] <= exit[1] ? 0 : 1;
    if (!(exit[k] < 1)) return count > 1 && ways_[place.number].target == target;
    const double first = place.corner[1 - k];
    const double along = std::clamp(std::floor(start[1 - k] + move[1 - k] * exit[k]), first,
                                    first + place.node->size - 1);
    const std::optional<NavGraph::Place> next =
        graph_->beyond(place, 2 * k + (move[k] > 0 ? 1 : 0), static_cast<int>(along));
    if (!next) return false;
    place = *next;
    const Way& way = ways_[place.number];
    if (place.number == target || (way.is_seed && target == kGoal)) return true;
    if (place.node->is_tight && !starts_tight) return false;
    if (count >= kMinSightNodes && way.target == target) return true;
  }
  return false;
}

/// Of the cells around a position, returns the one with the shortest path that a line reaches.
std::optional<NavGraph::Place> NavField::visible_node_near(Vec3d plan, double feet,
                                                           const SolidSet& solids) const {
  const NavGrid& grid = graph_->grid();
  const bool is_flat = grid.bounds.dimensions == 2;
  const PlanCell cell = grid.cell_at(plan);
  std::optional<NavGraph::Place> best;
  double least = kInfinity;
  for (int i = 0; i < 9; ++i) {
    const std::optional<NavGraph::Place> place =
        graph_->floor_near({cell[0] + i % 3 - 1, cell[1] + i / 3 - 1}, feet);
    if (!place) continue;
    const Way& way = ways_[place->number];
    const Vec3d half = grid.corner_of({place->node->size - 1, place->node->size - 1}) / 2;
    const Vec3d nearest = Box3d{place->at - half, place->at + half}.clamp(plan);
    const double cost =
        way.target == kUnreached ? kFarthest : way.cost + length(level_part(place->at - plan));
    if (cost >= least) continue;
    const double knee = is_flat ? 0 : graph_->body().step;
    const double floor = std::clamp<double>(feet, place->node->low, place->node->high);
    const Vec3d from = grid.to_world({plan[0], feet + knee, plan[2]}),
                to = grid.to_world({nearest[0], floor + knee, nearest[2]});
    if (is_flat ? solids.first_contact({from, to - from, solids.skin(from) / 1024}).has_value()
                : bool{Ground(solids, graph_->body()).wall_between(from, to)})
      continue;
    least = cost;
    best = place;
  }
  return best;
}

NavField::OpenWay NavField::open_way(std::uint32_t tile, Range floors, std::uint32_t index) const {
  const NavGraph::Place place = graph_->place_of(tile, graph_->numbers_in(tile).begin + index);
  const NavNode& node = *place.node;
  const Way& way = ways_[place.number];
  if (node.is_tight || way.target == kUnreached) return {};
  // With this margin, no two floors of an open cell overlap.
  const auto margin = static_cast<float>(floors.size() == 1 ? graph_->height_tolerance()
                                                            : 0.49 * graph_->body().radius);
  return {node.low - margin,      node.high + margin, node.at[0] + way.aim_x,
          node.at[2] + way.aim_z, way.rest,           way.target == kGoal ? 1.F : 0.F};
}

void NavField::finish() {
  queue_.shrink_to_fit();
  whole_tiles_.resize(graph_->tiles().size());
  for (std::uint32_t tile = 0; tile < whole_tiles_.size(); ++tile)
    if (graph_->numbers_in(tile).size() == 1 &&
        graph_->tiles()[tile]->nodes()[0].size == NavGrid::kTileSide)
      whole_tiles_[tile] = open_way(tile, {0, 1}, 0);
}

LaneBits NavField::aim_in_the_open(const ConstAxes& positions, LaneBits lanes, Vec3d goal,
                                   Aims& aims) const {
  const NavGrid grid = graph_->grid();
  const bool is_flat = grid.bounds.dimensions == 2;
  const Vec3f moved(graph_->offset_between(source_.goal, grid.to_plan(goal)));
  const float *xs = positions[0], *zs = positions[grid.world_axis(1)];
  const float low_x = grid.bounds.low[0], low_z = grid.bounds.low[grid.world_axis(1)];
  const float floor = grid.bounds.low[1] + static_cast<float>(graph_->body().radius);
  LaneBits found = 0;
  for_each_lane(lanes, [&](std::uint32_t i) {
    const float x = xs[i] - low_x, z = zs[i] - low_z, feet = is_flat ? 0 : positions[1][i] - floor;
    const auto take = [&](const OpenWay& way) {
      if (feet < way.low || feet > way.high) return false;
      aims.x[i] = way.aim_x - x + way.goal_share * moved[0];
      aims.z[i] = way.aim_z - z + way.goal_share * moved[2];
      aims.rest[i] = way.rest;
      found |= 1U << i;
      return true;
    };
    const PlanCell cell = grid.cell_at({x, 0, z});
    const std::uint32_t tile = grid.tile_of(cell);
    if (take(whole_tiles_[tile])) return;
    const Range floors = graph_->tiles()[tile]->floors_at(cell);
    for (std::uint32_t index = floors.begin; index < floors.end; ++index)
      if (take(open_way(tile, floors, index))) return;
  });
  return found;
}

RouteView::Advice NavField::advice_at(Vec3d point, Vec3d goal, const SolidSet& solids) const {
  using Advice = RouteView::Advice;
  const NavGrid& grid = graph_->grid();
  const double radius = graph_->body().radius;
  const Vec3d plan = grid.to_plan(point);
  const double feet = grid.bounds.dimensions == 3 ? plan[1] - radius : 0;
  std::optional<NavGraph::Place> place = graph_->floor_near(grid.cell_at(plan), feet);
  if (!place || (place->node->is_tight && (ways_[place->number].target == kUnreached ||
                                           length(level_part(place->at - plan)) > 1.5 * radius)))
    place = visible_node_near(plan, feet, solids);
  if (!place) return {source_.seeds.empty() ? Advice::kCutOff : Advice::kUnknown};
  const Way& way = ways_[place->number];
  if (way.target == kUnreached) return {Advice::kCutOff};

  Vec3d aim = way.aim();
  if (way.target == kGoal) aim += graph_->offset_between(source_.goal, grid.to_plan(goal));
  const Vec3d to_node = level_part(place->at - plan);
  const double distance = length(to_node + aim);
  // Beside a wall, only the line from the node itself is known to be clear.
  const bool is_detour = way.target != kGoal || (place->node->is_tight && !way.is_seed);
  const Vec3d direction = place->node->is_tight && !way.is_seed
                              ? unit(to_node + aim * std::min(1.5 * grid.side() / length(aim), 1.0))
                              : (to_node + aim) * (distance > 0 ? 1 / distance : 0);
  // The kernels tell a detour by its being longer than the straight line.
  return {is_detour ? Advice::kDetour : Advice::kStraight, Vec3f(grid.swizzled(direction)),
          static_cast<float>(
              std::max(way.rest + distance,
                       is_detour ? 1.001 * length(grid.bounds.nearest_image(goal - point)) : 0))};
}

}  // namespace volery
