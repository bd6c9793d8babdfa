#include <cmath>
#include <limits>

#include "engine/support.hpp"
#include "record/poses.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

VOLERY_PLACED_SUITE(LiveWorld);

std::vector<Id> ids_of(const World& world) {
  std::vector<Id> ids;
  for (const Boid& boid : world.boids()) ids.push_back(boid.id);
  return ids;
}

Vec3d rotated(const Quaternion& q, Vec3d v) {
  const Vec3d axis{q[0], q[1], q[2]};
  return v + cross(axis, cross(axis, v) + v * q[3]) * 2;
}

TEST_P(LiveWorld, IdsAreNeverReused) {
  place({0, 0});
  place({1, 0});
  World world = start();
  world.remove(std::array<Id, 1>{1});
  EXPECT_EQ(world.add(boids), 2);
  world.step();
  EXPECT_THAT(ids_of(world), ElementsAre(0, 2, 3));
  EXPECT_THAT(world.boid(3).position, is_near(1, 0));
}

TEST_P(LiveWorld, TheLastIdCanBeUsedButNotPassed) {
  place({0, 0});
  boids[0].id = std::numeric_limits<Id>::max();
  World world = start();
  world.step();
  EXPECT_EQ(world.boid(boids[0].id).id, boids[0].id);
  EXPECT_THAT(error_of([&] { world.add(boids); }), HasSubstr("used up its ids"));
}

TEST_P(LiveWorld, ARefusedCallChangesNothing) {
  scene.set("world.edges", "bounce");
  scene.set("obstacles.rock.at", point(50, 50));
  place({1, 1}, {1, 0});
  place({2, 1});
  World world = start();
  const std::uint64_t before = hash_of(world);
  const auto refusal_of = [&](Boid bad) {
    return error_of([&] { world.update(std::array{Boid{0, 0, {9, 9}}, bad}); });
  };
  EXPECT_THAT(refusal_of({7, 0, {1, 1}}), HasSubstr("no boid has the id 7"));
  EXPECT_THAT(refusal_of({1, 0, {1, -1}}), HasSubstr("boid 1: y = -1 is outside the walls"));
  EXPECT_THAT(refusal_of({1, 0, {50, 50}}), HasSubstr("inside obstacles.rock"));
  EXPECT_THAT(refusal_of({1, 0, {1, 1}, {NAN, 0}}), HasSubstr("its velocity has x = nan"));
  EXPECT_THAT(refusal_of({1, 0, {1, 1}, {}, -2}), HasSubstr("its mass is -2"));
  EXPECT_THAT(error_of([&] {
                world.add(std::array{Boid{}, Boid{0, 4}});
              }),
              HasSubstr("no species 4"));
  EXPECT_THAT(error_of([&] { world.remove(std::array<Id, 2>{0, 0}); }), HasSubstr("twice"));
  EXPECT_THAT(error_of([&] { world.set("species.a.speed.min", 200); }), HasSubstr("speed.max"));
  EXPECT_THAT(error_of([&] { world.set("obstacles.rock.radius", 500); }), HasSubstr("no room"));
  EXPECT_THAT(error_of([&] { world.advance(-1); }), HasSubstr("0 seconds or more"));
  EXPECT_EQ(hash_of(world), before);
  EXPECT_EQ(world.scene().to_toml(), scene.to_toml());
}

TEST_P(LiveWorld, TwoBoidsCannotShareAnId) {
  place({0, 0});
  boids.push_back(boids[0]);
  EXPECT_EQ(error_of([&] { start(); }), "two boids have the id 0");
}

TEST_P(LiveWorld, TheHostsForceStaysWithItsBoidUntilItIsSetAgain) {
  scene.set("world.dt", 1);
  for (int i = 0; i < 100; ++i) place({static_cast<float>(-i), 0});
  World world = start();
  world.set_forces(std::array<Id, 1>{7}, std::vector<Vector>{Vector{0, 2}});
  world.step(3);
  world.set_forces(std::array<Id, 1>{7}, std::vector<Vector>{Vector{}});
  world.step();
  for (const Boid& boid : world.boids())
    EXPECT_THAT(boid.velocity, is_near(0, boid.id == 7 ? 6 : 0));
}

TEST_P(LiveWorld, AParameterTakesEffectAtTheNextStep) {
  scene.set("world.dt", 1);
  place({0, 0});
  place({2, 0});
  World world = start();
  world.step();
  world.set("species.a.cohesion.weight", 0.5);
  world.set("world.dt", 0.25);
  world.step();
  EXPECT_THAT(world.boid(0).velocity, is_near(0.25, 0));
  EXPECT_EQ(world.time(), 1.25);
}

TEST_P(LiveWorld, ACountAddsBoidsOrRemovesTheNewest) {
  set("count", 3);
  World world(scene, on("auto"));
  world.set("species.a.count", 1);
  world.set("species.a.count", 2);
  EXPECT_THAT(ids_of(world), ElementsAre(0, 3));
  world.remove(std::array<Id, 1>{0});
  world.set("species.a.mass", 2);
  EXPECT_THAT(ids_of(world), ElementsAre(3));
  world.set("species.a.count", 2);
  EXPECT_THAT(ids_of(world), ElementsAre(3, 4));
}

