#include "cli/fauna_workloads.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "cli/workload_parts.hpp"

namespace volery::cli {
namespace {

constexpr std::array kStates{"calm", "keen", "shy", "wild"};

double box_side(const Scene& scene) { return scene.get("world.size").list()[0].number(); }

/// The worst case: every packet holds all states.
void mix_states(World& world) {
  std::array<std::vector<Id>, kStates.size()> ids;
  for (const Boid& boid : world.boids()) ids[hash32(boid.id) % ids.size()].push_back(boid.id);
  for (std::size_t i = 0; i < ids.size(); ++i) world.set_state(ids[i], kStates[i]);
}

/// Some find the nearest spot taken, and have a way to go.
void take_seats(World& world) {
  const auto sits = [](const Boid& boid) { return boid.velocity == Vector{}; };
  for (int round = 0; round < 50; ++round) {
    world.step(30);
    if (const std::vector<Boid> boids = world.boids();
        std::all_of(boids.begin(), boids.end(), sits))
      return;
  }
}

/// The born take the room of those who die, so the flock stays evenly dense.
void move_sites(World& world) {
  RandomStream draws(kSeed, static_cast<Id>(world.steps()));
  const Value at = list(point_in_cube(draws, box_side(world.scene())));
  for (const char* path : {"sinks.pit.at", "emitters.nest.at"}) world.set(path, at);
}

}  // namespace

Workload in_four_states(Workload plain) {
  for (std::size_t i = 0; i < kStates.size(); ++i) {
    const std::string state = fmt::format("species.boid.states.{}.", kStates[i]),
                      trigger = fmt::format("species.boid.triggers.end_{}.", kStates[i]);
    const auto more = static_cast<double>(i);
    plain.scene.set(state + "cohesion.weight", 0.7 + 0.2 * more);
    plain.scene.set(state + "alignment.weight", 2.6 - 0.4 * more);
    plain.scene.set(state + "separation.radius", 0.4 - 0.02 * more);
    plain.scene.set(state + "vision.angle", 240 + 20 * more);
    plain.scene.set(state + "speed.max", 2.4 + 0.4 * more);
    plain.scene.set(trigger + "from", kStates[i]);
    plain.scene.set(trigger + "to", kStates[(i + 1) % kStates.size()]);
    i % 2 == 0 ? plain.scene.set(trigger + "rate", 0.3)
               : plain.scene.set(trigger + "after", {0, 6});
  }
  plain.prepare = mix_states;
  return plain;
}

// The trigger never fires, so every boid tests it in every step.
Workload with_wide_trigger(Workload plain) {
  for (const char* state : {"calm", "lonely"})
    plain.scene.set(fmt::format("species.boid.states.{}.speed.max", state), 3);
  plain.scene.set("species.boid.triggers.alone.to", "lonely");
  plain.scene.set("species.boid.triggers.alone.far", "boid");
  plain.scene.set("species.boid.triggers.alone.radius", 20);
  return plain;
}

Workload on_foot(Workload hills) {
  hills.scene.set("species.boid.gait", "walk");
  return hills;
}

Workload with_collisions(Workload plain) {
  plain.scene.set("species.boid.body.collides", true);
  return plain;
}

Workload on_perches(Workload plain) {
  plain.boids = World(plain.scene).boids();
  Value::List spots;
  for (Boid& boid : *plain.boids) {
    spots.push_back(list(Vec3d(Vec3f(boid.position))));
    boid.velocity = {};
  }
  plain.scene.set("perches.twigs.points", spots);
  plain.scene.set("species.boid.gait", "perch");
  plain.prepare = take_seats;
  return plain;
}

Workload with_churn(Workload plain, const WorkloadSize& size) {
  constexpr double kShare = 0.01;
  const double side = box_side(plain.scene);
  for (const char* path : {"sinks.pit.radius", "emitters.nest.radius"})
    plain.scene.set(path, side * std::cbrt(kShare * 3 / 4 / std::numbers::pi));

  plain.scene.set("emitters.nest.rate", kShare * size.boids / plain.scene.get("world.dt").number());
  plain.scene.set("emitters.nest.limit", std::min(std::ceil(1.1 * size.boids), double{kMaxBoids}));
  plain.edit = move_sites;
  return plain;
}

}  // namespace volery::cli
