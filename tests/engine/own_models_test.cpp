// Pair rules, traits, diffusion and preferred directions, against arithmetic.
#include <cmath>

#include "engine/support.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

VOLERY_PLACED_SUITE(PairRules);

TEST_P(PairRules, JoinTheirValuesByStraightLines) {
  set("pairs.p.radius", 4);
  set("pairs.p.pull", {-8, 2, 0});
  set("pairs.p.align", {1, 0});
  place({0, 0}, {1, 0});
  place({1, 0}, {1, 4});  // a pull of -3, and an align of 0.75
  place({0, 3}, {5, 0});  // 1, and 0.25
  place({-4, 0}, {9, 9});
  EXPECT_THAT(share("pairs.p"), is_near(-3 + 1, 1 + 3));
  set("pairs.p.mean", true);
  EXPECT_THAT(share("pairs.p"), is_near(-1, 2));
  set("vision.angle", 90);
  EXPECT_THAT(share("pairs.p"), is_near(-3, 3));
}

TEST_P(PairRules, ABoidAtTheSamePointAlignsAndCountsButPullsNowhere) {
  set("pairs.p.pull", 6);
  set("pairs.p.align", 2);
  set("pairs.p.mean", true);
  for (int i = 0; i < 299; ++i) place({0, 0}, {i == 200 ? 299.F : 0, 0});
  place({0, 1});
  EXPECT_THAT(share("pairs.p"), is_near(2, 6.F / 299));
}

TEST_P(PairRules, ActAloneUnderNoSteeringAndOnlyFromTheirSpecies) {
  add_species("b");
  scene.erase("species.a.cohesion");
  scene.erase("species.a.speed.min");
  set("steering", "none");
  set("pairs.p.with", "b");
  set("pairs.p.pull", 60);
  place({0, 0});
  place({1, 0});
  place({0, 2}, {}, 1);
  EXPECT_THAT(stepped().velocity, is_near(0, 1));
  scene.erase("species.b");
  EXPECT_THAT(scene.names("species.a.pairs"), testing::IsEmpty());
}

TEST(PairRuleKeys, BelongToAStateOrToAll) {
  World world(Scene::from_text(R"(
    [species.a]
    steering = "none"
    start = "calm"
    pairs.all.pull = 1
    states.calm = {}
    states.wild.pairs = { all.pull = 2, own.pull = 5 }
  )"),
              std::vector<Boid>{{0, 0, {10, 10}}, {1, 0, {11, 10}}});
  world.set_state(std::vector<Id>{1}, "wild");
  EXPECT_THAT(world.explain(0).acceleration, is_near(1, 0));
  EXPECT_THAT(world.explain(1).acceleration, is_near(-7, 0));
}

TEST(PairRuleKeys, SayWhatIsWrong) {
  const auto refusal = [](const std::string& rule) {
    return error_of([&] { World(Scene::from_text("species.fish.pairs.p = " + rule)); });
  };
  EXPECT_THAT(refusal("{ with = 'fisch', pull = 1 }"), HasSubstr("did you mean fish"));
  EXPECT_THAT(refusal("{ pull = [1, nan] }"), HasSubstr("a list of up to 4097 numbers"));
  EXPECT_THAT(refusal("{ radius = inf }"), HasSubstr("pairs.p.radius must be"));
  EXPECT_THAT(Scene::from_text("species.fish.pairs.p.radius = 2").warnings(),
              ElementsAre(HasSubstr("needs a pull or an align")));
}

VOLERY_PLACED_SUITE(Individuals);

