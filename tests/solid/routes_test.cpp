// Doors, routes, and goals that boids arrive at.
#include <gmock/gmock.h>

#include "solid/scenes.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

using namespace judge;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::size_t kBats = 100;

class Ways : public InEachSpace {
 protected:
  /// Boids with default settings round x = 10, and a goal at x = 50.
  static Scene yard() {
    return Scene::from_text(fmt::format(R"(
        world = {{ size = {}, edges = "bounce" }}
        species.bat = {{ count = {}, vision.radius = 2, spawn = {{ at = {}, radius = 6 }} }}
        goals.out.at = {})",
                                        text({60, 20, 20}), kBats, text({10, 10, 10}),
                                        text({50, 10, 10})));
  }

  /// A wall across x, as boxes round a square hole.
  static std::vector<std::pair<Vec3d, Vec3d>> wall(double x, Vec3d hole, double width) {
    std::vector<std::pair<Vec3d, Vec3d>> boxes;
    for (int k = 1; k < dimensions(); ++k) {
      Vec3d low{x - 0.5, -5, -5}, high{x + 0.5, 25, 25};
      boxes.emplace_back(low, high).second[k] = hole[k] - width / 2;
      boxes.emplace_back(low, high).first[k] = hole[k] + width / 2;
    }
    return boxes;
  }

  static void add_wall(Scene& scene, double x, Vec3d hole, double width) {
    int number = 0;
    for (const auto& [low, high] : wall(x, hole, width)) {
      const std::string path = fmt::format("obstacles.wall{}-{}", x, number++);
      scene.set(path + ".at", value((low + high) / 2));
      scene.set(path + ".size", value(high - low));
    }
  }

  static std::size_t past(double x, World& world, int seconds) {
    world.step(60 * static_cast<std::uint64_t>(seconds));
    return count_where(world, [&](Vec3d p) { return p[0] > x; });
  }

  /// Two walls, with narrow doors in opposite corners.
  static Scene zigzag() {
    Scene scene = yard();
    add_wall(scene, 20, {0, 17, 17}, 2);
    add_wall(scene, 26, {0, 3, 3}, 2);
    scene.set("goals.out.route", true);
    return scene;
  }
};

INSTANTIATE_TEST_SUITE_P(Dimensions, Ways, testing::Values(2, 3),
                         testing::PrintToStringParamName());

TEST_P(Ways, AFlockPassesADoorFarNarrowerThanItsAvoidDistance) {
  Scene scene = yard();
  add_wall(scene, 20, {0, 10, 10}, 4);
  World world(scene);
  EXPECT_GE(past(21, world, 40), kBats * 9 / 10);
}

TEST_P(Ways, ItPassesADoorInOneMeshToo) {
  std::vector<Face> faces;
  for (const auto& [low, high] : wall(20, {0, 10, 10}, 4))
    for (const Face& face : cube(low, high)) faces.push_back(face);
  Scene scene = yard();
  scene.set("obstacles.wall.file", "data:model/obj," + to_obj(faces));
  World world(scene);
  EXPECT_GE(past(21, world, 40), kBats / 2);  // the others circle, and never come before it
}

TEST_P(Ways, ABoidWithNoGoalFliesOnThroughADoor) {
  Scene scene = yard();
  scene.erase("goals.out");
  add_wall(scene, 20, {0, 10, 10}, 3);
  World world = with_boid(scene, {10, 10.3F, dimensions() == 3 ? 9.8F : 0}, {6, 0, 0});
  EXPECT_EQ(past(21, world, 3), 1);
}

TEST_P(Ways, OnlyARouteLeadsOutOfAHollow) {
  std::vector<Face> cup = cube(flat({5, 3, 4}) - Vec3d{0, 0, 1}, {30, 17, 17});
  std::erase_if(cup, [](const Face& face) { return face[0][0] + face[1][0] + face[2][0] == 15; });
  Scene scene = yard();
  scene.set("obstacles.cup.file", "data:model/obj," + to_obj(cup));
  scene.set("species.bat.spawn.at", value({20, 10, 10}));
  World lost(scene);
  EXPECT_LT(past(31, lost, 40), kBats / 4);
  scene.set("goals.out.route", true);
  World led(scene);
  EXPECT_EQ(past(31, led, 40), kBats);
}

TEST_P(Ways, ARouteLeadsThroughNarrowDoorsAndRoundCorners) {
  World world(zigzag());
  EXPECT_EQ(past(27, world, 40), kBats);
  EXPECT_THAT(world.warnings(), IsEmpty());
}

