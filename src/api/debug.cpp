#include "volery/debug.hpp"

#include <algorithm>

#include "api/scene_access.hpp"
#include "api/world_access.hpp"
#include "scene/by_name.hpp"
#include "scene/scales.hpp"
#include "solid/triangles.hpp"
#include "world/checked.hpp"

namespace volery::debug {
namespace {

/// `section` goes before the items' names, where those aren't whole paths.
template <class Items>
[[noreturn]] void refuse_path(const Items& items, std::string_view path, std::string_view noun,
                              std::string_view section = "") {
  std::vector<std::string> paths;
  paths.reserve(items.size());
  for (const auto& item : items) paths.push_back(fmt::format("{}{}", section, item.name));
  fail_with({ErrorCode::kNotFound, std::string(path)}, "the scene has no {} \"{}\"{}", noun,
            excerpt(path), suggest(path, paths));
}

std::size_t goal_index(const Model& model, std::string_view path) {
  const Goal* goal = find_named(model.goals, path);
  if (!goal) refuse_path(model.goals, path, "goal");
  return static_cast<std::size_t>(goal - model.goals.data());
}

std::size_t solid_index(const World& world, std::string_view path) {
  const ObstacleList& solids = WorldAccess::model(world).obstacles;
  const std::optional<std::size_t> index = solids.index_of(path);
  if (!index) refuse_path(solids, path, "solid");
  return *index;
}

const Obstacle& solid_named(const World& world, std::string_view path) {
  return WorldAccess::engine(world).model().obstacles[solid_index(world, path)];
}

std::vector<Vec3f> checked_points(std::span<const Vector> points, const Bounds& bounds) {
  std::vector<Vec3f> checked;
  checked.reserve(points.size());
  for (const Vector& point : points) checked.push_back(checked_point(point, bounds));
  return checked;
}

template <class T>
std::vector<Vector> to_vectors(const std::vector<Vec3<T>>& points) {
  std::vector<Vector> vectors;
  vectors.reserve(points.size());
  for (const Vec3<T>& point : points) vectors.push_back(Vec3f(point).at);
  return vectors;
}

}  // namespace

std::optional<SpatialIndex> spatial_index(World& world, std::uint32_t species) {
  const DefaultFloats floats;
  Engine& engine = WorldAccess::engine(world);
  species = species_index(engine.unsettled(), species);
  const SpeciesView& view = engine.view().species[species];
  if (view.size == 0) return std::nullopt;
  SpatialIndex index;
  index.bounds = {view.index.bounds.low.at, view.index.bounds.high.at};
  if (view.index.kind == IndexKind::kTree) {
    index.kind = SpatialIndex::Kind::kTree;
    for (const Box3f& box : engine.cache.index(species).node_boxes())
      index.nodes.push_back({box.low.at, box.high.at});
  } else if (view.index.kind == IndexKind::kGrid) {
    index.kind = SpatialIndex::Kind::kGrid;
    for (std::size_t k = 0; k < 3; ++k) {
      const Cells::Axis& axis = view.index.cells.axes[k];
      index.grid.origin[k] = axis.origin;
      index.grid.cells_per_unit[k] = axis.per_length;
      index.grid.first[k] = axis.first;
      index.grid.last[k] = axis.last;
    }
  }
  return index;
}

std::vector<Vector> sample_turbulence(World& world, std::uint32_t species,
                                      std::span<const Vector> points) {
  const DefaultFloats floats;
  Engine& engine = WorldAccess::engine(world);
  species = species_index(engine.unsettled(), species);
  return to_vectors(turbulence_at(engine, species, checked_points(points, engine.model().bounds)));
}

std::vector<RouteSample> sample_route(World& world, std::string_view goal, std::uint32_t species,
                                      std::span<const Vector> points) {
  const DefaultFloats floats;
  Engine& engine = WorldAccess::engine(world);
  const std::size_t index = goal_index(engine.model(), goal);
  species = species_index(engine.unsettled(), species);
  const std::vector<Vec3f> checked = checked_points(points, engine.model().bounds);

  const StepView& view = engine.view();
  const GoalView& target = view.goals[index];
  const std::span<const Role> roles = engine.model().species[species].roles();
  const auto pulled = std::find_if(roles.begin(), roles.end(),
                                   [&](const Role& role) { return target.species[role.index]; });
  const GoalRoutes* routes = engine.unsettled().goals.routes(engine.model().goals[index]);
  if (!routes || pulled == roles.end()) return {};
  const SolidSet solids = view.solids.stopping(pulled->index);
  const bool walks = pulled->gait == Gait::kWalk && view.bounds.dimensions == 3;
  std::vector<RouteSample> samples(checked.size());
  for (std::size_t i = 0; i < checked.size(); ++i) {
    Vec3d point(view.bounds.wrapped(checked[i]));
    if (walks) point[1] = support_under(solids, point).height + lift_of(solids, *pulled, point);
    const RouteView::Advice advice =
        routes->advice_at(pulled->index, point, Vec3d(target.position), solids);
    samples[i] = {advice.direction.at, advice.kind == RouteView::Advice::kDetour};
  }
  return samples;
}

Vector goal_position(World& world, std::string_view goal) {
  const DefaultFloats floats;
  Engine& engine = WorldAccess::engine(world);
  const std::size_t index = goal_index(engine.model(), goal);
  return engine.view().goals[index].position.at;
}

std::vector<Vector> perch_spots(const World& world, std::string_view perch) {
  // Unlike a goal or an obstacle, a perch is named in the model without its section.
  constexpr std::string_view kSection = "perches.";
  const std::vector<Perch>& perches = WorldAccess::model(world).perches;
  const Perch* found =
      perch.starts_with(kSection) ? find_named(perches, perch.substr(kSection.size())) : nullptr;
  if (!found) refuse_path(perches, perch, "perch", kSection);
  if (found->on.empty()) return to_vectors(found->spots);
  const DefaultFloats floats;
  const WorldState& state = WorldAccess::engine(world).settled();
  const Perches current({*found}, &state.solids, state.perches);
  std::vector<Vector> spots;
  spots.reserve(current.spots());
  for (std::uint32_t spot = 0; spot < current.spots(); ++spot)
    spots.push_back(current.place(spot).at);
  return spots;
}

std::vector<Vector> stream_curve(const World& world, std::string_view goal) {
  const Model& model = WorldAccess::model(world);
  const Stream* stream = model.goals[goal_index(model, goal)].stream.get();
  if (!stream) return {};
  const SplineView spline = stream->spline.view();
  std::vector<Vector> points(spline.segments + 1);
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = spline.get(i, SplineView::kPosition).at;
  return points;
}

double loop_period(const World& world, std::uint32_t species, std::uint32_t state) {
  const WorldState& now = WorldAccess::engine(world).unsettled();
  const Species& own = now.model.species[species_index(now, species)];
  if (state >= own.roles().size())
    fail_with({ErrorCode::kNotFound}, "species.{} has no state {}", own.name, state);
  return now.model.loop_period(own.role(state).index);
}

TriangleMesh collision_mesh(const World& world, std::string_view solid) {
  const DefaultFloats floats;
  Obstacle local = solid_named(world, solid);
  local.at = local.rotation = {};
  Triangles triangles = triangles_of(local, world.dimensions());
  return {to_vectors(triangles.vertices), std::move(triangles.corners)};
}

std::shared_ptr<const void> mesh_asset(const World& world, std::string_view solid) {
  const Obstacle& obstacle = solid_named(world, solid);
  if (obstacle.mesh) return obstacle.mesh;
  return obstacle.heights;
}

std::vector<Vector> periodic_images(const World& world, std::string_view solid) {
  const DefaultFloats floats;
  Engine& engine = WorldAccess::engine(world);
  const std::size_t index = solid_index(world, solid);
  const Images& images = engine.settled().solids.images(index);
  std::vector<Vector> offsets(images.count());
  for (std::size_t i = 0; i < offsets.size(); ++i)
    offsets[i] = Vec3f(images.shift(engine.model().bounds, i)).at;
  return offsets;
}

std::vector<RayHit> raycast_all(const World& world, Vector from, Vector to) {
  const DefaultFloats floats;
  Engine& engine = WorldAccess::engine(world);
  const Vec3d start(checked_point(from, engine.model().bounds));
  const Vec3d end(checked_point(to, engine.model().bounds));
  const SolidSet solids = engine.settled().solids.set();
  // A ray of no width could slip between two triangles by rounding.
  const Sweep ray{start, end - start, solids.skin(start) / 1024};
  Box3d box{start, start};
  box.add(end);

  // A solid has an entry for each of its parts and images, and those come one after the other.
  std::vector<RayHit> hits;
  solids.for_each_in(box, [&](const SolidSet::Entry& entry, const Solid& solid) {
    const std::optional<Hit> hit = solid.contains(start) ? Hit{}
                                   : start == end        ? std::nullopt
                                                         : solid.hit(ray);
    if (!hit) return;
    const Handle handle = world.handle(engine.model().obstacles[entry.obstacle].name);
    const auto distance = static_cast<float>(hit->time * length(ray.move));
    if (hits.empty() || hits.back().obstacle != handle) hits.push_back({handle, distance});
    hits.back().distance = std::min(hits.back().distance, distance);
  });
  std::stable_sort(hits.begin(), hits.end(),
                   [](const RayHit& a, const RayHit& b) { return a.distance < b.distance; });
  return hits;
}

std::optional<Vector> find_free_point(const World& world, std::uint32_t species, Vector point) {
  const DefaultFloats floats;
  Engine& engine = WorldAccess::engine(world);
  const Species& own = engine.model().species[species_index(engine.unsettled(), species)];
  const Bounds& bounds = engine.model().bounds;
  const Vec3f confined = bounds.confined(checked_point(point, bounds));
  const std::optional<Vec3f> found =
      free_point(engine.settled().solids.set().stopping(own.role(own.start).index), confined);
  if (!found) return std::nullopt;
  return found->at;
}

double nominal_speed(const Scene& scene, std::string_view path) {
  const DefaultFloats floats;
  if (const Key key = parse_key(path); key.section == Section::kSpecies && key.item) {
    const Lookup species = Lookup(SceneAccess::settings(scene)).item_of(key);
    if (key.within.empty()) return volery::nominal_speed(species);
    for (const Lookup& state : species.states())
      if (state.path() == key.path()) return volery::nominal_speed(state);
  }
  fail_with({ErrorCode::kNotFound, std::string(path)}, "the scene has no species or state \"{}\"",
            excerpt(path));
}

}  // namespace volery::debug
