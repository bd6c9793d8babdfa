// Solids that move by themselves or by the host's edits.
#include <gmock/gmock.h>

#include <numbers>

#include "solid/scenes.hpp"

namespace volery {
namespace {

using namespace judge;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::size_t kCrowd = 300;
constexpr double kDt = 0.02;

class Moving : public InEachSpace {
 protected:
  /// Lively boids round 0, in open space.
  World crowd(const std::string& keys, double radius = 5) const {
    Scene scene = loners(dimensions(), rock(keys), folder_.path());
    scene.set("world.edges", "open");
    scene.set("species.bird.count", kCrowd);
    scene.set("species.bird.speed.min", 5);
    scene.set("species.bird.speed.max", 20);
    scene.set("species.bird.spawn.at", value({}));
    scene.set("species.bird.spawn.radius", radius);
    return World(scene);
  }

  std::string mesh_key(const std::vector<Face>& faces) const {
    folder_.write("rock.obj", to_obj(faces));
    return "file = 'rock.obj'";
  }

  /// Each is a wide wall whose front is at x = -10, and all but the plane are very thin.
  std::vector<std::string> pistons() const {
    const std::string at = "at = " + text({-10, 0, 0}) + ", ";
    std::vector<Face> sheet{{{{0, -90, -90}, {0, 90, -90}, {0, 0, 120}}}};
    return {at + "size = " + text({1e-4, 150, 150}), at + "normal = " + text({1, 0, 0}),
            at + "shape = 'cylinder', radius = 80, to = " + text({-10.001, 0, 0}),
            at + fmt::format("points = [{}, {}, {}, {}]", text({0, -200, -200}),
                             text({0, 200, -200}), text({0, 0, 200}), text({-0.01, 0, 0})),
            at + mesh_key(sheet)};
  }

