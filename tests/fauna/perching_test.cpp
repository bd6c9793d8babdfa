// How birds get to their spots, and spots that are found on obstacles.
#include <set>

#include "fauna/level.hpp"
#include "volery/debug.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Scene sparrows(const std::string& rest) {
  return Scene::from_text(R"(
      world = { size = [40, 20, 40], edges = "steer" }
      [species.bird]
      count = 20
      gait = "perch"
      speed = { min = 2, max = 5 }
      body.radius = 0.15
      vision.radius = 2
      spawn = { at = [5, 3, 20], radius = 2 }
      )" + rest);
}

constexpr const char* kBeam = "[perches.beam]\nat = [17, 2, 20]\nto = [23, 2, 20]\nspacing = 0.3\n";

int sitting(const World& world) {
  const std::vector<Boid> boids = world.boids();
  return static_cast<int>(std::count_if(
      boids.begin(), boids.end(), [](const Boid& boid) { return boid.velocity == Vector{}; }));
}

/// A barn around the beam. Its door, if it has one, is on the side away from the birds.
std::vector<Box3d> barn(bool has_door) {
  const double half = has_door ? 0.8 : 0;
  return {{{15, 4, 16}, {25.2, 4.2, 24.2}},     {{15, -1, 16}, {15.2, 4, 24}},
          {{15, -1, 16}, {25, 4, 16.2}},        {{15, -1, 24}, {25.2, 4, 24.2}},
          {{25, -1, 16}, {25.2, 4, 20 - half}}, {{25, -1, 20 + half}, {25.2, 4, 24}},
          {{25, 2.5, 19}, {25.2, 4, 21}}};
}

TEST(Approaches, LeadUnderARoofBehindAWallAndThroughADoor) {
  for (const std::vector<Box3d>& level : {std::vector<Box3d>{{{14, 4, 15}, {26, 4.3, 25}}},
                                          {{{12, -1, 8}, {12.3, 21, 32}}},
                                          barn(true)}) {
    Scene scene = sparrows(kBeam);
    add_boxes(scene, level);
    World world(scene);
    run_for(world, 60);
    EXPECT_EQ(sitting(world), 20) << level.size();
  }
}

TEST(Approaches, ABirdThatCantGetInFliesOnOrTakesAnotherPerch) {
  Scene scene = sparrows(kBeam);
  add_boxes(scene, barn(false));
  World world(scene);
  run_for(world, 20);
  for (const Boid& boid : world.boids()) EXPECT_GT(length(vec(boid.velocity)), 1.9);
  world.set("perches.far.points", Value::List{{38, 18, 2}, {38, 18, 38}});
  run_for(world, 40);
  EXPECT_EQ(sitting(world), 2);
}

