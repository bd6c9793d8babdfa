#include <cmath>
#include <numbers>

#include "engine/support.hpp"

namespace volery {
namespace {

constexpr double kPi = std::numbers::pi;

class Vicsek : public Placed {
 protected:
  Vicsek() {
    scene.set("world.dt", 1);
    set("steering", "vicsek");
    set("vision.radius", 2);
    set("speed.max", 5);
  }
};
VOLERY_INSTANTIATE_PLACED(Vicsek);

TEST_P(Vicsek, HeadsAlongTheSumOfUnitVelocitiesItsOwnIncluded) {
  place({0, 0}, {7, 0});
  place({1, 0}, {0, 0.1F});
  place({0, 1}, {0, 30});
  place({0, 2.5F}, {-1, 0});
  const float unit = 5 / std::sqrt(5.F);
  EXPECT_THAT(stepped().velocity, is_near(unit, 2 * unit));
  EXPECT_THAT(stepped().position, is_near(unit, 2 * unit));
  set("update", "backward");
  EXPECT_THAT(stepped().velocity, is_near(unit, 2 * unit));
  EXPECT_THAT(stepped().position, is_near(7, 0));
}

TEST_P(Vicsek, CanFollowOnlyTheNearest) {
  set("vision.radius", 50);
  set("vision.nearest", 1);
  place({0, 0}, {1, 0});
  place({9, 0}, {0, 1});
  place({0, 10}, {0, -1});
  EXPECT_THAT(stepped().velocity, is_near(std::sqrt(12.5F), std::sqrt(12.5F)));
}

TEST_P(Vicsek, KeepsItsHeadingWhenHeadingsCancelAndDrawsOneAtRest) {
  place({0, 0}, {1, 0});
  place({1, 0}, {-1, 0});
  EXPECT_THAT(stepped().velocity, is_near(5, 0));
  boids = {Boid{}};
  EXPECT_NEAR(length(vec(stepped().velocity)), 5, 1e-5);
}

TEST_P(Vicsek, AddsUrgesToTheWishedVelocity) {
  scene.set("goals.up.at", point(0, 50));
  scene.set("goals.up.weight", 3.75);
  place({0, 0}, {1, 0});
  EXPECT_THAT(stepped().velocity, is_near(4, 3));
}

class Couzin : public Placed {
 protected:
  Couzin() {
    scene.set("world.dt", 1);
    set("steering", "couzin");
    set("zones.repulsion", 1);
    set("zones.orientation", 3);
    set("zones.attraction", 10);
    set("vision.angle", 270);
    set("speed.max", 5);
    place({0, 0}, {5, 0});
  }
};
VOLERY_INSTANTIATE_PLACED(Couzin);

TEST_P(Couzin, RepulsionIsFeltAllRoundAndFromStrangersAndOverridesTheRest) {
  add_species("b");
  place({-0.5F, 0}, {0, 1});
  place({0, 0.001F}, {0, 1}, 1);
  place({2, 0}, {0, 1});
  EXPECT_THAT(stepped().velocity, is_near(std::sqrt(12.5F), -std::sqrt(12.5F)));
  EXPECT_THAT(flockmates(), testing::ElementsAre(1, 3));
}

TEST_P(Couzin, OrientsAndApproachesWithinTheConeAlone) {
  add_species("b");
  place({2, 0}, {0, 9});
  place({0, 2}, {0, 1});
  place({8, 0}, {-1, 0});
  place({-2, 0}, {0, -1});  // behind
  place({-6, 0}, {0, -1});
  place({0, 11}, {0, -1});  // too far
  place({0, -5}, {0, -1}, 1);
  EXPECT_THAT(stepped().velocity, is_near(std::sqrt(5.F), 2 * std::sqrt(5.F)));
  set("zones.normalize", true);
  EXPECT_THAT(stepped().velocity, is_near(std::sqrt(12.5F), std::sqrt(12.5F)));
}

TEST_P(Couzin, KeepsItsHeadingAloneAndTurnsNoFasterThanItsLimit) {
  set("limits.turn", 30);
  EXPECT_THAT(stepped().velocity, is_near(5, 0));
  place({0, 5}, {1, 0});
  EXPECT_THAT(stepped().velocity, is_near(2.5F * std::sqrt(3.F), 2.5F));
}

/// How 40,000 lone boids that all headed one way have turned in one step.
struct Turns {
  double cos = 0, angle2 = 0, angle4 = 0, widest = 0;
  Vec3d aside;