  TempFolder folder_;
};

INSTANTIATE_TEST_SUITE_P(Dimensions, Moving, testing::Values(2, 3),
                         testing::PrintToStringParamName());

TEST_P(Moving, AThinFastWallPushesAllAheadOfIt) {
  for (const std::string& keys : pistons()) {
    SCOPED_TRACE(keys);
    World world = crowd(keys + ", velocity = " + text({400, 0, 0}));
    for (int step = 1; step <= 6; ++step) {
      world.step();
      const double front = -10 + 400 * kDt * step;
      EXPECT_EQ(count_where(world, [&](Vec3d p) { return p[0] > front; }), kCrowd);
      EXPECT_NEAR(world.placement("obstacles.rock").position[0], front, 1e-4);
    }
    EXPECT_EQ(count_where(world, [](Vec3d p) { return p[0] < 39; }), kCrowd);
    EXPECT_THAT(world.warnings(), IsEmpty());
  }
}

TEST_P(Moving, AHostsEditPushesThemTooAndATeleportDoesNot) {
  for (const std::string& keys : pistons()) {
    SCOPED_TRACE(keys);
    World pushed = crowd(keys);
    pushed.set("obstacles.rock.at", value({30, 0, 0}));
    if (keys.find("cylinder") != std::string::npos)
      pushed.set("obstacles.rock.to", value({29.999, 0, 0}));
    EXPECT_EQ(count_where(pushed, [](Vec3d p) { return p[0] > 30; }), kCrowd);

    if (keys.find("normal") != std::string::npos) continue;
    World passed = crowd(keys);
    const auto before = states_of(passed);
    passed.teleport("obstacles.rock", {30, 0, 0});
    EXPECT_EQ(states_of(passed), before);
  }
}

TEST_P(Moving, ASpinningBladeKeepsEachBoidOnItsSide) {
  for (const std::string& blade : {"size = " + text({200, 1e-3, 200}),
                                   mesh_key({{{{-200, 0, -90}, {200, 0, -90}, {0, 0, 200}}}})}) {
    SCOPED_TRACE(blade);
    World world = crowd(blade + ", at = " + text({}) + ", spin = " + about_z(5000));
    const std::vector<Boid> start = world.boids();
    for (int step = 1; step <= 8; ++step) {
      world.step();
      const Vec3d up = rotated({0, 1, 0}, {0, 0, 5000 * kDt * step});
      for (const Boid& boid : start)
        ASSERT_GT(dot(position_of(world.boid(boid.id)), up) * boid.position[1], 0)
            << boid.id << " at step " << step;
    }
  }
}

TEST_P(Moving, ATankThatFliesAndTumblesKeepsItsBoids) {
  const Vec3d end{7, 0, 0};
  const std::vector<std::pair<std::string, Depth>> tanks{
      {"radius = 6", sphere({}, 6)},
      {"size = " + text({12, 8, 10}), box({}, {12, 8, 10})},
      {"radius = 5, to = " + text(end), capsule({}, end, 5)},
      {"shape = 'cylinder', radius = 5, to = " + text(end), cylinder({}, end, 5)},
      {mesh_key(cube({-5, -4, -3}, {7, 4, 3})), box({1, 0, 0}, {12, 8, 6})}};
  for (const auto& [keys, depth] : tanks) {
    SCOPED_TRACE(keys);
    const Vec3d velocity = flat({900, -300, 200});
    World world = crowd(fmt::format("{}, inside = true, at = {}, velocity = {}, spin = {}", keys,
                                    text({}), text(velocity), about_z(700)),
                        3);
    for (int step = 1; step <= 5; ++step) {
      world.step();
      const double time = kDt * step;
      const auto is_inside = [&, &depth = depth](Vec3d p) {
        return depth(rotated(p - velocity * time, {0, 0, -700 * time})) < 0;
      };
      EXPECT_EQ(count_where(world, is_inside), kCrowd);
    }
  }
}

TEST_P(Moving, ASqueezedBoidGetsOutAndIsReported) {
  const Scene scene =
      loners(dimensions(), fmt::format(R"(
      [obstacles]
      anvil = {{ at = {}, size = {} }}
      hammer = {{ at = {}, size = {}, velocity = {} }})",
                                       text({2, 0, 0}), text({2, 6, 6}), text({-3, 0, 0}),
                                       text({2, 6, 6}), text({50, 0, 0})));
  World world = with_boid(scene, {0, 0.5F, 0});
  world.step(4);
  const Vec3d at = position_of(world.boid(0));
  EXPECT_GT(box({2, 0, 0}, {2, 6, 6})(at), 0);
  EXPECT_GT(box({1, 0, 0}, {2, 6, 6})(at), 0);
  EXPECT_LT(length(at), 5);
  EXPECT_THAT(world.warnings(), ElementsAre(HasSubstr("obstacles.hammer has squeezed")));
}

// The ball comes at 10, the boids' top speed, so they see it from twice `avoid.distance`.
TEST_P(Moving, BoidsAtRestPartBeforeASolidThatComesAtThem) {
  Scene scene = loners(dimensions(), rock(fmt::format("at = {}, radius = 2, velocity = {}",
                                                      text({-8, 0, 0}), text({10, 0, 0}))));
  scene.set("species.bird.speed.max", 10);
  scene.set("species.bird.avoid.weight", 100);
  World world = with_boid(scene, {0, 0.1F, 0});
  for (int step = 1; step <= 80; ++step) {
    world.step();
    if (step == 1) {
      EXPECT_GT(world.boid(0).velocity[1], 0.4);
    }
    EXPECT_GT(sphere({-8 + 10 * kDt * step, 0, 0}, 2)(position_of(world.boid(0))), 0.5);
  }
  EXPECT_GT(world.boid(0).position[1], 2.5);
}

TEST_P(Moving, ACheckpointHoldsTheMotion) {
  World world = crowd(mesh_key(cube({-2, -2, -2}, {2, 2, 2})) + ", velocity = " + text({3, 1, 0}) +
                      ", spin = " + about_z(100));
  world.set("species.bird.avoid.weight", 50);
  world.set("obstacles.ball.radius", 1);
  for (int step = 0; step < 5; ++step, world.step())
    world.set("obstacles.ball.at", value({0.3 * step, 3, 0}));
  World twin = World::from_bytes(world.to_bytes());
  for (World* each : {&world, &twin}) each->step(10);
  EXPECT_EQ(states_of(twin), states_of(world));
  const double half_turn = 100 * 15 * kDt / 2 * std::numbers::pi / 180;
  EXPECT_NEAR(twin.placement("obstacles.rock").rotation[2], std::sin(half_turn), 1e-4);
}

TEST_P(Moving, ASolidThatMovesAsItBeginsToStopASpeciesPutsItOut) {
  World world = with_boid(
      loners(GetParam(), "[species.other]\n" + rock("radius = 9, species = 'other'")), {1, 0, 0});
  world.set("obstacles.rock.at", GetParam() == 2 ? Value{0.1, 0} : Value{0.1, 0, 0});
  world.erase("obstacles.rock.species");
  EXPECT_NEAR(world.boid(0).position[0], 9.1, 0.01);
}

TEST_P(Moving, ASolidStopsOnlyItsOwnSpecies) {
  Scene scene = loners(dimensions(), "[species.ghost]\nspeed.max = 1000\nvision.radius = 0.001\n" +
                                         rock("species = 'bird', at = " + text({}) +
                                              ", size = " + text({1, 50, 50})));
  const std::vector<Boid> boids{{0, 0, {-3, 0, 0}, {400, 0, 0}}, {1, 1, {-3, 5, 0}, {400, 0, 0}}};
  World world(scene, boids);
  world.step();
  EXPECT_LT(world.boid(0).position[0], -0.5);
  EXPECT_FLOAT_EQ(world.boid(1).position[0], 5);
}

}  // namespace
}  // namespace volery
