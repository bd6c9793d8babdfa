// A device proves itself on a small scene before it is trusted.
#include <algorithm>

#include "world/edit/model_edits.hpp"
#include "world/query/queries.hpp"
#include "world/step/steer_and_move.hpp"

namespace volery {
namespace {

/// It divides, takes roots, draws, wraps and bounces, and any slip in that spreads to all boids.
Model trial_model() {
  Model model;
  model.bounds = {3, {-3, 0, 1}, {4, 6, 7}, {Edge::kWrap, Edge::kBounce, Edge::kWrap}};
  model.dt = 0.1;
  Species& bird = model.species.emplace_back();
  bird.name = "bird";
  bird.count = 500;
  bird.mass = 1;
  bird.flocks_with.set(0);
  bird.vision = {1.5, 250};
  bird.cohesion = {1};
  bird.alignment.weight = 1.3;
  bird.separation = {0.7, 0.6, Falloff::kInverseSquare};
  bird.speed = {1, 3, 0.2};
  bird.limits = {9, 200};
  bird.turbulence = {2, 3, 1};
  bird.wander = {1, 1};
  return model;
}

}  // namespace

void Device::run_trial() {
  // A fault in the trial leaves this to be tried again.
  static const bool exact = [] {
    constexpr int kSteps = 8;
    const std::unique_ptr<gpu::Flocks> device = gpu::Flocks::open();
    std::array<std::vector<Boid>, 2> results;
    for (const bool on_device : {false, true}) {
      Engine engine({1, "auto", nullptr});
      start_world(engine, trial_model(), {});
      WorldState& world = engine.committed();
      if (on_device) device->upload(world.boids.write());
      for (; world.clock.step < kSteps; ++world.clock.step) {
        if (on_device) {
          const StepView& view = engine.cache.view_without_boids(world);
          device->step(view, engine.cache.search_plans(world), world.runner);
        } else {
          steer_and_move(world, engine.view());
        }
      }
      if (on_device) device->download(world.boids.write());
      results[on_device].resize(world.boids.count());
      read_boids(world, 0, results[on_device]);
    }
    const auto same = [](const Boid& a, const Boid& b) {
      return a.position == b.position && a.velocity == b.velocity;
    };
    return std::equal(results[0].begin(), results[0].end(), results[1].begin(), same);
  }();
  if (!exact) throw gpu::Fault("failed its trial: a small flock came out other than on the CPU");
}

}  // namespace volery
