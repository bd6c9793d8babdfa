// Observers, and boids that coast or sleep far from them.
#include "engine/support.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

using testing::HasSubstr;

/// A dense flock in a long box, which is watched from one end.
Scene corridor(const std::string& more = "") {
  return Scene::from_text(
      "world = { size = [300, 20, 20], edges = 'bounce' }\n"
      "observers.eye.at = [0, 10, 10]\n"
      "[species.a]\ncount = 1500\nvision.radius = 5\nspeed = { min = 2, max = 6 }\n" +
      more);
}

double from_eye(const Boid& boid) { return length(vec(boid.position) - Vec3d{0, 10, 10}); }

TEST(Lod, BoidsBeyondFarKeepTheirStateAndTheOthersMove) {
  World world(corridor("lod.far = 80"), on("auto"));
  for (int step = 0; step < 20; ++step) {
    const std::vector<Boid> before = world.boids();
    world.step();
    for (const Boid& old : before) {
      const Boid now = world.boid(old.id);
      const bool is_unchanged = now.position == old.position && now.velocity == old.velocity;
      ASSERT_EQ(is_unchanged, from_eye(old) > 80) << "boid " << old.id;
    }
  }
}

// With brute force, neighbors are summed in the order of their ids, whoever else is indexed.
TEST(Lod, ABoidThatIsAwakeSensesAllThatItWouldWithoutIt) {
  for (const char* sense : {"", "flees.b.radius = 40", "chases.b.radius = 60",
                            "pairs.p = { with = 'b', radius = 30, pull = [3, 1] }"}) {
    Scene scene = corridor(std::string(sense) + "\n[species.b]\ncount = 300\nvision.radius = 2");
    scene.set("world.index", "brute");
    World full(scene, on("auto"));
    scene.set("species.a.lod.far", 80);
    scene.set("species.b.lod.far", 10);
    World world(scene, on("auto"));
    const std::vector<Boid> before = world.boids();
    world.step();
    full.step();
    for (const Boid& old : before) {
      if (old.species != 0 || from_eye(old) > 80) continue;
      ASSERT_EQ(world.boid(old.id).velocity, full.boid(old.id).velocity) << sense;
    }
  }
}

TEST(Lod, WithoutObserversEveryoneIsNear) {
  Scene scene = corridor();
  scene.erase("observers.eye");
  World plain(scene, on("auto"));
  scene.set("species.a.lod.near", 1);
  scene.set("species.a.lod.far", 2);
  World world(scene, on("auto"));
  plain.step(10);
  world.step(10);
  EXPECT_EQ(hash_of(world), hash_of(plain));
}

TEST(Lod, DistancesAreToTheNearestObserverAcrossWrappedEdges) {
  const Scene scene = Scene::from_text(
      "world = { size = [100, 100], edges = 'wrap' }\nobservers.a.at = [1, 50]\n"
      "observers.b.at = [50, 250]\nspecies.s.lod.far = 5");
  const std::vector<Boid> boids{
      {0, 0, {98, 50}, {0, 5}}, {1, 0, {52, 50}, {0, 5}}, {2, 0, {75, 50}, {0, 5}}};
  World world(scene, boids, on("auto"));
  world.step();
  EXPECT_GT(world.boid(0).position[1], 50);
  EXPECT_GT(world.boid(1).position[1], 50);
  EXPECT_EQ(world.boid(2).position[1], 50);
}

TEST(Lod, ACoastingBoidHoldsItsSteeringForATenthOfASecond) {
  const Scene scene = Scene::from_text(
      "world = { size = [100, 100], edges = 'open', dt = 0.025 }\nobservers.eye.at = [0, 0]\n"
      "goals.g = { at = [1e6, 50], weight = 2 }\n"
      "species.s = { lod.near = 5, speed = { min = 0, max = 100 } }");
  World world(scene, std::vector<Boid>{{0, 0, {50, 50}, {1, 0}}}, on("auto"));
  world.step();
  world.set("goals.g.weight", 0);
  for (int step = 2; step <= 8; ++step) {
    const double x = world.boid(0).position[0];
    world.step();
    EXPECT_NEAR(world.boid(0).velocity[0], 1 + 2 * 0.025 * std::min(step, 4), 1e-5);
    EXPECT_NEAR(world.boid(0).position[0] - x, world.boid(0).velocity[0] * 0.025, 1e-5);
  }
}

TEST(Lod, AFlockThatCoastsKeepsItsOrder) {
  Scene scene = Scene::load("murmuration");
  for (const std::string& name : scene.names("species")) {
    const std::string count = "species." + name + ".count";
    scene.set(count, scene.get(count).whole() > 100 ? 600 : 0);
    scene.set("species." + name + ".lod.near", 0);
  }
  World plain(scene, on("auto"));
  scene.add("observers.eye");
  World world(scene, on("auto"));
  plain.step(600);
  world.step(600);
  EXPECT_NE(hash_of(world), hash_of(plain));
  EXPECT_NEAR(world.polarization().value_or(0), plain.polarization().value_or(1), 0.15);
}