TEST_P(Ways, ARouteFollowsItsGoalAndTheSolids) {
  World world(zigzag());
  past(27, world, 30);
  for (int step = 0; step < 60 * 40; ++step, world.step())
    world.set("goals.out.at", value({8 + std::sin(step / 30.0), 10, 10}));
  EXPECT_EQ(past(19, world, 0), 0);

  world.set("goals.out.at", value({50, 10, 10}));
  world.set("obstacles.shutter.size", value({1, 60, 60}));
  world.set("obstacles.shutter.at", value({30, 10, 10}));
  past(0, world, 15);
  EXPECT_THAT(world.warnings(), ElementsAre(HasSubstr("goals.out can't be reached")));
  world.erase("obstacles.shutter");
  EXPECT_EQ(past(27, world, 50), kBats);
  EXPECT_THAT(world.warnings(), IsEmpty());
}

TEST_P(Ways, ADoorThatTheBodyDoesNotFitIsNoWay) {
  Scene scene = zigzag();
  scene.set("species.bat.body.radius", 1.1);
  EXPECT_THAT(World(scene).warnings(),
              ElementsAre(HasSubstr("goals.out can't be reached by many of species.bat")));
}

TEST_P(Ways, ARouteCrossesAWrappedEdge) {
  Scene scene = yard();
  scene.set("world.edges", "wrap");
  scene.set("goals.out.at", value({30, 10, 10}));
  scene.set("goals.out.route", true);
  add_wall(scene, 20, {0, 10, 10}, -1);
  World world(scene);
  world.step(60 * 30);
  EXPECT_EQ(count_where(world, [](Vec3d p) { return p[0] > 20 && p[0] < 45; }), kBats);
}

TEST_P(Ways, ARouteHasTheSameBitsOnAllTargetsAndAfterACheckpointAtAnyStep) {
  Scene scene = zigzag();
  scene.set("goals.out.resolution", dimensions() == 2 ? 0.4 : 1.2);
  scene.set("obstacles.ball.radius", 2);
  scene.set("obstacles.ball.velocity", value({-4, 1, 0}));
  World plain(scene, {.threads = 1, .simd = simd_targets().back(), .jobs = {}});
  World resumed(scene);
  for (int step = 0; step < 60; ++step) {
    for (World* world : {&plain, &resumed}) {
      world->set("goals.out.at", value({50 - 0.7 * step, 10, 10}));
      world->step();
    }
    if (step % 3 == 0) resumed = World::from_bytes(resumed.to_bytes());
  }
  EXPECT_EQ(states_of(resumed), states_of(plain));
  EXPECT_EQ(resumed.to_bytes(), plain.to_bytes());
}

TEST_P(Ways, AResolutionPastTheLimitIsRefused) {
  Scene scene = zigzag();
  EXPECT_THAT(error_of([&] {
                scene.set("goals.out.resolution", 1e-4);
                const World world(scene);
              }),
              HasSubstr("goals.out.resolution"));
}

TEST_P(Ways, BoidsThatArriveSlowDownAndStay) {
  Scene scene = yard();
  scene.set("goals.out.arrive", 8);
  World world(scene);
  world.step(60 * 30);
  for (const Boid& boid : world.boids()) {
    EXPECT_LT(length(position_of(boid) - flat({50, 10, 10})), 8);
    EXPECT_LT(length(velocity_of(boid)), 1);
  }
}

TEST_P(Ways, AGoalKeepsItsPlaceWhenItsSpeedChangesAndStopsAtTheEndOfAnOpenPath) {
  Scene scene = yard();
  scene.erase("goals.out");
  scene.set("goals.guide.path",
            Value::List{value({0, 0, 0}), value({10, 0, 0}), value({10, 10, 0})});
  scene.set("goals.guide.speed", 2);
  scene.set("goals.guide.loop", false);
  World world(scene);
  const auto expect_at = [&](Vec3d place) {
    EXPECT_LT(length(Vec3d(Vec3f(world.placement("goals.guide").position)) - place), 1e-4);
  };
  world.step(120);
  expect_at({4, 0, 0});
  world.set("goals.guide.speed", 8);
  expect_at({4, 0, 0});
  world = World::from_bytes(world.to_bytes());
  world.step(60);
  expect_at({10, 2, 0});
  world.step(600);
  expect_at({10, 10, 0});
}

}  // namespace
}  // namespace volery