TEST_P(LiveWorld, SpeciesComeAndGoAroundThoseThatStay) {
  place({1, 2});
  World world = start();
  poses_of(world);
  EXPECT_THAT(error_of([&] { world.set("species.aa.count", 2); }), HasSubstr("did you mean a?"));
  Scene both = world.scene();
  both.set("species.A first.count", 2);
  world.set_scene(both);
  world.step();
  EXPECT_EQ(world.scene().names("species").at(world.boid(0).species), "a");
  EXPECT_EQ(poses_of(world).size(), 3);
  world.erase("species.a");
  world.step();
  EXPECT_THAT(ids_of(world), ElementsAre(1, 2));
}

TEST_P(LiveWorld, AShrunkenBoxKeepsItsBoids) {
  scene.set("world.edges", "bounce");
  place({90, 3});
  World world = start();
  set_size(10);
  world.set_scene(scene);
  EXPECT_THAT(world.boid(0).position, is_near(10, 3));
}

TEST_P(LiveWorld, AnEmptyWorldSteps) {
  World world = start();
  world.step(2);
  EXPECT_EQ(world.steps(), 2);
  EXPECT_FALSE(world.polarization());
}

TEST_P(LiveWorld, PolarizationIsTheLengthOfTheMeanHeading) {
  place({0, 0}, {3, 0});
  place({9, 0}, {0, 50});
  EXPECT_NEAR(start().polarization().value_or(0), std::sqrt(0.5), 1e-8);
}

TEST_P(LiveWorld, AdvanceInterpolatesAcrossASeamAndDropsWhatItCannotCatchUp) {
  set_torus(10);
  scene.set("world.dt", 1);
  place({9, 5}, {2, 0});
  World world = start();
  poses_of(world);
  EXPECT_EQ(world.advance(1.25), 1);
  EXPECT_THAT(poses_of(world)[0].position, is_near(9.5, 5));
  EXPECT_EQ(world.advance(0.5), 0);
  EXPECT_THAT(poses_of(world)[0].position, is_near(0.5, 5));
  EXPECT_EQ(world.advance(100, 3), 3);
  EXPECT_EQ(world.advance(0), 0);
}

TEST_P(LiveWorld, ABodyFacesItsWayAndHoldsWhileItRests) {
  place({0, 0}, {3, -4});
  World world = start();
  poses_of(world);
  world.update(std::array{Boid{}});
  world.step(5);
  EXPECT_LT(length(rotated(poses_of(world)[0].rotation, {0, 0, 1}) - Vec3d{0.6, -0.8, 0}), 1e-6);
}

TEST(Orientation, ABodyBanksIntoATurnAndLevelsOutAfterALoop) {
  World world(Scene::from_text(R"(
    world = { size = [9, 9, 9], edges = "open" }
    species.a.speed = { min = 5, max = 5 }
  )"),
              std::array{Boid{0, 0, {}, {0, 0, 5}}}, on("auto"));
  Vec3d up = rotated(poses_of(world)[0].rotation, {0, 1, 0});
  const auto turn = [&](Vec3d axis, int steps) {
    for (int step = 0; step < steps; ++step) {
      const Vec3f force(cross(axis, vec(world.boid(0).velocity)));
      world.set_forces(std::array<Id, 1>{0}, std::vector<Vector>{force.at});
      world.step();
      const Vec3d now = rotated(poses_of(world)[0].rotation, {0, 1, 0});
      ASSERT_LT(length(now - up), 0.12) << "it flipped";
      up = now;
    }
  };
  turn({0, 1, 0}, 30);
  EXPECT_GT(dot(up, unit(cross(Vec3d{0, 1, 0}, vec(world.boid(0).velocity)))), 0.3);
  turn({}, 120);
  turn(unit(cross(vec(world.boid(0).velocity), Vec3d{0, 1, 0})) * 3, 63);
  EXPECT_LT(up[1], -0.8);
  turn({}, 300);
  EXPECT_GT(up[1], 0.99);
}

TEST(Account, TheSharesAreNamedAndAddUpToTheStep) {
  World world(Scene::from_text(R"(
    world = { size = [30, 30], edges = "steer", dt = 0.01 }
    goals.roost = {}
    obstacles.rock = { at = [5, 5], radius = 2 }
    species.hawk.count = 3
    [species.bird]
    speed = { min = 0, max = 100 }
    spawn = { at = [15, 15], radius = 5, speed = 2 }
    cruise.weight = 1
    level.weight = 1
    turbulence.weight = 1
    wander.weight = 1
    flees.hawk = {}
    chases.hawk = {}
  )"),
              on("auto"));
  const Vec3d before = vec(world.boid(0).velocity);
  std::vector<std::string> names;
  Vec3d sum;
  for (const auto& share : world.explain(0).shares) {
    names.push_back(share.name);
    sum += vec(share.acceleration);
  }
  EXPECT_THAT(names, ElementsAre("cohesion", "alignment", "separation", "walls", "cruise", "level",
                                 "turbulence", "wander", "goals.roost", "flees.hawk", "chases.hawk",
                                 "avoid"));
  world.step();
  EXPECT_LT(length(vec(world.boid(0).velocity) - (before + sum * 0.01)), 1e-4);
}

}  // namespace
}  // namespace volery
