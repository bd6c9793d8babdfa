#include "world/edit/model_edits.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "scene/by_name.hpp"
#include "world/behavior/perching.hpp"
#include "world/behavior/spawn.hpp"
#include "world/edit/boid_edits.hpp"
#include "world/edit/boid_storage.hpp"
#include "world/edit/migrate_boids.hpp"
#include "world/edit/set_model.hpp"
#include "world/state/columns.hpp"

namespace volery {
namespace {

/// For each species of `of`, its index in another model.
std::vector<std::optional<std::uint32_t>> indices_in(const Model& other, const Model& of) {
  std::vector<std::optional<std::uint32_t>> indices;
  indices.reserve(of.species.size());
  for (const Species& species : of.species) {
    const Species* found = find_named(other.species, species.name);
    indices.push_back(found ? std::optional(found->index) : std::nullopt);
  }
  return indices;
}

void spawn_all(WorldState& world) {
  std::size_t total = 0;
  for (const Species& species : world.model.species) total += species.count;
  world.boids.reserve_ids(total, world.model.bounds.dimensions);
  for (const Species& species : world.model.species) {
    world.boids.write()[species.index].reserve(species.count);
    const Spawner spawner(world.model, world.solids, species.index);
    for (std::uint32_t i = 0; i < species.count; ++i) {
      const Boid boid = spawner.boid(next_id(world));
      append_boid(world, boid, boid.id);
    }
  }
}

/// What `known` has baked for the same meshes is shared.
Solids solids_in(const Model& model, const SavedState& state, const Solids& known) {
  Solids solids(model, known);
  for (std::size_t i = 0; i < model.obstacles.size(); ++i)
    solids.set_state(i, state.solids.empty() ? SolidState{} : state.solids[i]);
  solids.settle();
  return solids;
}

/// Replaces all of a world.
void assign_state(Engine& engine, Model model, SavedState state, IdTable ids, Solids solids,
                  Perches perches, Goals goals, Formations formations) {
  WorldState& world = engine.unsettled();
  world.solids = std::move(solids);
  world.perches = std::move(perches);
  engine.pending = {};
  world.goals = std::move(goals);
  world.formations = std::move(formations);
  world.incidents.clear();
  world.origin_shift = state.shift;
  world.has_poses = state.has_poses;
  world.has_animation =
      state.has_poses && std::any_of(state.flocks.begin(), state.flocks.end(),
                                     [](const Flock& flock) { return flock.keeps(kAnimation); });
  world.boids.assign(std::move(state.flocks), std::move(ids));
  world.handles = std::move(state.handles);
  set_model(engine, std::move(model));
  rebuild_perches(world, &world.solids);
  world.events.clear();
  world.clock = state.clock;
  if (state.may_be_in_solids && !world.model.obstacles.empty())
    engine.pending.test_all_boids(world);
}

}  // namespace

void start_world(Engine& engine, Model model, std::optional<std::span<const Boid>> boids) {
  WorldState& world = engine.unsettled();
  world.boids.assign(std::vector(model.species.size(), Flock(model.bounds.dimensions)), {});
  world.solids = Solids(model, {});
  world.solids.settle();
  world.handles.sync(model);
  world.perches = Perches(model.perches, &world.solids, {});
  set_model(engine, std::move(model));
  if (boids) {
    add_first_boids(engine, *boids);
  } else {
    spawn_all(world);
  }
  // So far, the boids are only known to have room in the state that they start in.
  if (!world.model.obstacles.empty() && world.model.has_states())
    engine.pending.check_room(world, world.model, world.solids, true);
}

void replace_model(Engine& engine, Model model, const EditIntents& intents) {
  WorldState& world = engine.editable();
  const Model& old = world.model;
  if (model.bounds.dimensions != old.bounds.dimensions)
    fail_with(
        {.code = ErrorCode::kConflict, .path = "world.size"},
        "a running {0}D world takes {0} numbers for world.size and for every place and direction",
        old.bounds.dimensions);
  engine.device.check(model);
  Solids solids = PendingEdits::solids_for(world, model, intents.solids);

  const auto old_indices = indices_in(old, model), new_indices = indices_in(model, old);
  std::vector<std::uint32_t> kept(old.species.size()), spawned;
  for (const Species& species : model.species) {
    spawned.push_back(species.count);
    const std::optional<std::uint32_t> before = old_indices[species.index];
    if (!before) continue;
    const Flock& flock = world.boids.layout()[*before];
    const std::uint32_t wanted =
        wanted_size(flock, old.species[*before], species, intents.recounted.contains(species.name));
    kept[*before] = std::min(flock.size(), wanted);
    spawned.back() = wanted - kept[*before];
  }
  const PopulationChange population = plan_population(world, kept, model, solids, spawned);
  const bool has_same_species = old_indices.size() == new_indices.size() &&
                                std::all_of(old_indices.begin(), old_indices.end(),
                                            [](auto index) { return index.has_value(); });
  const bool changes_boids =
      !population.is_empty() || !has_same_species ||
      std::any_of(model.species.begin(), model.species.end(), [&](const Species& species) {
        return needs_download(species, world.boids.layout()[species.index]);
      });
  // A download can fail, so it comes before anything changes.
  if (changes_boids) world.boids.write_through_view();
  engine.pending.check_room(world, model, solids, changes_boids);

  engine.pending.replace(world, model, std::move(solids));
  world.handles.sync(model);
  world.goals.edit(old, model, world.time());
  erase_boids(world, population.leaving);
  world.events.renumber_species(new_indices);
  if (!has_same_species) world.boids.reorder_species(old_indices, model.bounds.dimensions);
  const Model before = set_model(engine, std::move(model));
  migrate_boids(engine, before.species, &before.perches, before.dt);
  add_arrivals(world, population);
}

void shift_origin(Engine& engine, Model model, Vec3d by) {
  WorldState& world = engine.committed();
  const std::span<Flock> flocks = world.boids.write();
  Solids solids(model, world.solids, world.clock.step);
  for (std::size_t i = 0; i < model.obstacles.size(); ++i) {
    SolidState state = world.solids.state(i);
    if (state.move) state.move->from.at += by;
    solids.set_state(i, state);
  }
  solids.settle();
  world.solids = std::move(solids);
  for (Flock& flock : flocks)
    for (const Column column : {kPosition, kLastPosition})
      for (std::uint32_t slot = 0; flock.keeps(column) && slot < flock.size(); ++slot)
        flock.set(column, slot,
                  Box3f{{}, {}}.grown(kFarthest).clamp(Vec3f(Vec3d(flock.get(column, slot)) + by)));
  world.origin_shift += by;
  world.goals.shift(model);
  world.formations.shift(by);
  set_model(engine, std::move(model));
  if (!world.model.perches.empty()) migrate_spots(world, &world.solids, false);
  // Rounding may have put a boid past a wall or into a solid.
  engine.pending.test_all_boids(world);
}

void load_state(Engine& engine, Model model, SavedState state) {
  IdTable ids = check_saved_state(state, model);
  state.handles.sync(model);
  Solids solids = solids_in(model, state, engine.unsettled().solids);
  Perches perches(model.perches, &solids, engine.unsettled().perches);
  check_claims(state, perches.spots());
  Goals goals(model, std::move(state.goals));
  Formations formations(model, std::move(state.formations));
  assign_state(engine, std::move(model), std::move(state), std::move(ids), std::move(solids),
               std::move(perches), std::move(goals), std::move(formations));
}

void copy_state(Engine& engine, Engine& other) {
  const WorldState& from = other.committed();
  const std::span<const Flock> flocks = from.boids.read();
  SavedState state{from.clock,
                   from.boids.ids().next_id(),
                   from.has_poses,
                   from.handles,
                   {flocks.begin(), flocks.end()},
                   {},
                   {},
                   from.origin_shift};
  for (std::size_t i = 0; i < from.model.obstacles.size(); ++i)
    state.solids.push_back(from.solids.state(i));
  engine.device.copy_choice(other.device);
  Solids solids = solids_in(from.model, state, from.solids);
  assign_state(engine, from.model, std::move(state), from.boids.ids(), std::move(solids),
               from.perches, from.goals, from.formations);
  engine.unsettled().incidents = from.incidents;
}

void mirror_state(Engine& engine, Engine& other) {
  WorldState& world = engine.unsettled();
  // This names every member, so a new one doesn't compile until it is judged here.
  auto& [runner, simd, scans, kernels, model, handles, clock, origin_shift, boids, solids, goals,
         formations, perches, events, incidents, has_poses, has_animation] = other.unsettled();
  engine.pending = {};
  world.clock = clock;
  world.origin_shift = origin_shift;
  world.boids.copy_from(boids, runner);
  world.solids.copy_from(solids);
  world.goals = goals;
  world.formations = formations;
  world.perches = perches;
  world.events.swap(events);
  world.incidents = incidents;
  world.has_poses = has_poses;
  world.has_animation = has_animation;
}

}  // namespace volery
