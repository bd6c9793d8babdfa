// The part of a checkpoint that holds what the past has left of the solids and goals.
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

}  // namespace

void put_places(CheckpointWriter& out, const WorldState& world) {
  put_triple(out, world.origin_shift);
  for (std::size_t i = 0; i < world.model.obstacles.size(); ++i)
    put_solid(out, world.solids.state(i));
  for (const Goal& goal : world.model.goals) {
    const PathProgress progress = world.goals.progress(goal);
    out.put<double>(progress.since);
    out.put<double>(progress.along);
    if (const Route* route = world.goals.route(goal)) put_route(out, route->state());
  }
}

void get_places(CheckpointReader& in, const Model& model, SavedState& state) {
  state.shift = get_triple<double>(in);
  for (std::size_t i = 0; i < model.obstacles.size(); ++i) state.solids.push_back(get_solid(in));
  for (const Goal& goal : model.goals)
    state.goals.push_back({{in.get<double>(), in.get<double>()},
                           goal.route ? std::optional(get_route(in)) : std::nullopt});
}

}  // namespace volery