TEST_P(Individuals, ActByTheirOwnValuesUntilThoseAreNaN) {
  set("cohesion.weight", 1);
  place({0, 0});
  place({2, 0});
  World world = start();
  const std::vector<Id> first{0};
  world.set_trait("cohesion.weight", first, std::vector{0.F});
  EXPECT_THAT(share_of(world, 0, "cohesion"), is_near(0, 0));
  EXPECT_THAT(share_of(world, 1, "cohesion"), is_near(-2, 0));
  world.set("species.a.cohesion.weight", 3);
  world.add(std::vector<Boid>{{0, 0, {50, 50}}});
  EXPECT_THAT(World::from_bytes(world.to_bytes()).trait("cohesion.weight"), ElementsAre(0, 3, 3));
  world.set_trait("cohesion.weight", first, std::vector<float>{NAN});
  EXPECT_THAT(share_of(world, 0, "cohesion"), is_near(6, 0));
}

TEST_P(Individuals, KeepTheirTraitsInAnotherSpecies) {
  add_species("b");
  place({0, 0}, {50, 0});
  World world = start();
  world.set_trait("speed.max", std::vector<Id>{0}, std::vector{2.F});
  world.set_species(std::vector<Id>{0}, 1);
  world.step();
  EXPECT_THAT(world.boid(0).velocity, is_near(2, 0));
}

TEST_P(Individuals, WeighAPreferredDirectionAgainstTheirNeighbors) {
  set("prefers.direction", point(0, 7));
  set("prefers.weight", 0.75);
  place({0, 0}, {5, 0});
  EXPECT_THAT(share("prefers"), is_near(0, 0.75));
  set("speed.max", 5);
  for (const char* model : {"vicsek", "couzin"}) {
    set("steering", model);
    EXPECT_THAT(stepped().velocity, is_near(4, 3)) << model;
  }
}

TEST(Traits, YieldToAStateThatSetsTheKey) {
  World world(Scene::from_text(
      "species.a = { count = 2, start = 'fly', states = { fly = {}, rest.speed.max = 4 } }"));
  world.set_trait("speed.max", std::vector<Id>{0, 1}, std::vector{20.F, 20.F});
  world.set_state(std::vector<Id>{1}, "rest");
  EXPECT_THAT(world.trait("speed.max"), ElementsAre(20, 4));
}

TEST(Traits, BadOnesChangeNothingAndIdleOnesGetAWarning) {
  World world(Scene::from_text("species.a.count = 2"));
  const std::vector<Id> ids{0, 1};
  EXPECT_THAT(error_of([&] {
                world.set_trait("speed.max", ids, std::vector{1.F, -1.F});
              }),
              HasSubstr("boid 1: speed.max must be a number from 0"));
  EXPECT_THAT(error_of([&] { world.trait("vision.radius"); }), HasSubstr("a trait is one of"));
  EXPECT_THAT(world.trait("speed.max"), ElementsAre(9, 9));
  world.set_trait("noise.amount", ids, std::vector{1.F, 1.F});
  EXPECT_THAT(world.warnings(), ElementsAre(HasSubstr("it needs steering = vicsek or couzin")));
}

/// Of all axes of the velocities of boids that start at rest, after some seconds.
double variance_after(double seconds, double dt, double drag, int dimensions) {
  Scene scene = Scene::from_text(
      "species.a = { count = 10000, steering = 'none', noise.diffusion = 0.5, spawn.speed = 0, "
      "speed.max = 100, cruise.speed = 0 }");
  scene.set("world.size", Value::List(dimensions, 100));
  scene.set("world.dt", dt);
  scene.set("species.a.cruise.weight", drag);
  if (drag == 0) scene.set("species.a.limits.force", 0.1);  // which must not hold the kicks back
  World world(scene);
  world.step(std::llround(seconds / dt));
  double sum = 0;
  for (const Boid& boid : world.boids()) sum += dot(vec(boid.velocity), vec(boid.velocity));
  return sum / 10000 / dimensions;
}

TEST(Diffusion, DoesNotDependOnTheStep) {
  for (const int dimensions : {2, 3}) {
    for (const double dt : {0.005, 0.5}) EXPECT_NEAR(variance_after(2, dt, 0, dimensions), 2, 0.06);
    EXPECT_NEAR(variance_after(3, 0.01, 2, dimensions), 0.5 / 2, 0.01);
  }
}

}  // namespace
}  // namespace volery
