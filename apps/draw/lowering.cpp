#include "draw/lowering.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "draw/studio.hpp"

namespace volery::draw {
namespace {

// All are in seconds.
constexpr double kFrameBudget = 0.014;   // what a frame can spare for stepping
constexpr double kChosenBudget = 0.1;    // what a step may take for a count that the user chose
constexpr double kLongestStep = 0.05;    // of simulated time
constexpr double kShortestTurn = 0.006;  // a browser's clock may count whole milliseconds
constexpr double kLongestRepeated = 0.08;

double mean_step_seconds(World& world) {
  const auto start = std::chrono::steady_clock::now();
  for (int steps = 1;; ++steps) {
    world.step();
    const std::chrono::duration<double> passed = std::chrono::steady_clock::now() - start;
    if (passed.count() >= kShortestTurn) return passed.count() / steps;
  }
}

/// The largest flock that was timed.
struct Trial {
  double boids = 0, seconds = 0;

  /// Twice the boids take from two to four times as long.
  double affordable(double budget, double wanted) const {
    const double room = budget / std::max(seconds, 1e-9);
    if (room >= 2) return wanted;
    return std::min(std::max(boids * std::min(room, std::sqrt(room)), Lowering::kFewestBoids),
                    wanted);
  }
};

double wanted_count(const Scene& scene) {
  return std::min(total_count(scene), Lowering::kMostBoids);
}

Trial time_up_to(const Scene& scene, double budget) {
  Trial trial;
  for (int doublings = 1; 2 * trial.seconds <= budget; ++doublings) {
    const double boids = std::ldexp(Lowering::kFewestBoids, doublings);
    if (boids >= wanted_count(scene)) break;
    trial = {boids, step_seconds(scene, boids)};
  }
  return trial;
}

}  // namespace

std::string count_path(std::string_view species) {
  return "species." + std::string(species) + ".count";
}

double total_count(const Scene& scene) {
  double total = 0;
  for (const std::string& name : scene.names("species"))
    total += scene.get(count_path(name)).number();
  return total;
}

int steps_to_merge(const Scene& scene) {
  // Without the three rules it is a researcher's model, whose results depend on its step.
  for (const std::string& name : scene.names("species"))
    if (!scene.applies("species." + name + ".cohesion.weight")) return 1;
  return static_cast<int>(
      std::clamp(kLongestStep / scene.get("world.dt").number() + 1e-6, 1.0, 8.0));
}

void Lowering::thin_to(const Scene& asked, double total) {
  constexpr double kNeverThinned = 10;
  counts.clear();
  share = total < total_count(asked) ? total / total_count(asked) : 1;
  if (share == 1) return;
  for (const std::string& name : asked.names("species")) {
    const Value count = asked.get(count_path(name));
    const double shown =
        std::max(std::min(count.number(), kNeverThinned), rounded(count.number() * share, 2));
    counts[name] = {count.whole(), std::min(static_cast<std::int64_t>(shown), count.whole())};
  }
}

Scene Lowering::applied_to(const Scene& asked) const {
  Scene scene = asked;
  if (const int steps = steps_to_merge(asked); slows_steps && steps > 1)
    scene.set("world.dt", steps * asked.get("world.dt").number());
  for (const auto& [name, limit] : counts) {
    if (!asked.has_item(count_path(name))) continue;
    const std::int64_t count = asked.get(count_path(name)).whole();
    scene.set(count_path(name), count <= limit.asked ? std::min(count, limit.shown)
                                                     : limit.shown + count - limit.asked);
  }
  for (const std::string& name : asked.names("emitters"))
    if (const std::string limit = "emitters." + name + ".limit"; share < 1)
      scene.set(limit, std::ceil(asked.get(limit).number() * share));
  return scene;
}

double step_seconds(const Scene& scene, double total) {
  Lowering thinned;
  thinned.thin_to(scene, total);
  World world(thinned.applied_to(scene));
  world.step();  // The first step takes its memory.
  double seconds = mean_step_seconds(world);
  // A device is often busy with something else for a moment.
  for (int turn = 1; turn < 3 && seconds < kLongestRepeated; ++turn)
    seconds = std::min(seconds, mean_step_seconds(world));
  return seconds;
}

double affordable_count(const Scene& scene, double seconds) {
  return time_up_to(scene, seconds).affordable(seconds, wanted_count(scene));
}

Lowering fit_to_device(const Scene& asked, bool is_chosen) {
  const int merged = steps_to_merge(asked);
  const double budget = std::max(merged * kFrameBudget, is_chosen ? kChosenBudget : 0);
  const Trial trial = time_up_to(asked, budget);
  const double total = trial.affordable(budget, wanted_count(asked));
  Lowering lowering;
  lowering.slows_steps = merged > 1 && (total < total_count(asked) ||
                                        trial.seconds * total > kFrameBudget * trial.boids);
  lowering.thin_to(asked, total);
  return lowering;
}

}  // namespace volery::draw
