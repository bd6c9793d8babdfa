#include "world/edit/set_model.hpp"

#include <numeric>

#include "scene/by_name.hpp"
#include "world/behavior/perching.hpp"
#include "world/behavior/timers.hpp"
#include "world/edit/boid_storage.hpp"
#include "world/edit/migrate_boids.hpp"
#include "world/pose/clips.hpp"
#include "world/pose/orientation.hpp"
#include "world/state/columns.hpp"

namespace volery {

void keep_columns(WorldState& world, std::span<const std::uint32_t> species) {
  for (const std::uint32_t index : species) {
    Flock& flock = world.boids.edit_layout()[index];
    const Species& own = world.model.species[index];
    keep_behavior_columns(flock, own);
    const auto seeks_nearest = [](const Role& role) { return role.vision.nearest > 0; };
    if (seeks_nearest(own) || std::any_of(own.states.begin(), own.states.end(), seeks_nearest))
      flock.keep(kNearestHint);
    if (world.has_poses) keep_orientations(flock);
    if (world.has_animation) flock.keep(kAnimation);
    keep_mixers(flock, own, world.has_animation);
  }
}

void retime(WorldState& world, double dt) {
  if (dt != world.model.dt) world.clock.start_epoch(world.time());
  world.solids.set_dt(dt, world.clock.step);
}

void prune_direction(WorldState& world) {
  world.formations.prune(world.model);
  if (world.model.cues.empty()) world.clock.cued_time.reset();
}

Model set_model(Engine& engine, Model model) {
  WorldState& world = engine.unsettled();
  retime(world, model.dt);
  std::swap(world.model, model);
  std::vector<std::uint32_t> all(world.model.species.size());
  std::iota(all.begin(), all.end(), 0U);
  keep_columns(world, all);
  prune_direction(world);
  engine.cache.set_model(world);
  return model;
}

void migrate_boids(Engine& engine, std::span<const Species> old_species,
                   const std::vector<Perch>* old_perches, double old_dt) {
  WorldState& world = engine.unsettled();
  const bool perches_differ = old_perches && *old_perches != world.model.perches;
  const std::vector<Id> riders =
      perches_differ ? migrate_spots(world, nullptr, true) : std::vector<Id>();
  SpeciesSet migrated;
  bool states_differ = false, has_lost_species = false;
  for (const Species& old : old_species) {
    const Species* species = find_named(world.model.species, old.name);
    has_lost_species = has_lost_species || !species;
    if (!species) continue;
    if (old_dt != world.model.dt && !species->states.empty())
      rescale_timers(world.boids.write_in_place()[species->index],
                     static_cast<std::uint32_t>(world.clock.step), old_dt / world.model.dt);
    if (has_same_states(old, *species)) continue;
    states_differ = true;
    migrated.set(species->index);
    migrate_states(world, species->index, old);
  }
  // A boid whose spot has gone needs another footing.
  for (const Species& species : world.model.species)
    if (perches_differ && !migrated[species.index]) migrate_states(world, species.index, species);

  for (const Species& old : old_species) {
    const Species* species = find_named(world.model.species, old.name);
    if (!species || !species->mixes_clips() || has_same_clips(old, *species)) continue;
    Flock& flock = world.boids.write_in_place()[species->index];
    reset_clips(world, *species, flock, {0, flock.size()});
  }

  engine.pending.add_riders(world, riders);
  // A boid that has lost its state may be stopped by other solids now.
  if (states_differ && !world.model.obstacles.empty()) engine.pending.test_all_boids(world);
  // A species may have dropped its claims along with their column.
  if ((states_differ || has_lost_species) && world.perches.spots() > 0)
    rebuild_perches(world, nullptr);
}

void add_arrivals(WorldState& world, const PopulationChange& change) {
  reserve_boids(world, change.arriving);
  for (const Boid& boid : change.arriving) append_boid(world, boid, boid.id);
}

}  // namespace volery
