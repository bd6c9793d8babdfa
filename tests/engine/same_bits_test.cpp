#include <algorithm>
#include <cfenv>
#include <thread>

#include "engine/golden_hashes.hpp"
#include "engine/random_scene.hpp"
#include "engine/support.hpp"
#include "fauna/busy_scene.hpp"
#include "record/poses.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace volery {
namespace {

std::uint64_t run(const RandomScene& made, const Options& options, int steps) {
  World world = made.world(options);
  world.step(steps);
  return hash_of(world);
}

/// A host's job system: plain threads, which take the tasks from the last to the first.
class BackwardJobs final : public Jobs {
 public:
  int threads() const override { return 3; }

  void for_each(std::size_t count, Task task, void* context) override {
    ++calls;
    std::vector<std::thread> workers;
    workers.reserve(3);
    for (std::size_t worker = 0; worker < 3; ++worker) {
      workers.emplace_back([=] {
        std::fesetround(FE_UPWARD);
        for (std::size_t i = worker; i < count; i += 3) task(context, count - 1 - i);
      });
    }
    for (std::thread& worker : workers) worker.join();
  }

  int calls = 0;
};

/// Enough boids that every phase is cut into tasks.
Scene large_scene(int dimensions, const char* index) {
  Scene scene = Scene::from_text(R"(
    [species.bird]
    count = 18000
    vision = { radius = 1.5, angle = 270 }
    alignment.match = "heading"
    turbulence.weight = 3
    flees.hawk = { weight = 20, radius = 4 }
    [species.hawk]
    count = 2500
    vision.nearest = 5
    wander.weight = 2
    speed.spread = 0.2
    chases.bird = { weight = 5, radius = 30 }
  )");
  scene.set("world.size", dimensions == 2 ? Value{130, 90} : Value{30, 25, 35});
  scene.set("world.index", index);
  return scene;
}

/// Boids that rush at the solids which random scenes lack.
Scene scene_with_surfaces() {
  Scene scene = Scene::from_text(R"(
    world = { size = [20, 20, 20], dt = 0.2 }
    species.bird = { count = 300, vision.radius = 2 }
    goals.within = { at = [10, 10, 10], weight = 40 }
    obstacles.floor = { shape = "plane", at = [0, 2, 0], normal = [0.1, 1, 0] }
    obstacles.crate = { shape = "box", at = [5, 9, 9], size = [3, 4, 5], rotation = [10, 20, 30] }
  )");
  scene.set_mesh("pyramid", std::vector<float>{6, 7, 6, 15, 7, 7, 10, 7, 15, 10, 15, 10},
                 std::vector<std::uint32_t>{0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0});
  return scene;
}

/// Boids on a route among solids that move.
Scene level_scene() {
  Scene scene = Scene::from_text(R"(
    world = { size = [20, 20, 20], dt = 0.1, edges = "bounce" }
    species.bird = { count = 300, vision.radius = 2 }
    goals.roost = { at = [18, 10, 10], route = true, resolution = 1.5, arrive = 4 }
    goals.guide = { path = [[2, 2, 2], [2, 18, 9]], loop = false, weight = 6, radius = 6 }
    [obstacles]
    pillar = { shape = "cylinder", at = [12, 0, 9], to = [13, 20, 11], radius = 3 }
    blade = { at = [5, 12, 9], size = [8, 0.1, 3], spin = [20, 30, 400] }
    shard = { points = [[0, 0, 0], [4, 0, 1], [0, 4, 1], [1, 1, 4]], at = [4, 9, 2], velocity = [1, 0, 5], scale = [-1, 1, 2] }
  )");
  scene.set_heights("ground", std::vector<float>{0, 1, 3, 2, 5, 1, 0, 2, NAN}, 3);
  return scene;
}

std::uint64_t run(const Scene& scene, const Options& options, int steps = 3) {
  World world(scene, options);
  world.step(steps);
  return hash_of(world);
}

/// Every gait, with a state's tank, a ball that flies through the seams, and a host that moves a
/// crate and changes `dt`.
std::uint32_t run_with_edits(int birds, const Options& options, int steps) {
  Scene scene = busy_scene(3, birds);
  scene.set("obstacles.ball.at", {37, 8, 1});
  scene.set("obstacles.ball.velocity", {4, 0, -3});
  scene.set("obstacles.cage.at", {20, 10, 20});
  scene.set("obstacles.cage.radius", 15);
  scene.set("obstacles.cage.inside", true);
  scene.set("obstacles.cage.states", "sit");
  World world(scene, options);
  for (int step = 0; step < steps; ++step) {
    world.set("obstacles.crate.at", {30 - 0.25 * step, 2, 10});
    world.set("world.dt", step % 2 == 0 ? 0.0625 : 0.15);
    world.step();
  }
  return world.checksum();
}

TEST(SameBits, OnEveryTargetInRandomScenes) {
  for (std::uint64_t seed = 1000; seed < 1200; ++seed) {
    RandomScene made = random_scene(seed, 400, true);
    made.scene.set("world.index", std::array{"auto", "grid", "tree", "brute"}[seed % 4]);
    const std::uint64_t expected = run(made, on(simd_targets().back()), 4);
    for (const std::string& target : simd_targets())
      ASSERT_EQ(run(made, on(target), 4), expected) << target << ", seed " << seed;
  }
}

TEST(SameBits, WhateverTheOrderOfTheStartingBoids) {
  for (std::uint64_t seed = 2000; seed < 2040; ++seed) {
    RandomScene made = random_scene(seed, 400, true);
    const std::uint64_t expected = run(made, on("auto"), 4);
    std::reverse(made.boids.begin(), made.boids.end());
    for (auto& [key, values] : made.traits) std::reverse(values.begin(), values.end());
    ASSERT_EQ(run(made, on("auto"), 4), expected) << "seed " << seed;
  }
}

TEST(SameBits, AStepDependsOnTheStateAndNotOnHowItWasReached) {
  for (std::uint64_t seed = 3000; seed < 3080; ++seed) {
    RandomScene made = random_scene(seed, 400, false);
    for (const std::string& name : made.scene.names("species")) {  // so that nothing is drawn
      made.scene.set("species." + name + ".speed.min", 0);
      made.scene.erase("species." + name + ".limits.turn");
      made.scene.erase("species." + name + ".noise.diffusion");
    }
    made.traits.erase("noise.diffusion");
    made.scene.set("world.index", seed % 2 ? "grid" : "tree");
    World world = made.world(on("auto"));
    world.step(5);
    made.boids = world.boids();
    world.step(3);
    ASSERT_EQ(run(made, on("auto"), 3), hash_of(world)) << "seed " << seed;
  }
}

TEST(SameBits, LookingAtAWorldChangesNothing) {
  for (std::uint64_t seed = 4000; seed < 4030; ++seed) {
    const RandomScene made = random_scene(seed, 400, true);
    World watched = made.world(on("auto"));
    for (int step = 0; step < 4; ++step) {
      poses_of(watched);
      watched.explain(made.boids[0].id);
      watched.set_scene(made.scene);
      watched.step();
    }
    ASSERT_EQ(hash_of(watched), run(made, on("auto"), 4)) << "seed " << seed;
  }
}

TEST(SameBits, OnAnyThreadsAndAHostsJobs) {
  for (const int dimensions : {2, 3}) {
    for (const char* index : {"grid", "tree"}) {
      const Scene scene = large_scene(dimensions, index);
      const std::uint64_t expected = run(scene, on("auto"));
      for (const int threads : {2, 7}) EXPECT_EQ(run(scene, on("auto", threads)), expected);
      const auto jobs = std::make_shared<BackwardJobs>();
      EXPECT_EQ(run(scene, {0, "auto", jobs}), expected);
      EXPECT_GT(jobs->calls, 0);
    }
  }
}

TEST(SameBits, OfStatesAndSolidsOnAHostsJobs) {
  const auto jobs = std::make_shared<BackwardJobs>();
  EXPECT_EQ(run_with_edits(7000, {0, "auto", jobs}, 20), run_with_edits(7000, on("auto"), 20));
  EXPECT_GT(jobs->calls, 0);
}

TEST(SameBits, WholeFlockTotalsOnAnyThreads) {
  const Scene scene = Scene::from_text(R"(
    world.size = [200, 200]
    species.bird = { count = 30000, vision.radius = inf, separation.radius = 0.5 }
  )");
  EXPECT_EQ(run(scene, on("auto", 5)), run(scene, on("auto")));
}

TEST(SameBits, WhateverTheHostsRounding) {
  const RandomScene made = random_scene(7, 400, true);
  const std::uint64_t expected = run(made, on("auto"), 4);
  std::fesetround(FE_TOWARDZERO);
  const std::uint64_t found = run(made, on("auto"), 4);
  const int rounding_after = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(found, expected);
  EXPECT_EQ(rounding_after, FE_TOWARDZERO);
}

#ifdef __x86_64__
TEST(SameBits, ThoughTheHostsRoundingFlushesToZero) {
  constexpr unsigned kFlushAndReadAsZero = 0x8040;
  const Vector subnormal{1e-40F, 0, 0};
  World world(Scene::from_text("species.bird.count = 1"), on("auto"));
  const unsigned host = _mm_getcsr();
  _mm_setcsr(host | kFlushAndReadAsZero);
  world.set_forces(std::vector<Id>{0}, {&subnormal, 1});
  const Vector sum = world.explain(0).acceleration;
  _mm_setcsr(host);
  EXPECT_EQ(sum, subnormal);
}
#endif

TEST(SameBits, TheSeedMatters) {
  Scene scene = Scene::from_text("[species.bird]");
  const std::uint64_t first = run(scene, on("auto"));
  scene.set("world.seed", 1);
  EXPECT_NE(run(scene, on("auto")), first);
}

TEST(SameBits, TheGoldenHashHoldsOnEveryTarget) {
  for (const std::string& target : simd_targets()) {
    std::uint64_t hash =
        run(large_scene(2, "auto"), on(target, 2)) + run(large_scene(3, "auto"), on(target, 2)) +
        run(scene_with_surfaces(), on(target), 20) + run(level_scene(), on(target), 20);
    for (std::uint64_t seed = 5000; seed < 5040; ++seed)
      hash = hash * 31 + run(random_scene(seed, 300, true), on(target), 10);
    EXPECT_EQ(hash, kGoldenHashes.flocks) << target;
  }
}

TEST(SameBits, TheGoldenHashOfFaunaHoldsOnEveryTarget) {
  for (const std::string& target : simd_targets())
    EXPECT_EQ(hash_with_events(busy_scene(2, 600), on(target), 100) +
                  hash_with_events(busy_scene(3, 600), on(target), 100) +
                  run_with_edits(600, on(target), 60),
              kGoldenHashes.fauna)
        << target;
}

/// The observer flies across the world, and the host reads poses while the next step is under way.
std::uint64_t run_with_lod(int dimensions, const Options& options, const char* stepping) {
  Scene scene = busy_scene(dimensions, 1500);
  const double side = scene.get("world.size").list()[0].number();
  for (const std::string& name : scene.names("species")) {
    scene.set("species." + name + ".lod.near", side / 4);
    scene.set("species." + name + ".lod.far", side / 2);
  }
  World world(scene, options);
  world.set_stepping(stepping);
  std::vector<float> matrices;
  for (int step = 0; step < 30; ++step) {
    world.set("observers.eye.at", Value::List(dimensions, side * step / 32));
    world.step();
    matrices.resize(16 * world.count());
    world.read({.capacity = world.count(), .matrices = {matrices.data()}});
  }
  return hash_of(world);
}

TEST(SameBits, TheGoldenHashOfFramesHoldsWithAnyStepping) {
  for (const std::string& target : simd_targets())
    EXPECT_EQ(
        run_with_lod(2, on(target, 2), "background") + run_with_lod(3, on(target, 2), "background"),
        kGoldenHashes.frames)
        << target;
  EXPECT_EQ(run_with_lod(2, on("auto"), "sliced") + run_with_lod(3, on("auto"), "sliced"),
            kGoldenHashes.frames);
}

}  // namespace
}  // namespace volery
