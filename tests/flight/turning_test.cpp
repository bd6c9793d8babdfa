#include <numbers>

#include "flight/support.hpp"

namespace volery {
namespace {

double angle_of(const World& world) {
  const Vector velocity = world.boid(0).velocity;
  return std::atan2(velocity[1], velocity[0]);
}

/// One boid at a speed of 5, which `prefers` pushes sideways.
World pushed(int dimensions, double dt, double inertia, double damping, double push) {
  Scene scene = arena(dimensions, "speed = { min = 5, max = 5 }");
  scene.set("world.dt", dt);
  scene.set("world.edges", "open");
  scene.set("species.a.turning.inertia", inertia);
  scene.set("species.a.turning.damping", damping);
  scene.set("species.a.prefers.direction", dimensions == 2 ? Value{0, 1} : Value{0, 1, 0});
  scene.set("species.a.prefers.weight", push);
  return world_of(scene, {{0, 0, {50, 50, 0}, {5, 0, 0}}});
}

TEST(Inertia, ATurnBuildsUpAndFadesAsTheEquationSays) {
  for (const int dimensions : {2, 3}) {
    constexpr double kInertia = 0.3, kDamping = 0.5, kTau = kInertia / kDamping;
    World world = pushed(dimensions, 0.001, kInertia, kDamping, 0.1);
    world.step(1000);
    const double steady = 0.1 / 5 / kDamping, reached = 1 - std::exp(-1 / kTau);
    EXPECT_NEAR(angle_of(world), steady * (1 - kTau * reached), 1e-4);
    world.set("species.a.prefers.weight", 0);
    world.step(6000);
    EXPECT_NEAR(angle_of(world), steady, 2e-4);
  }
}

TEST(Inertia, WithoutDampingABoidCirclesForever) {
  World world = pushed(3, 0.01, 1, 0, 500);
  world.step();
  world.set("species.a.prefers.weight", 0);
  for (int lap = 0; lap < 3; ++lap) {
    const double before = angle_of(world);
    world.step(628);
    EXPECT_NEAR(std::remainder(angle_of(world) - before - 6.28, 2 * std::numbers::pi), 0, 2e-3);
  }
}

TEST(Inertia, ALittleOfItGivesAPlainBoid) {
  World plain = pushed(2, 0.01, 0, 1, 4), slight = pushed(2, 0.01, 1e-5, 1, 4);
  plain.step(100);
  slight.step(100);
  EXPECT_GT(angle_of(plain), 0.7);
  EXPECT_NEAR(angle_of(slight), angle_of(plain), 5e-3);
}

TEST(Inertia, AFlockAlignsAtAnyStep) {
  for (const double dt : {0.01, 0.1, 1.0, 100.0}) {
    Scene scene = Scene::from_text(R"(
        world = { size = [12, 12, 12], edges = "wrap" }
        [species.a]
        count = 100
        alignment.weight = 20
        cohesion = { weight = 0.1, border = 3 }
        separation.weight = 0.2
        turning = { inertia = 0.2, damping = 0.5 }
        reaction.interval = 0.05)");
    scene.set("world.dt", dt);
    World world(scene);
    world.step(1500);
    EXPECT_GT(world.polarization(), 0.95) << dt;
  }
}

TEST(OwnHeading, DiffusesAtItsRateWhileCruisePushesAlongIt) {
  for (const int dimensions : {2, 3}) {
    for (const double dt : {0.005, 0.05}) {
      Scene scene = arena(dimensions,
                          "count = 8000\nsteering = 'none'\nnoise.rotation = 0.4\ncruise = { "
                          "weight = 1e6, speed = 3 }");
      scene.set("world.dt", dt);
      scene.set("world.edges", "wrap");
      World world(scene);
      world.step();
      const std::vector<Boid> before = world.boids();
      world.step(std::lround(1 / dt));
      double agreement = 0;
      for (const Boid& boid : world.boids()) {
        agreement += dot(vec(boid.velocity), vec(before[boid.id].velocity)) / 9 / 8000;
        ASSERT_NEAR(length(vec(boid.velocity)), 3, 1e-3);
      }
      EXPECT_NEAR(agreement, std::exp(-(dimensions - 1) * 0.4), 0.02) << dimensions << "D, " << dt;
    }
  }
}

TEST(OwnHeading, IsNotTurnedByAPush) {
  for (const double dt : {0.01, 10.0}) {
    Scene scene = arena(2,
                        "steering = 'none'\nnoise.rotation = 1e-9\ncruise = { weight = 4, speed = "
                        "3 }\nprefers = { direction = [0, 1], weight = 8 }");
    scene.set("world.dt", dt);
    scene.set("world.edges", "wrap");
    World world = world_of(scene, {{0, 0, {50, 50, 0}, {1, 0, 0}}});
    world.step(400);
    EXPECT_LT(length(vec(world.boid(0).velocity) - Vec3d{3, 8.0 / 4, 0}), 0.03) << dt;
  }
}

}  // namespace
}  // namespace volery
