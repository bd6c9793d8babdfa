#include <set>

#include "flight/support.hpp"

namespace volery {
namespace {

Scene flock(const std::string& keys) {
  return Scene::from_text(
      "world = { size = [20, 20, 20], edges = 'bounce', dt = 0.02 }\n[species.a]\ncount = 300\n" +
      keys);
}

TEST(Reaction, EachBoidLooksOnceInEachIntervalAtAPhaseOfItsOwn) {
  World world(flock("reaction.interval = 0.1"));
  world.step();
  std::vector<Vec3d> last(world.count());
  std::vector<std::vector<int>> looks(world.count());
  for (int step = 0; step <= 20; ++step) {
    for (Id id = 0; id < last.size(); ++id) {
      const Vec3d pull = share_of(world.explain(id), "cohesion");
      if (std::exchange(last[id], pull) != pull && step > 0) looks[id].push_back(step);
    }
    world.step();
  }
  std::array<int, 5> phases{};
  for (const std::vector<int>& steps : looks) {
    ASSERT_EQ(steps.size(), 4U);
    ASSERT_THAT(steps, testing::ElementsAre(steps[0], steps[0] + 5, steps[0] + 10, steps[0] + 15));
    ++phases[steps[0] % 5];
  }
  EXPECT_THAT(phases, testing::Each(testing::AllOf(testing::Gt(35), testing::Lt(85))));
}

TEST(Reaction, ABoidThatLooksInEveryStepIsAPlainOne) {
  for (const std::string vision :
       {"vision.angle = 250", "vision.nearest = 7", "vision.rays = 6", "vision.radius = inf"}) {
    World plain(flock(vision)), looking(flock(vision + "\nreaction.interval = 0.02"));
    plain.step(5);
    looking.step(5);
    EXPECT_EQ(hash_of(looking), hash_of(plain)) << vision;
  }
}

TEST(Reaction, ABoidAlignsWithTheVelocityThatItLastSaw) {
  Scene scene = arena(2, "reaction.interval = 1000\nspeed.min = 0");
  scene.set("species.a.alignment.weight", 5);
  World world = world_of(scene, {{0, 0, {50, 50, 0}, {1, 0, 0}}, {0, 0, {51, 50, 0}, {0, 1, 0}}});
  world.step(10);
  const double left = std::pow(1 - 5 * 0.02, 10);
  EXPECT_LT(length(vec(world.boid(0).velocity) - Vec3d{left, 1 - left, 0}), 1e-5);
}

TEST(Border, CohesionGrowsWithTheSquaredMeanDirectionOfTheFlockmates) {
  Scene scene = arena(2, "cohesion.border = 4");
  scene.set("species.a.cohesion.weight", 0.5);
  World world = world_of(scene, {{0, 0, {50, 50, 0}, {3, 0, 0}},
                                 {0, 0, {53, 50, 0}, {3, 0, 0}},
                                 {0, 0, {50, 51, 0}, {3, 0, 0}}});
  const Explanation why = world.explain(0);
  const Vec3d cohesion = Vec3d{1.5, 0.5, 0} * 0.5;
  EXPECT_LT(length(share_of(why, "cohesion") - cohesion), 1e-6);
  EXPECT_LT(length(share_of(why, "border") - cohesion * (4 * 0.5)), 1e-6);
}

TEST(Flight, HasTheSameBitsOnEveryTargetAndAfterACheckpoint) {
  for (std::uint64_t seed = 1; seed < 64; ++seed) {
    const RandomScene made = random_flight(seed, 300);
    std::set<std::uint64_t> hashes;
    for (const std::string& simd : simd_targets()) {
      World world = made.world(on(simd, hashes.empty() ? 1 : 3));
      world.step(4);
      if (hashes.empty()) {
        world = World::from_bytes(world.to_bytes());
        if (world.count() > 0) world.explain(world.boids().front().id);
      }
      world.step(4);
      hashes.insert(hash_of(world));
    }
    ASSERT_EQ(hashes.size(), 1U) << "seed " << seed;
  }
}

TEST(Flight, ValuesOutOfRangeAreRefusedByName) {
  for (const std::string key : {"reaction.interval", "turning.inertia", "turning.damping",
                                "noise.rotation", "cohesion.border"})
    for (const char* value : {" = -1", " = inf"})
      EXPECT_THAT(error_of([&] { flock(key + value); }),
                  testing::HasSubstr("species.a." + key + " must be"));
}

}  // namespace
}  // namespace volery
