#include "world/behavior/sensing.hpp"

#include <algorithm>
#include <bit>

#include "cpu/step_path.hpp"
#include "world/parts.hpp"

namespace volery {
namespace {

bool can_arrive(const Model& model, const Species& species) {
  return std::any_of(model.goals.begin(), model.goals.end(), [&](const Goal& goal) {
    return goal.arrive > 0 &&
           std::any_of(species.roles().begin(), species.roles().end(),
                       [&](const Role& role) { return goal.species[role.index]; });
  });
}

void sweep_sink(const StepView& world, const Scans& scans, const SpeciesView& species,
                const Sink& sink, std::size_t index) {
  world.bounds.for_each_shift([&](Vec3d shift) {
    const Vec3d center = sink.at + shift;
    const double radius = sink.radius + species.max_displacement;
    const auto reach =
        static_cast<float>(radius + 1e-6 * (radius + largest(absolute(center))));  // for rounding
    const Box3f point{Vec3f(center), Vec3f(center)};
    if (species.size == 0 || species.index.bounds.distance2(point.low) > reach * reach) return;
    scans.list_runs(species.index, world.bounds.dimensions, point, reach, [&](Range run) {
      for (std::uint32_t slot = run.begin; slot < run.end; ++slot) {
        const Vec3f offset = species.position_at(slot) - point.low;
        if (dot(offset, offset) > reach * reach || species.sleeps(slot) ||
            !sink.species[&species.role_at(slot) - world.species.data()])
          continue;
        const StepPath path(world, species, slot);
        find_approach(world.bounds, path, {sink.at, {}}, sink.radius,
                      [&](const Approach& approach) {
                        PendingEvent event = species.make_event(PendingEvent::kSunk, slot, index);
                        event.position = world.bounds.wrapped(Vec3f(path.at(approach.entry)));
                        event.order = approach.entry;
                        world.event_queue->add(event);
                        return true;
                      });
      }
      return true;
    });
  });
}

bool has_encounters(const WorldState& world, const StepCache& cache) {
  const std::span<const Flock> flocks = world.boids.layout();
  return has_deaths(world, cache) ||
         std::any_of(flocks.begin(), flocks.end(),
                     [](const Flock& flock) { return flock.keeps(kArrival); });
}

}  // namespace

bool has_deaths(const WorldState& world, const StepCache& cache) {
  const std::span<const SpeciesView> all = cache.species();
  return !world.model.sinks.empty() ||
         std::any_of(all.begin(), all.end(), [](const SpeciesView& view) { return view.hunted; });
}

void keep_arrival_columns(WorldState& world) {
  for (const Species& species : world.model.species)
    if (const bool arrives = can_arrive(world.model, species);
        arrives != world.boids.layout()[species.index].keeps(kArrival))
      world.boids.write_in_place()[species.index].keep_if(arrives, kArrival);
}

bool needs_sensing(const WorldState& world, const StepCache& cache) {
  const std::vector<Species>& all = world.model.species;
  return has_encounters(world, cache) || std::any_of(all.begin(), all.end(), [](auto& species) {
           return !species.triggers.empty();
         });
}

void sense(WorldState& world, StepCache& cache, const StepView* view) {
  cache.event_queue().clear();
  if (!world.model.obstacles.empty()) {
    // Hits come now and then, and shouldn't make a steady step allocate.
    const std::size_t usual =
        std::clamp<std::size_t>(std::bit_ceil(world.boids.count()), 256, 16384);
    cache.event_queue().reserve(usual);
    world.events.reserve(usual);
  }
  if (!needs_sensing(world, cache)) return;
  world.boids.write_through_view();
  cache.find_trigger_subjects(world.model);
  for (const Species& species : world.model.species)
    if (!species.triggers.empty())
      for_parts(world.runner, view->species[species.index].size, 2048,
                [&](Range slots) { world.kernels.watch_triggers(*view, species.index, slots); });
}

void find_encounters(WorldState& world, StepCache& cache) {
  if (!has_encounters(world, cache)) return;
  const StepView& view = cache.view_of_moves(world, has_deaths(world, cache));
  for (const SpeciesView& species : view.species) {
    if (species.hunted || species.arrivals)
      for_parts(world.runner, species.size, 2048,
                [&](Range slots) { world.kernels.find_encounters(view, species.species, slots); });
    for (std::size_t i = 0; i < world.model.sinks.size(); ++i)
      sweep_sink(view, world.scans, species, world.model.sinks[i], i);
  }
}

}  // namespace volery