  Turns(int dimensions, const std::string& keys) {
    Scene scene = Scene::from_text("[species.a]\ncount = 40000\nspeed.max = 1\n" + keys);
    scene.set("world.size", dimensions == 2 ? Value{900, 900} : Value{900, 900, 900});
    scene.set("species.a.spawn.heading", dimensions == 2 ? Value{3, -4} : Value{2, -3, -6});
    scene.set("species.a.vision.radius", 1e-4);
    World world(scene);
    const Vec3d before = unit(vec(world.boid(0).velocity));
    world.step();
    for (const Boid& boid : world.boids()) {
      const Vec3d after = vec(boid.velocity);
      const double angle = std::atan2(length(cross(before, after)), dot(before, after));
      cos += std::cos(angle) / 40000;
      angle2 += angle * angle / 40000;
      angle4 += std::pow(angle, 4) / 40000;
      widest = std::max(widest, angle);
      aside += (after - before * dot(before, after)) / 40000;
    }
  }
};

TEST(ResearchNoise, VicseksAngleIsUniformOnAnArcOrACap) {
  const Turns flat(2, "steering = 'vicsek'\nnoise.amount = 4");
  EXPECT_NEAR(flat.cos, std::sin(2.0) / 2, 0.008);
  const Turns round(3, "steering = 'vicsek'\nnoise.amount = 4");
  EXPECT_NEAR(round.cos, (1 + std::cos(2.0)) / 2, 0.008);
  for (const Turns& turns : {flat, round}) {
    EXPECT_NEAR(turns.widest, 1.9995, 0.0006);
    EXPECT_LT(length(turns.aside), 0.015);
  }
}

TEST(ResearchNoise, AVectorOfHalfTheSumTurnsByAtMostThirtyDegrees) {
  for (const int dimensions : {2, 3}) {
    const Turns turns(dimensions, "steering = 'vicsek'\nnoise = { amount = 0.5, kind = 'vector' }");
    EXPECT_NEAR(turns.widest, kPi / 6, 1e-4);
    EXPECT_LT(length(turns.aside), 0.008);
    if (dimensions == 3) {
      EXPECT_NEAR(turns.cos, 1 - 0.25 / 3, 0.001);  // the mean over a sphere is 1 − η²/3
    }
  }
}

TEST(ResearchNoise, CouzinsAngleIsGaussian) {
  for (const int dimensions : {2, 3}) {
    const Turns turns(dimensions, "steering = 'couzin'\nnoise.amount = 0.3");
    EXPECT_NEAR(turns.angle2, 0.09, 0.002);
    EXPECT_NEAR(turns.angle4 / (turns.angle2 * turns.angle2), 3, 0.1);
    EXPECT_LT(length(turns.aside), 0.006);
  }
}

struct Order {
  double polarization = 0, milling = 0;
};

/// The means over steps `from` to `to`. Milling is right in open space only.
Order mean_order(const Scene& scene, int from, int to) {
  World world(scene, on("auto"));
  world.step(from);
  Order order;
  for (int step = from; step < to; ++step, world.step()) {
    const std::vector<Boid> boids = world.boids();
    const auto count = static_cast<double>(boids.size());
    Vec3d center;
    Vec3d heading;
    Vec3d spin;
    for (const Boid& boid : boids) center += vec(boid.position) / count;
    for (const Boid& boid : boids) {
      heading += unit(vec(boid.velocity));
      spin += cross(unit(vec(boid.position) - center), unit(vec(boid.velocity)));
    }
    order.polarization += length(heading) / count / (to - from);
    order.milling += length(spin) / count / (to - from);
  }
  return order;
}

// The expected values below come from independent double-precision programs.
TEST(CheckPoints, VicseksOrderFallsWithAngularNoise) {
  Scene scene = Scene::from_text(R"(
    world = { size = [10, 10], edges = "wrap", dt = 1 }
    species.a = { steering = "vicsek", count = 400, vision.radius = 1, speed.max = 0.03 }
  )");
  for (const auto [noise, order, slack] : {std::array{1.0, 0.946, 0.02},
                                           {2.0, 0.790, 0.05},
                                           {4.0, 0.264, 0.13},
                                           {2 * kPi, 0.0443, 0.003}}) {
    scene.set("species.a.noise.amount", noise);
    EXPECT_NEAR(mean_order(scene, 1000, 3000).polarization, order, slack) << noise;
  }
}

TEST(CheckPoints, VicseksOrderFallsWithVectorNoise) {
  Scene scene = Scene::from_text(R"(
    world = { size = [16, 16], edges = "wrap", dt = 1 }
    [species.a]
    steering = "vicsek"
    count = 512
    vision.radius = 1
    speed.max = 0.5
    spawn.heading = [1, 0]
    noise.kind = "vector"
  )");
  for (const auto [noise, order] : {std::array{0.2, 0.980}, {0.4, 0.924}, {0.8, 0.053}}) {
    scene.set("species.a.noise.amount", noise);
    EXPECT_NEAR(mean_order(scene, 300, 1000).polarization, order, 0.015) << noise;
  }
}

Order couzin_order(double orientation, double attraction) {
  Scene scene = Scene::from_text(R"(
    world = { size = [50, 50, 50], edges = "open", dt = 0.1 }
    [species.a]
    steering = "couzin"
    count = 100
    spawn.radius = 5
    vision.angle = 270
    limits.turn = 40
    speed.max = 3
    noise.amount = 0.05
    zones.repulsion = 1
  )");
  scene.set("species.a.zones.orientation", orientation);
  scene.set("species.a.zones.attraction", attraction);
  return mean_order(scene, 1000, 2000);
}

TEST(CheckPoints, CouzinsZonesGiveASwarmATorusAndAParallelGroup) {
  const Order swarm = couzin_order(1, 15);
  EXPECT_LT(swarm.polarization, 0.3);
  EXPECT_LT(swarm.milling, 0.5);
  const Order torus = couzin_order(3.25, 14.25);
  EXPECT_LT(torus.polarization, 0.4);
  EXPECT_GT(torus.milling, 0.6);
  EXPECT_GT(couzin_order(11, 21).polarization, 0.99);
}

TEST(ResearchKeys, ThoseOfAnotherSteeringGetAWarning) {
  EXPECT_THAT(
      Scene::from_text("species.a = { steering = 'vicsek', cohesion.weight = 1 }").warnings(),
      testing::ElementsAre(testing::HasSubstr("cohesion.weight has no effect")));
  EXPECT_THAT(Scene::from_text("species.a.noise.amount = 1").warnings(),
              testing::ElementsAre(testing::HasSubstr("needs steering = vicsek or couzin")));
}

TEST(ResearchKeys, ZonesMustNestAndTheirDefaultsDo) {
  Scene scene = Scene::from_text("species.a = { steering = 'couzin', zones.repulsion = 30 }");
  EXPECT_NO_THROW(World{scene});
  scene.set("species.a.zones.attraction", 20);
  EXPECT_THROW(World{scene}, Error);
}

}  // namespace
}  // namespace volery