TEST(Lod, AFlockThatHasSleptGoesOnAsIfNoTimeHadPassed) {
  const Scene scene = corridor(
      "lod.far = 400\nstates = { calm = {}, wild = { speed.max = 9 } }\n"
      "triggers.t = { from = 'calm', to = 'wild', after = 0.25, delay = 0.2 }");
  World world(scene, on("auto")), awake(scene, on("auto"));
  for (int round = 0; round < 4; ++round) {
    world.set("observers.eye.at", {1e4, 0, 0});
    world.step(50);
    world.set("observers.eye.at", {0, 10, 10});
    world.step(9);
    awake.step(9);
    EXPECT_EQ(world.state(0), round < 2 ? "calm" : "wild");
    EXPECT_EQ(hash_of(world), hash_of(awake));
  }
}

TEST(Lod, ASleepingBoidIsDrawnAtRestAndFoundByQueries) {
  World world(corridor("lod.far = 400"), on("auto"));
  const auto pose_at = [&](double part) {
    std::vector<float> numbers(20 * world.count());
    world.read({.capacity = world.count(), .matrices = {numbers.data()}, .interpolation = part},
               {.animation = {&numbers[16 * world.count()]}});
    return numbers;
  };
  pose_at(1);
  world.step(5);
  const std::vector<float> before = pose_at(1);
  world.set("observers.eye.at", {-390, 10, 10});
  world.step(3);
  const std::vector<float> start = pose_at(0), end = pose_at(1);
  for (const Boid& boid : world.boids()) {
    if (boid.position[0] < 20) continue;
    for (std::size_t i = 0; i < 20; ++i) {
      const std::size_t at = i < 16 ? 16 * boid.id + i : 16 * world.count() + 4 * boid.id + i - 16;
      ASSERT_EQ(end[at], before[at]);
      ASSERT_NEAR(start[at], end[at], 1e-5);
    }
  }
  std::vector<World::Neighbor> found;
  world.within({150, 10, 10}, 200, found);
  EXPECT_EQ(found.size(), world.count());
}

TEST(Lod, ASleepingHunterCatchesNothingButSleepingPreyIsCaught) {
  for (const std::string sleeper : {"hawk", "dove"}) {
    Scene scene = Scene::from_text(
        "observers.eye.at = [0, 0]\nspecies = { dove = {}, hawk.chases.dove.catch = 2 }");
    scene.set("species." + sleeper + ".lod.far", 1);
    World world(scene, std::vector<Boid>{{0, 0, {50, 50}}, {1, 1, {51, 50}}}, on("auto"));
    world.step();
    EXPECT_EQ(world.count(), sleeper == "hawk" ? 2U : 1U);
  }
}

TEST(Lod, TheBitsDependOnNeitherTheMachineNorReadsNorCheckpoints) {
  const Scene scene = corridor(
      "lod = { near = 40, far = 120 }\nvision.nearest = 7\n"
      "states = { fly = {}, walk.gait = 'walk' }\n"
      "triggers.down = { from = 'fly', to = 'walk', rate = 1, delay = 0.1 }\n"
      "triggers.up = { from = 'walk', to = 'fly', on = 'arrived' }\n"
      "[goals.g]\nat = [100, 0, 10]\narrive = 30\n[obstacles.rock]\nat = [60, 5, 10]\nradius = 6");
  const auto run = [&](const Options& options, bool is_disturbed) {
    World world(scene, options);
    std::vector<World::Neighbor> found;
    for (int step = 0; step < 60; ++step) {
      world.set("observers.eye.at", {step % 20 * 9.0, 10, 10});
      world.step();
      if (is_disturbed && step % 3 == 0) world.nearest({}, 1, found);
      if (is_disturbed && step % 7 == 0) world.restore(world.to_bytes());
    }
    return world.checksum();
  };
  const std::uint32_t expected = run(on("auto"), false);
  for (const std::string& simd : simd_targets())
    EXPECT_EQ(run(on(simd, 3), true), expected) << simd;
}

TEST(Lod, DistancesWithNoEffectAreWarnedOf) {
  Scene scene = corridor("lod = { near = 50, far = 10 }");
  EXPECT_THAT(scene.warnings(), testing::ElementsAre(HasSubstr("to be below species.a.lod.far")));
  scene.erase("species.a.lod.near");
  EXPECT_THAT(scene.warnings(), testing::IsEmpty());
  scene.erase("observers.eye");
  EXPECT_THAT(scene.warnings(), testing::ElementsAre(HasSubstr("it needs an observer")));
}

TEST(Lod, AStateCantHaveItsOwn) {
  EXPECT_THAT(error_of([] { corridor("states.s.lod.far = 3"); }),
              HasSubstr("can't differ between states"));
}

}  // namespace
}  // namespace volery
