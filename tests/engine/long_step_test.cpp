// Flocks and models of one's own at a long step.
#include <fmt/format.h>

#include <cmath>

#include "engine/support.hpp"
#include "support/dice.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

struct Nearness {
  double spacing = 0;  ///< The mean distance to the nearest boid.
  double cosine = 0;   ///< The mean one between their headings.
};

/// Averaged over the second half of 24 seconds.
Nearness nearness_of(Scene scene, double dt) {
  constexpr int kFrames = 6;
  scene.set("world.dt", dt);
  World world(scene, on("auto"));
  world.step(std::lround(12 / dt));
  Nearness nearness;
  std::vector<World::Neighbor> found;
  for (int frame = 0; frame < kFrames; ++frame) {
    world.step(std::lround(2 / dt));
    const double share = 1.0 / kFrames / static_cast<double>(world.count());
    for (const Boid& boid : world.boids()) {
      world.nearest(boid.position, 2, found);
      nearness.spacing += found[1].distance * share;
      nearness.cosine +=
          dot(unit(vec(boid.velocity)), unit(vec(world.boid(found[1].id).velocity))) * share;
    }
  }
  return nearness;
}

TEST(LongStep, TenStepsASecondGiveTheFlockOfSixty) {
  std::vector<Scene> scenes;
  for (const char* steering : {"force", "unit", "reynolds"})
    scenes.push_back(
        Scene::from_text(fmt::format("species.a = {{ count = 500, steering = '{}' }}", steering)));
  for (const auto& [name, species] :
       {std::pair{"murmuration", "starling"}, {"baitball", "sardine"}}) {
    scenes.push_back(Scene::load(name));
    scenes.back().set(fmt::format("species.{}.count", species), 800);
  }
  for (const Scene& scene : scenes) {
    SCOPED_TRACE(scene.to_toml());
    const Nearness quick = nearness_of(scene, 1.0 / 60), slow = nearness_of(scene, 0.1);
    EXPECT_NEAR(slow.spacing / quick.spacing, 1, 0.15);
    EXPECT_NEAR(slow.cosine, quick.cosine, 0.1);
  }
}

TEST(LongStep, EverySteeringKeepsItsOrderAtASecondAStep) {
  for (const char* steering : {"force", "unit", "reynolds"}) {
    const Scene scene =
        Scene::from_text(fmt::format("species.a = {{ count = 500, steering = '{}' }}", steering));
    EXPECT_GT(nearness_of(scene, 1).cosine, 0.85) << steering;
  }
}

TEST(LongStep, TwoBoidsMeetAtTheirMeanVelocityAndNeverSwap) {
  const Scene scene = Scene::from_text(R"(
    world = { dt = 1, edges = "open" }
    [species.a]
    vision.radius = 100
    speed.min = 0
    alignment.weight = 50
    cohesion.weight = 0
    separation.weight = 0)");
  World world(scene, std::vector<Boid>{{0, 0, {0, 0}, {4, 0}}, {1, 0, {0, 9}, {0, 2}}});
  world.step();
  for (const Boid& boid : world.boids()) EXPECT_THAT(boid.velocity, is_near(2, 1));
}

World own_model(double dt, int count, const std::string& keys) {
  return World(Scene::from_text(fmt::format(R"(
    world = {{ dt = {}, size = [20, 20], edges = "open" }}
    [species.a]
    count = {}
    steering = "none"
    {})",
                                            dt, count, keys)),
               on("auto"));
}

double top_speed_of(const World& world) {
  double top = 0;
  for (const Boid& boid : world.boids()) top = std::max(top, length(vec(boid.velocity)));
  return top;
}

// Boids start at 4.5, and nothing limits their speed.
TEST(LongStep, NoPairRuleOrDragBlowsUp) {
  for (const double dt : {0.1, 1.0, 100.0}) {
    for (const char* keys :
         {"pairs.p = { radius = 1e8, align = [3, 3] }",
          "pairs = { p = { radius = 1e8, align = [3] }, q = { radius = 1e8, align = [9] } }",
          "pairs.p = { radius = 1e8, pull = [0, 1e8] }",
          "cruise = { weight = 30, speed = 2 }\nlevel.weight = 40"}) {
      World world = own_model(dt, 200, keys);
      world.step(300);
      // A spring turns the spread of 20 into speed, at up to about a radian a step.
      EXPECT_LT(top_speed_of(world), 9 + 20 / dt) << keys << " at " << dt;
    }
  }
}

TEST(LongStep, AHardCoreIsSoftenedAndTheRestOfThePullStays) {
  const Scene scene = Scene::from_text(R"(
    [species.a]
    steering = "none"
    pairs.p = { radius = 4, pull = [-1e6, 1, 1, 1, 1] })");
  World apart(scene, std::vector<Boid>{{0, 0, {50, 50}}, {1, 0, {53, 50}}});
  EXPECT_THAT(share_of(apart, 0, "pairs.p"), is_near(1, 0));
  // A plain step would throw each of these 139 away. This one closes 0.3 of their overlap.
  World close(scene, std::vector<Boid>{{0, 0, {50, 50}}, {1, 0, {50.5, 50}}});
  close.step();
  EXPECT_NEAR(close.boid(0).position[0], 50 - 0.3 * 0.5, 0.01);
}

