// Walkers in levels with stairs, gaps, fences, floors and things that move.
#include "fauna/level.hpp"

namespace volery {
namespace {

class Levels : public testing::TestWithParam<Made> {};

INSTANTIATE_TEST_SUITE_P(Solids, Levels,
                         testing::Values(Made::kOfBoxes, Made::kOfOneMesh, Made::kOfBoth));

TEST_P(Levels, WalkersClimbStairsSmoothlyAndComeDownAgain) {
  for (const double dt : {1 / 60.0, 0.1}) {
    Scene scene = yard();
    scene.set("world.dt", dt);
    add_boxes(scene, stairs({12, 0, -1}, 12, 22, 41), GetParam());
    add_goal(scene, {25, 2.44, 10}, false);
    World world(scene);
    for (int step = 0; step < 15 / dt; ++step) {
      const float before = world.boid(0).position[1];
      world.step();
      ASSERT_LT(std::abs(world.boid(0).position[1] - before), 6 * dt);
    }
    EXPECT_EQ(count_at(world, [](Vec3d p) { return std::abs(p[1] - 2.44) < 1e-3; }), 20) << dt;
    world.set("goals.end.at", {5, 0, 10});
    run_for(world, 15);
    EXPECT_EQ(count_at(world, [](Vec3d p) { return std::abs(p[1] - 0.4) < 1e-3; }), 20) << dt;
  }
}

TEST_P(Levels, WalkStepIsTheHighestCurbEvenAboveTheCenter) {
  for (const double step : {0.1, 0.24, 1.0}) {
    for (const double share : {0.95, 1.05}) {
      for (const double depth : {0.04, 30.0}) {
        Scene scene = yard();
        scene.set("species.a.walk.step", step);
        scene.set("species.a.avoid.weight", 0);
        add_boxes(scene, {{{12, -1, -1}, {12 + depth, step * share, 21}}}, GetParam());
        add_goal(scene, {25, 0, 10}, false);
        World world(scene);
        run_for(world, 12);
        EXPECT_EQ(count_at(world, [](Vec3d p) { return p[0] > 13; }), share < 1 ? 20 : 0)
            << step << " " << share << " " << depth;
      }
    }
  }
}

TEST_P(Levels, WalkersCrossPlanksWithGapsButNoGapWiderThanThemselves) {
  for (const double gap : {0.02, 0.25, 1.0}) {
    std::vector<Box3d> boxes{{{-1, 0, -1}, {10, 2, 21}}, {{20, 0, -1}, {41, 2, 21}}};
    for (int i = 0; 10 + gap + i * (0.5 + gap) < 20; ++i) {
      const double x = 10 + gap + i * (0.5 + gap);
      boxes.push_back({{x, 1.9, -1}, {x + 0.5, 2, 21}});
    }
    for (const bool route : {false, true}) {
      Scene scene = yard();
      scene.set("species.a.spawn.at", {5, 2, 10});
      add_boxes(scene, boxes, GetParam());
      add_goal(scene, {30, 2.4, 10}, route);
      World world(scene);
      run_for(world, 20);
      EXPECT_EQ(count_at(world, [](Vec3d p) { return p[1] > 2.3; }), 20) << gap;
      EXPECT_EQ(count_near(world, {30, 2.4, 10}), gap < 0.4 ? 20 : 0) << gap << " " << route;
    }
  }
}

TEST_P(Levels, AFenceOrARailHoldsAtAnyDt) {
  for (const double dt : {1 / 60.0, 0.1, 1.0, 5.0}) {
    for (const auto& [low, high] : {std::pair{-1.0, 0.3}, {0.55, 0.6}, {-1.0, 2.0}}) {
      Scene scene = yard("wander.weight = 9");
      scene.set("world.dt", dt);
      add_boxes(scene, {{{12, low, -1}, {12.02, high, 21}}}, GetParam());
      scene.set("goals.out.at", {39, 0, 13});
      scene.set("goals.out.weight", 27);
      World world(scene);
      world.step(400);
      EXPECT_EQ(count_at(world, [](Vec3d p) { return p[0] < 12 && p[1] < 0.41; }), 20)
          << dt << " " << high;
    }
  }
}

TEST_P(Levels, WalkersPassUnderABridgeOnlyIfTheyFit) {
  for (const double clearance : {0.7, 0.9}) {
    Scene scene = yard();
    add_boxes(scene, {{{12, clearance, -1}, {16, clearance + 0.2, 21}}}, GetParam());
    add_goal(scene, {25, 0, 10}, false);
    World world(scene);
    run_for(world, 15);
    EXPECT_EQ(count_near(world, {25, 0.4, 10}), clearance > 0.8 ? 20 : 0);
  }
}

TEST_P(Levels, WalkersSpawnOnTheFloorOfSpawnAtAndNotOnARoof) {
  for (const double floor : {0.0, 3.0}) {
    Scene scene = yard();
    scene.set("species.a.count", 300);
    scene.set("species.a.spawn.at", {20, floor + 0.4, 10});
    scene.set("species.a.spawn.radius", 9);
    add_boxes(
        scene,
        {{{12, 2.8, 2}, {28, 3, 18}}, {{12, 5.8, 2}, {28, 6, 18}}, {{23, -1, 9}, {25, 1.5, 11}}},
        GetParam());
    EXPECT_EQ(count_at(World(scene), [&](Vec3d p) { return std::abs(p[1] - floor - 0.4) < 1e-3; }),
              300);
  }
}

TEST_P(Levels, WalkersSpawnOnADeckThoughSpawnAtIsOverASeamOfItsTiles) {
  Scene scene = yard();
  scene.set("species.a.count", 50);
  scene.set("species.a.spawn.at", {20, 3.4, 10});
  scene.set("species.a.spawn.radius", 3);
  add_boxes(scene, {{{12, 2.8, 2}, {20, 3, 18}}, {{20, 2.8, 2}, {28, 3, 18}}}, GetParam());
  EXPECT_EQ(count_at(World(scene), [](Vec3d p) { return std::abs(p[1] - 3.4) < 1e-3; }), 50);
}

TEST_P(Levels, WalkersLeaveASolidThatIsPutOnThemForTheGroundBesideIt) {
  for (const char* edges : {"bounce", "open", "wrap"}) {
    for (const double bottom : {-0.2, 0.0, 0.6}) {
      Scene scene = yard("steering = 'none'\nwalk.friction = 100");
      scene.set("world.edges", edges);
      scene.set("species.a.spawn.at", {20, 0, 10});
      World world(scene);
      world.step(5);
      add_boxes(scene, {{{17, bottom, 7}, {23, 2, 13}}}, GetParam());
      world.set_scene(scene);
      run_for(world, 4);
      EXPECT_EQ(count_at(world,
                         [](Vec3d p) {
                           return std::max(std::abs(p[0] - 20), std::abs(p[2] - 10)) > 3.2 &&
                                  std::abs(p[1] - 0.4) < 1e-3;
                         }),
                20)
          << edges << " " << bottom;
    }
  }
}

TEST_P(Levels, WalkersThatPressIntoTheCornerOfAShallowDitchStayOutOfIt) {
  Scene scene = yard("wander.weight = 6");
  scene.set("species.a.count", 100);
  scene.set("species.a.avoid.weight", 0);
  scene.set("species.a.spawn.at", {5, 0.6, 10});
  add_boxes(scene, {{{-1, 0, -1}, {12, 0.6, 21}}, {{11, 0.4, 6}, {16, 0.7, 9}}}, GetParam());
  scene.set("goals.ditch.at", {13, 0, 10});
  World world(scene);
  run_for(world, 20);
  EXPECT_EQ(count_at(world, [](Vec3d p) { return p[1] > 0.9; }), 100);
}

TEST(Walkers, StepOntoABeveledCurbAndOverALog) {
  for (const char* solid :
       {"{ points = [[12, 0, -1], [12, 0, 21], [12.1, 0.2, -1], [12.1, 0.2, 21], [41, 0.2, -1], "
        "[41, 0.2, 21], [41, 0, -1], [41, 0, 21]] }",
        "{ at = [12, 0.05, -1], to = [12, 0.05, 21], radius = 0.12 }"}) {
    for (const bool route : {false, true}) {
      Scene scene = yard(std::string("[obstacles]\nit = ") + solid);
      add_goal(scene, {25, 0.4, 10}, route);
      World world(scene);
      run_for(world, 15);
      EXPECT_EQ(count_near(world, {25, 0.5, 10}), 20) << solid << route;
      EXPECT_THAT(world.warnings(), testing::IsEmpty());
    }
  }
}

TEST(Walkers, KeepOffAHoleInATerrain) {
  Scene scene = yard();
  std::vector<float> heights(121, 0);
  heights[60] = std::numeric_limits<float>::quiet_NaN();
  heights[0] = 1;
  scene.set_heights("land", heights, 11);
  scene.set("obstacles.land.at", {0, 5, 0});
  scene.set("obstacles.land.size", {40, 0.1, 20});
  scene.set("goals.pit.at", {21, 5, 11});
  World world(scene);
  run_for(world, 40);
  EXPECT_EQ(count_at(world, [](Vec3d p) { return p[1] > 5.3; }), 20);
}

TEST(Walkers, FindTheSameGroundOnAMeshHoweverThatIsTurnedAndScaled) {
  // A ramp that rises by 0.3 along x in the world, given with z up, mirrored, or tilted.
  struct Ramp {
    std::vector<float> vertices;
    Value rotation, scale;
  };
  const auto rise = static_cast<float>(40 * std::sqrt(1.09));
  for (const Ramp& ramp :
       {Ramp{{0, 0, 0, 20, 0, 6, 20, -10, 6, 0, -10, 0}, {-90, 0, 0}, 2},
        Ramp{{0, 0, 0, -40, 12, 0, -40, 12, 20, 0, 0, 20}, {0, 0, 0}, {-1, 1, 1}},
        Ramp{{0, 0, 0, rise, 0, 0, rise, 0, 20, 0, 0, 20}, {0, 0, 16.699244}, 1}}) {
    Scene scene = yard("wander.weight = 5");
    scene.set("species.a.spawn.at", {15, 6, 10});
    scene.set_mesh("ramp", ramp.vertices, std::vector<std::uint32_t>{0, 1, 2, 0, 2, 3});
    scene.set("obstacles.ramp.rotation", ramp.rotation);
    scene.set("obstacles.ramp.scale", ramp.scale);
    World world(scene);
    run_for(world, 4);
    for (const Boid& boid : world.boids())
      ASSERT_NEAR(boid.position[1], 0.3 * boid.position[0] + 0.4, 1e-3);
  }
}

Scene riders() {
  Scene scene = yard("steering = 'none'");
  scene.set("species.a.spawn.at", {12, 2, 10});
  scene.set("species.a.spawn.speed", 0);
  return scene;
}

TEST(Riders, KeepTheirPlaceOnARaftWithARailAtAnyFrameRate) {
  for (const int fps : {24, 45, 60, 144}) {
    Scene scene = riders();
    add_boxes(scene, {{{8, 1, 6}, {16, 2, 14}}, {{9.3, 2, 6}, {9.5, 3, 14}}});
    World world(scene);
    const Vec3d start = vec(world.boid(3).position);
    for (int frame = 1; frame <= 4 * fps; ++frame) {
      const Vec3d moved = Vec3d{5, 1, 0} * frame / fps;
      world.set("obstacles.box0.at", value_of(Vec3d{12, 1.5, 10} + moved));
      world.set("obstacles.box1.at", value_of(Vec3d{9.4, 2.5, 10} + moved));
      world.advance(1.0 / fps);
    }
    world.step();
    EXPECT_LT(length(vec(world.boid(3).position) - start - Vec3d{20, 4, 0}), 1e-3) << fps;
  }
}

TEST(Riders, ComeFullCircleOnATurntable) {
  Scene scene = riders();
  scene.set("obstacles.disk.shape", "cylinder");
  scene.set("obstacles.disk.at", {15, 0, 10});
  scene.set("obstacles.disk.to", {15, 2, 10});
  scene.set("obstacles.disk.radius", 8);
  scene.set("obstacles.disk.spin", {0, 90, 0});
  World world(scene);
  const Vec3d start = vec(world.boid(0).position);
  world.step(120);
  EXPECT_LT(length(vec(world.boid(0).position) - Vec3d{30 - start[0], 2.4, 20 - start[2]}), 1e-3);
  world.step(120 + 240 * 10);
  EXPECT_LT(length(vec(world.boid(0).position) - start), 1e-2);
}

TEST(Riders, AreHeldBackByAStillWall) {
  Scene scene = riders();
  add_boxes(scene, {{{-30, 1, 6}, {30, 2, 14}}, {{16, 2.05, 0}, {16.1, 4, 20}}});
  scene.set("obstacles.box0.velocity", {2, 0, 0});
  World world(scene);
  run_for(world, 8);
  EXPECT_EQ(count_at(world, [](Vec3d p) { return p[0] > 15 && p[0] < 16; }), 20);
}

TEST(DisplacedWalkers, StayBelowTheUpperSeamOfAWrappedWorld) {
  World start(Scene::from_text(R"(
    world = { size = [10, 10, 10], edges = "wrap" }
    obstacles.shelf = { shape = "box", at = [5, 9, 5], size = [0.6, 0.2, 0.6] }
    obstacles.ball = { at = [1, 4, 1], radius = 2 }
    [species.hen]
    count = 1
    gait = "walk"
    body.radius = 0.1
    speed = { min = 0, max = 0.01 }
    spawn = { at = [5, 9.2, 5], radius = 0 }
  )"));
  start.step(10);
  for (int x = 40; x < 50; ++x) {
    for (int y = 85; y < 95; ++y) {
      World world(start);
      world.teleport("obstacles.ball", Vec3f(Vec3d{x / 10.0, y / 10.0, 5}).at);
      EXPECT_LT(world.boid(0).position[1], 10) << x << " " << y;
    }
  }
}

}  // namespace
}  // namespace volery
