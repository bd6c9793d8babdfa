#include "world/step/step.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/text.hpp"
#include "world/behavior/emitters.hpp"
#include "world/behavior/sensing.hpp"
#include "world/direction/casting.hpp"
#include "world/pose/poses.hpp"
#include "world/step/steer_and_move.hpp"

namespace volery {
namespace {

/// Null if a GPU takes the step and needs nothing of the host's index.
const StepView* build_index(Engine& engine, bool tries_gpu) {
  WorldState& world = engine.unsettled();
  keep_arrival_columns(world);
  const std::vector<Species>& species = world.model.species;
  if (std::any_of(species.begin(), species.end(), std::mem_fn(&Species::has_lod)))
    return engine.profiler.time(&Profile::build_index,
                                [&] { return &engine.cache.view(world, assign_lod(world)); });
  // The host sums up a flock that is followed as a whole, even for a GPU.
  const std::span<const SpeciesView> all = engine.cache.species();
  const bool is_needed =
      !tries_gpu || needs_sensing(world, engine.cache) ||
      std::any_of(all.begin(), all.end(), [](auto& each) { return each.sees_whole_flock; });
  return is_needed ? &engine.view() : nullptr;
}

}  // namespace

// The first two phases, apply_edits and build_index, are timed in `Engine`, since a query may run
// them early.
void step_once(Engine& engine, StepSlice slice) {
  Profiler& profiler = engine.profiler;
  WorldState& world = slice.is_first() ? engine.committed() : engine.unsettled();
  const double time_before = world.time();
  const bool tries_gpu = engine.device.is_chosen();
  if (slice.is_first()) {
    engine.device.begin_step();
    profiler.time(&Profile::sense, [&] { cast_boids(world); });
    const StepView* view = build_index(engine, tries_gpu);
    profiler.time(&Profile::sense, [&] { sense(world, engine.cache, view); });
  }
  profiler.time(&Profile::steer_and_move, [&] {
    if (tries_gpu && engine.device.step()) return;
    // A GPU that gave up, or whose step is verified, may have changed the order of the boids.
    steer_and_move(world, tries_gpu ? engine.view() : engine.cache.latest_view(), slice);
    engine.device.verify_step();
    if (slice.is_last()) profiler.time(&Profile::update_poses, [&] { update_poses(world); });
  });
  if (!slice.is_last()) return;
  ++world.clock.step;
  world.clock.left_over.reset();
  profiler.time(&Profile::resolve_events, [&] {
    find_encounters(world, engine.cache);
    engine.event_resolver.resolve(world, engine.cache.event_queue());
  });
  profiler.time(&Profile::move_obstacles, [&] {
    world.formations.spin(world.model);
    engine.pending.move_obstacles(world);
  });
  profiler.time(&Profile::update_routes, [&] {
    world.goals.update_routes(world.model, world.solids.set(), world.time(), world.boids.count());
  });
  profiler.time(&Profile::spawn, [&] { run_emitters(world, time_before); });
  engine.device.end_step();
}

void step(Engine& engine, std::uint64_t steps, CueRunner run_cues) {
  engine.unsettled().events.clear();
  for (std::uint64_t i = 0; i < steps; ++i) {
    run_cues(engine.unsettled().time());
    step_once(engine);
  }
}

double steps_in_frame(const Model& model, double seconds, int max_steps) {
  if (!std::isfinite(seconds) || seconds < 0)
    fail("advance takes a finite time of 0 seconds or more, not {}", seconds);
  if (max_steps < 0) fail("the most steps to advance must be 0 or more, not {}", max_steps);
  return std::min(seconds / model.dt, 1e15);
}

int advance(Engine& engine, double seconds, int max_steps, CueRunner run_cues) {
  Clock& clock = engine.unsettled().clock;
  const double due =
      clock.left_over.value_or(0) + steps_in_frame(engine.model(), seconds, max_steps);
  const double whole = std::floor(due + kStepRounding);
  const int steps = static_cast<int>(std::min<double>(whole, max_steps));
  step(engine, steps, run_cues);
  clock.left_over = std::max(due - whole, 0.0);
  return steps;
}

}  // namespace volery
