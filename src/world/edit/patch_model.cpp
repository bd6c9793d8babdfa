// Applies a `ModelPatch` to a running world.
#include <algorithm>

#include "scene/by_name.hpp"
#include "world/edit/boid_storage.hpp"
#include "world/edit/model_edits.hpp"
#include "world/edit/set_model.hpp"
#include "world/state/columns.hpp"

namespace volery {
namespace {

/// Swaps all but the goals and obstacles between a model and a patch, so a second call undoes it.
void swap_all_but_places(Model& model, ModelPatch& patch) {
  std::swap(model.dt, patch.dt);
  std::swap(model.wind, patch.wind);
  std::swap(model.index, patch.index);
  for (Species& species : patch.species) std::swap(model.species[species.index], species);
  if (patch.perches) model.perches.swap(*patch.perches);
  if (patch.emitters) model.emitters.swap(*patch.emitters);
  if (patch.sinks) model.sinks.swap(*patch.sinks);
  if (patch.observers) model.observers.swap(*patch.observers);
  if (patch.formations) model.formations.swap(*patch.formations);
  if (patch.cues) model.cues.swap(*patch.cues);
}

/// Tries the patch's species and sites in the world's own model, which spares a copy of that.
PopulationChange check_all_but_places(Engine& engine, ModelPatch& patch,
                                      const EditIntents& intents) {
  WorldState& world = engine.unsettled();
  std::vector<std::uint32_t> kept, spawned;
  for (const Species& species : patch.species) {
    const Flock& flock = world.boids.layout()[species.index];
    const std::uint32_t wanted = wanted_size(flock, world.model.species[species.index], species,
                                             intents.recounted.contains(species.name));
    if (wanted == flock.size()) continue;
    for (const Flock& each : world.boids.layout().subspan(kept.size())) kept.push_back(each.size());
    spawned.resize(kept.size());
    kept[species.index] = std::min(flock.size(), wanted);
    spawned[species.index] = wanted - kept[species.index];
  }

  PopulationChange population;
  swap_all_but_places(world.model, patch);
  try {
    if (engine.device.is_required()) Device::refuse(unsupported_besides_places(world.model));
    if (!kept.empty())
      population = plan_population(world, kept, world.model, engine.solids(), spawned);
  } catch (...) {
    swap_all_but_places(world.model, patch);
    throw;
  }
  swap_all_but_places(world.model, patch);
  return population;
}

void apply_all_but_places(Engine& engine, ModelPatch& patch, const PopulationChange& population) {
  WorldState& world = engine.unsettled();
  if (!patch.species.empty() || patch.perches) world.solids.update_index();
  erase_boids(world, population.leaving);
  retime(world, patch.dt);
  swap_all_but_places(world.model, patch);
  prune_direction(world);
  std::vector<std::uint32_t> changed;
  changed.reserve(patch.species.size());
  for (const Species& species : patch.species) changed.push_back(species.index);
  if (!changed.empty()) {
    keep_columns(world, changed);
    engine.cache.set_species(world, changed);
    world.goals.invalidate_routes_in(
        {});  // No solid has changed, but a body may have another size.
  }
  if (patch.index != world.model.index) world.boids.edit_layout();
  if (!changed.empty() || patch.perches)
    migrate_boids(engine, patch.species, patch.perches ? &*patch.perches : nullptr, patch.dt);
  add_arrivals(world, population);
}

void erase_goal(WorldState& world, std::string_view path) {
  if (erase_from(world.model.goals, path)) world.goals.erase(path);
}

/// An obstacle is among the goals while it is a point, so whatever is new in one list leaves the
/// other.
void apply_places(Engine& engine, ModelPatch& patch, const SolidEdits& edits) {
  WorldState& world = engine.unsettled();
  for (const std::string& path : patch.erased_places) {
    erase_goal(world, path);
    PendingEdits::erase(world, path);
    world.handles.remove(path);
  }
  for (Goal& goal : patch.goals) {
    const std::string path = goal.name;
    world.goals.edit(find_named(world.model.goals, path), goal, world.time());
    if (!put_in(world.model.goals, std::move(goal))) continue;
    PendingEdits::erase(world, path);
    world.handles.add(path);
  }
  for (Obstacle& obstacle : patch.obstacles) {
    const std::string path = obstacle.name;
    if (!engine.pending.put(world, std::move(obstacle), edits)) continue;
    erase_goal(world, path);
    world.handles.add(path);
  }
}

}  // namespace

void patch_model(Engine& engine, ModelPatch patch, const EditIntents& intents) {
  WorldState& world = engine.editable();
  for (const Goal& goal : patch.goals) engine.device.check(goal);
  for (const Obstacle& obstacle : patch.obstacles) engine.device.check(obstacle);
  const PopulationChange population = check_all_but_places(engine, patch, intents);
  // A download can fail, so it comes before anything changes.
  const auto changes_columns = [&](const Species& species) {
    return needs_download(species, world.boids.layout()[species.index]);
  };
  if (!population.is_empty() ||
      std::any_of(patch.species.begin(), patch.species.end(), changes_columns))
    world.boids.write_through_view();
  std::vector<std::string> no_longer_solid = patch.erased_places;
  for (const Goal& goal : patch.goals)
    if (!patch.obstacles.empty()) no_longer_solid.push_back(goal.name);
  engine.pending.check_room(world, patch.obstacles, no_longer_solid, intents.solids);

  // The obstacles come first, since the room for the boids was found before anything else changed.
  apply_places(engine, patch, intents.solids);
  apply_all_but_places(engine, patch, population);
}

}  // namespace volery