TEST(Approaches, SkipSpotsInsideSolidsAndSaySo) {
  World world(sparrows(R"(
      [perches]
      branch = { at = [16, 3, 20], to = [26, 3, 20], spacing = 0.3 }
      [obstacles]
      crown = { at = [16, 3, 20], radius = 2 })"));
  run_for(world, 40);
  EXPECT_EQ(sitting(world), 20);
  EXPECT_EQ(count_at(world, [](Vec3d p) { return p[0] > 17.8; }), 20);
  EXPECT_THAT(world.warnings(), ElementsAre(HasSubstr("some spots of perches.branch are inside")));
}

TEST(Approaches, EndOnAPerchThatTheHostMovesEveryOtherStep) {
  World world(sparrows(kBeam));
  world.set("world.size", {140, 20, 40});
  std::set<Id> landed;
  for (int frame = 0; frame < 900; ++frame) {
    Scene moved = world.scene();
    moved.set("perches.beam.at", {17 + frame / 10.0, 2, 20});
    moved.set("perches.beam.to", {23.1 + frame / 10.0, 2, 20});
    world.set_scene(moved);
    for (const Logged& event : logged(world, EventKind::kLanded, 2)) landed.insert(event.id);
  }
  EXPECT_EQ(landed.size(), 20);
}

std::vector<Vec3d> spots_on(const std::string& obstacle) {
  const World world(sparrows("[perches.it]\non = 'it'\n[obstacles]\nit = " + obstacle));
  std::vector<Vec3d> spots;
  for (const Vector& spot : debug::perch_spots(world, "perches.it")) spots.push_back(vec(spot));
  return spots;
}

TEST(FoundSpots, LieOnRidgesRailsAndLevelTopsAtUnevenDistances) {
  for (const char* ridge :
       {"{ points = [[10, 3, 17], [10, 3, 23], [10, 6, 20], [20, 3, 17], [20, 3, 23], [20, 6, 20]] "
        "}",
        "{ at = [10, 5.95, 20], to = [20, 5.95, 20], radius = 0.05 }",
        "{ at = [15, 4.5858, 20], size = [10, 2, 2], rotation = [45, 0, 0] }"}) {
    std::vector<Vec3d> spots = spots_on(ridge);
    std::sort(spots.begin(), spots.end(), [](Vec3d a, Vec3d b) { return a[0] < b[0]; });
    // The spacing is 0.3, and the room around a spot up to 0.54.
    ASSERT_GT(spots.size(), 10 / 0.65) << ridge;
    std::set<long> gaps;
    for (std::size_t i = 1; i < spots.size(); ++i) {
      EXPECT_NEAR(spots[i][1], 6, 0.02) << ridge;
      EXPECT_NEAR(spots[i][2], 20, 0.03) << ridge;
      EXPECT_GT(length(spots[i] - spots[i - 1]), 0.299);
      gaps.insert(std::lround((spots[i][0] - spots[i - 1][0]) * 20));
    }
    EXPECT_GT(gaps.size(), 2);
  }
  const std::vector<Vec3d> flat = spots_on("{ at = [15, 2, 20], size = [4, 4, 4] }");
  EXPECT_GT(flat.size(), 50);
  for (const Vec3d spot : flat) EXPECT_NEAR(spot[1], 4, 1e-3);
}

Scene on_a_boat() {
  return sparrows(R"(
      [perches.rails]
      on = ["rail", "cabin"]
      [obstacles]
      rail = { at = [12, 3, 18], to = [20, 3, 18], radius = 0.05, velocity = [0.3, 0, 0] }
      cabin = { at = [16, 1, 21], size = [2, 2, 2], velocity = [0.3, 0, 0], spin = [0, 20, 0] })");
}

TEST(FoundSpots, CarryTheirSittersWhoFaceDifferentWays) {
  World world(on_a_boat());
  drawn(world);
  run_for(world, 30);
  const std::vector<Boid> before = world.boids();
  ASSERT_EQ(sitting(world), 20);
  // The cabin turns once in 18 s.
  EXPECT_THAT(logged(world, EventKind::kLanded, 18 * 60), IsEmpty());
  for (const Boid& boid : before)
    EXPECT_LT(length(vec(world.boid(boid.id).position) - vec(boid.position) - Vec3d{5.4, 0, 0}),
              0.01);
  Vec3d mean;
  for (const Drawn& boid : drawn(world)) mean += boid.facing() / 20;
  EXPECT_LT(length(mean), 0.5);
}

TEST(FoundSpots, AreTheSameAfterACheckpointAndFollowAnEditOfTheShape) {
  World plain(on_a_boat()), resumed(plain);
  for (int round = 0; round < 12; ++round) {
    for (World* world : {&plain, &resumed}) {
      if (round == 8) world->set("obstacles.cabin.size", {3, 3, 3});
      world->step(50);
    }
    resumed = World::from_bytes(resumed.to_bytes());
  }
  EXPECT_EQ(resumed.to_bytes(), plain.to_bytes());
  run_for(plain, 30);
  EXPECT_EQ(sitting(plain), 20);
  EXPECT_EQ(count_at(plain, [](Vec3d p) { return p[1] < 2.5; }), 0);
}

TEST(FoundSpots, NeedAnObstacleWithATop) {
  World world(on_a_boat());
  EXPECT_THAT(error_of([&] { world.erase("obstacles.rail"); }),
              HasSubstr("perches.rails.on names rail, which is not an obstacle"));
  EXPECT_THAT(error_of([&] { world.set("obstacles.cabin.inside", true); }), HasSubstr("no top"));
}

}  // namespace
}  // namespace volery