TEST(LongStep, ALennardJonesFluidKeepsItsMomentumAndItsTemperature) {
  Scene scene = Scene::from_text("world.size = [20, 20]\nspecies.a.steering = 'none'");
  Value::List pull;
  for (int i = 0; i <= 1024; ++i) {
    const double d = std::max(3.0 * i / 1024, 0.7);
    pull.emplace_back(24 * (std::pow(d, -7) - 2 * std::pow(d, -13)));
  }
  scene.set("species.a.pairs.p.radius", 3);
  scene.set("species.a.pairs.p.pull", pull);
  Dice dice(1);
  std::vector<Boid> boids;
  for (Id id = 0; id < 256; ++id) {
    const Vec3f velocity = id % 2 == 0 ? Vec3f(dice.within(1.7)) : -Vec3f(boids.back().velocity);
    const Vec3<Id> cell{id % 16, id / 16, 0};
    boids.push_back({id, 0, (Vec3f(cell) * 1.25F).at, velocity.at});
  }
  for (const double dt : {0.02, 0.05}) {
    scene.set("world.dt", dt);
    World world(scene, boids);
    world.step(std::lround(20 / dt));
    Vec3d mean;
    double variance = 0;
    for (const Boid& boid : world.boids()) {
      mean += vec(boid.velocity) / 256.0;
      variance += dot(vec(boid.velocity), vec(boid.velocity)) / 512;
    }
    EXPECT_LT(length(mean), 1e-3) << dt;
    EXPECT_NEAR(variance, 1, 0.3) << dt;
  }
}

TEST(LongStep, SteeringRoundATankSpeedsUpNoBoidThatHasNoTopSpeed) {
  World world = own_model(0.1, 100, "[obstacles]\ntank = { radius = 10, inside = true }");
  world.step(1200);
  double mean = 0;
  for (const Boid& boid : world.boids()) mean += length(vec(boid.velocity)) / 100;
  // They start at 4.5, and some start within the tank's push.
  EXPECT_LT(mean, 8);
}

TEST(LongStep, AVeryStiffCruiseReachesItsSpeedInOneStep) {
  for (const double weight : {1e4, 1e6, 1e8}) {
    World world = own_model(0.5, 50, fmt::format("cruise = {{ weight = {}, speed = 20 }}", weight));
    world.step();
    for (const Boid& boid : world.boids())
      EXPECT_NEAR(length(vec(boid.velocity)), 20, 0.003) << weight;
  }
}

TEST(LongStep, LevelAndCruiseTogetherNeverOvershoot) {
  for (const double cruise : {2.0, 30.0, 1e6}) {
    for (const double level : {40.0, 4000.0}) {
      World world = own_model(
          0.5, 200,
          fmt::format("cruise = {{ weight = {}, speed = 5 }}\nlevel.weight = {}", cruise, level));
      for (int step = 0; step < 10; ++step) {
        world.step();
        ASSERT_LT(top_speed_of(world), 10) << cruise << " and " << level;
      }
    }
  }
}

TEST(LongStep, AForceAgainstDragGivesTheSameTerminalVelocity) {
  for (const double dt : {0.01, 0.5, 20.0}) {
    World world = own_model(dt, 1, R"(
        cruise = { weight = 4, speed = 0 }
        level.weight = 6
        prefers = { direction = [3, 4], weight = 100 })");
    world.step(400);
    EXPECT_THAT(world.boid(0).velocity, is_near(60.F / 4, 80.F / 10, 0, 1e-3F)) << dt;
  }
}

TEST(LongStep, DiffusionUnderDragHasTheVarianceOfTheManual) {
  constexpr int kCount = 20'000;
  for (const double dt : {0.05, 0.3, 0.5, 5.0}) {
    World world = own_model(dt, kCount, R"(
        cruise = { weight = 1, speed = 0 }
        level.weight = 3
        noise.diffusion = 200)");
    world.step(120);
    Vec3d variance;
    for (const Boid& boid : world.boids())
      variance += vec(boid.velocity) * vec(boid.velocity) / double{kCount};
    // Each has a standard error of 1%.
    EXPECT_NEAR(variance[0] / 200, 1, 0.035) << dt;
    EXPECT_NEAR(variance[1] / 50, 1, 0.035) << dt;
  }
}

TEST(LongStep, ABoidComesToRestAtAGoalThatIsNarrowerThanAStep) {
  for (const double dt : {0.1, 1.0, 10.0}) {
    World world(Scene::from_text(fmt::format(R"(
        world = {{ dt = {}, edges = "open" }}
        species.a.count = 1
        goals.home = {{ at = [50, 50], arrive = 0.5, weight = 20 }})",
                                             dt)));
    world.step(600);
    EXPECT_THAT(world.boid(0).position, is_near(50, 50, 0, 0.05F)) << dt;
  }
}

TEST(TopSpeed, AModelOfOnesOwnHasNoneUnlessItIsGiven) {
  World world = own_model(0.1, 1, "spawn.speed = 0\nprefers = { direction = [1, 0], weight = 50 }");
  EXPECT_EQ(world.scene().get("species.a.speed.max").number(), INFINITY);
  world.step(10);
  EXPECT_THAT(world.boid(0).velocity, is_near(50, 0));
  world.set("species.a.speed.max", 9);
  world.step();
  EXPECT_THAT(world.boid(0).velocity, is_near(9, 0));
  EXPECT_THAT(error_of([] { const World refused(Scene::from_text("species.a.speed.max = inf")); }),
              testing::HasSubstr("needs steering = none"));
}

}  // namespace
}  // namespace volery
