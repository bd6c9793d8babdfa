// The part of a checkpoint that holds what the past has left of the solids, goals and formations.
#include "base/text.hpp"
#include "io/checkpoint/checkpoint.hpp"

namespace volery {
namespace {

template <class T>
void put_triple(CheckpointWriter& out, Vec3<T> vector) {
  for (const T x : vector.at) out.put<T>(x);
}

template <class T>
Vec3<T> get_triple(CheckpointReader& in) {
  Vec3<T> vector;
  for (T& x : vector.at) x = in.get<T>();
  return vector;
}

void put_transform(CheckpointWriter& out, const Transform& transform) {
  put_triple(out, transform.at);
  put_triple(out, transform.rotation.sine);
  out.put<double>(transform.rotation.cosine);
}

Transform get_transform(CheckpointReader& in) {
  return {get_triple<double>(in), {get_triple<double>(in), in.get<double>()}};
}

void put_solid(CheckpointWriter& out, const SolidState& state) {
  put_transform(out, state.drift);
  out.put<std::uint8_t>(state.move.has_value());
  if (!state.move) return;
  put_transform(out, state.move->from);
  out.put<std::uint64_t>(state.move->step);
  out.put<std::uint32_t>(state.move->steps);
}

SolidState get_solid(CheckpointReader& in) {
  SolidState state{get_transform(in)};
  if (in.get_flag())
    state.move = {get_transform(in), in.get<std::uint64_t>(), in.get<std::uint32_t>()};
  return state;
}

void put_route(CheckpointWriter& out, const RouteState& route) {
  out.put_count(route.signposts.size());
  out.put_array(route.signposts);
  out.put_array(route.lengths);
  out.put<RouteState::Phase>(route.phase);
  out.put<std::uint32_t>(route.progress);
  for (const Box<int>& block : {route.stale, route.surveying}) {
    put_triple(out, block.low);
    put_triple(out, block.high);
  }
  put_triple(out, route.goal);
  put_triple(out, route.source.place);
  out.put<std::uint64_t>(route.source.seeds);
}

RouteState get_route(CheckpointReader& in) {
  RouteState route;
  route.signposts = in.get_array<std::uint32_t>(in.get_count());
  route.lengths = in.get_array<float>(route.signposts.size());
  route.phase = in.get<RouteState::Phase>();
  route.progress = in.get<std::uint32_t>();
  for (Box<int>* block : {&route.stale, &route.surveying})
    *block = {get_triple<int>(in), get_triple<int>(in)};
  route.goal = get_triple<double>(in);
  route.source = {get_triple<double>(in), in.get<std::uint64_t>()};
  return route;
}

void put_numbers(CheckpointWriter& out, const std::vector<std::uint32_t>& numbers) {
  out.put_count(numbers.size());
  out.put_array(numbers);
}

std::vector<std::uint32_t> get_numbers(CheckpointReader& in) {
  return in.get_array<std::uint32_t>(in.get_count());
}

void put_tile(CheckpointWriter& out, const NavTile& tile) {
  out.put_count(tile.nodes().size());
  for (const NavNode& node : tile.nodes()) {
    put_triple(out, node.at);
    for (const float height : {node.low, node.high}) out.put<float>(height);
    for (const std::uint8_t link : node.links) out.put<std::uint8_t>(link);
    for (const std::uint8_t part : {node.column, node.row, node.size}) out.put<std::uint8_t>(part);
    out.put<std::uint8_t>(node.is_tight);
  }
}

SharedTile get_tile(CheckpointReader& in) {
  std::vector<NavNode> nodes;
  for (std::uint32_t left = in.get_count(); left > 0; --left) {
    NavNode& node = nodes.emplace_back(NavNode{get_triple<float>(in)});
    for (float* height : {&node.low, &node.high}) *height = in.get<float>();
    for (std::uint8_t& link : node.links) link = in.get<std::uint8_t>();
    for (std::uint8_t* part : {&node.column, &node.row, &node.size}) *part = in.get<std::uint8_t>();
    node.is_tight = in.get_flag();
  }
  return std::make_shared<const NavTile>(std::move(nodes));
}

void put_source(CheckpointWriter& out, const NavGraph::Source& source) {
  put_triple(out, source.goal);
  put_numbers(out, source.seeds);
}

NavGraph::Source get_source(CheckpointReader& in) {
  return {get_triple<double>(in), get_numbers(in)};
}

void put_ground_route(CheckpointWriter& out, const GroundRouteState& route) {
  out.put_count(route.tiles.size());
  for (const SharedTile& tile : route.tiles) put_tile(out, *tile);
  put_source(out, route.source);
  put_numbers(out, route.stale);
  put_numbers(out, route.surveying);
  out.put_count(route.surveyed.size());
  for (const auto& [number, tile] : route.surveyed) {
    out.put<std::uint32_t>(number);
    put_tile(out, *tile);
  }
  out.put<std::uint8_t>(route.next_source.has_value());
  if (route.next_source) put_source(out, *route.next_source);
  out.put<std::uint32_t>(route.progress);
}

GroundRouteState get_ground_route(CheckpointReader& in) {
  const auto count_of_tiles = [&] {
    const std::uint32_t count = in.get_count();
    if (count > kMaxRouteCells / NavGrid::kTileSide) fail("a route has too many tiles");
    return count;
  };
  GroundRouteState route;
  for (std::uint32_t left = count_of_tiles(); left > 0; --left) route.tiles.push_back(get_tile(in));
  route.source = get_source(in);
  route.stale = get_numbers(in);
  route.surveying = get_numbers(in);
  for (std::uint32_t left = count_of_tiles(); left > 0; --left) {
    const auto number = in.get<std::uint32_t>();
    route.surveyed[number] = get_tile(in);
  }
  if (in.get_flag()) route.next_source = get_source(in);
  route.progress = in.get<std::uint32_t>();
  return route;
}

void put_routes(CheckpointWriter& out, const GoalRoutes& routes) {
  out.put<std::uint8_t>(routes.air() != nullptr);
  if (routes.air()) put_route(out, routes.air()->state());
  out.put_count(routes.ground().size());
  for (const GroundRoute& route : routes.ground()) put_ground_route(out, route.state());
}

GoalRoutesState get_routes(CheckpointReader& in, const Model& model) {
  GoalRoutesState routes;
  if (in.version() < 3) return {get_route(in), {}};
  if (in.get_flag()) routes.air = get_route(in);
  const std::uint32_t count = in.get_count();
  if (count > model.role_count()) fail("a goal has more routes than there are species and states");
  for (std::uint32_t i = 0; i < count; ++i) routes.ground.push_back(get_ground_route(in));
  return routes;
}

void put_formation(CheckpointWriter& out, const FormationState& formation) {
  put_transform(out, {formation.head, formation.spun});
  out.put_count(formation.legs.size());
  for (const Vec3d& leg : formation.legs) put_triple(out, leg);
}

FormationState get_formation(CheckpointReader& in) {
  const Transform transform = get_transform(in);
  FormationState formation{transform.rotation, transform.at, {}};
  for (std::uint32_t left = in.get_count(); left > 0; --left)
    formation.legs.push_back(get_triple<double>(in));
  return formation;
}

}  // namespace

void put_places(CheckpointWriter& out, const WorldState& world) {
  put_triple(out, world.origin_shift);
  for (std::size_t i = 0; i < world.model.obstacles.size(); ++i)
    put_solid(out, world.solids.state(i));
  for (const Goal& goal : world.model.goals) {
    const PathProgress progress = world.goals.progress(goal);
    out.put<double>(progress.since);
    out.put<double>(progress.along);
    if (const GoalRoutes* routes = world.goals.routes(goal)) put_routes(out, *routes);
  }
  for (const Formation& formation : world.model.formations)
    put_formation(out, world.formations.state(formation));
  if (world.model.cues.empty()) return;
  out.put<std::uint8_t>(world.clock.cued_time.has_value());
  out.put<double>(world.clock.cued_time.value_or(0));
}

void get_places(CheckpointReader& in, const Model& model, SavedState& state) {
  state.shift = get_triple<double>(in);
  for (std::size_t i = 0; i < model.obstacles.size(); ++i) state.solids.push_back(get_solid(in));
  for (const Goal& goal : model.goals)
    state.goals.push_back({{in.get<double>(), in.get<double>()},
                           goal.route ? get_routes(in, model) : GoalRoutesState{}});
  for (std::size_t i = 0; i < model.formations.size(); ++i)
    state.formations.push_back(get_formation(in));
  if (model.cues.empty()) return;
  const bool is_cued = in.get_flag();
  if (const auto time = in.get<double>(); is_cued) state.clock.cued_time = time;
}

}  // namespace volery
