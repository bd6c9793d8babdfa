// Bodies that collide, and boids that flee or chase a goal or an obstacle.
#include <set>

#include "fauna/level.hpp"

namespace volery {
namespace {

using testing::HasSubstr;

double closest_pair(const World& world) {
  const std::vector<Boid> boids = world.boids();
  double closest = 1e9;
  for (std::size_t i = 0; i < boids.size(); ++i)
    for (std::size_t j = 0; j < i; ++j)
      closest = std::min(closest, length(vec(boids[i].position) - vec(boids[j].position)));
  return closest;
}

Scene horde(int dimensions) {
  Scene scene = arena(dimensions, R"(
      count = 200
      speed.max = 4
      body = { radius = 0.5, collides = true }
      chases.player.radius = 200
      [obstacles.player]
      radius = 0.6)");
  if (dimensions == 2) scene.set("species.a.gait", "walk");
  return scene;
}

TEST(Bodies, AHordeAroundThePlayerIsTightWithNoOverlapOrJitter) {
  World world(horde(2));
  run_for(world, 30);
  int reversals = 0;
  for (int step = 0; step < 100; ++step) {
    const std::vector<Boid> before = world.boids();
    world.step();
    ASSERT_GT(closest_pair(world), 0.98);
    for (const Boid& boid : before)
      reversals += dot(vec(boid.velocity), vec(world.boid(boid.id).velocity)) < -1e-4 ? 1 : 0;
  }
  EXPECT_LT(reversals, 200);
  // 200 disks of radius 0.5 fill half of a circle of radius 10.
  EXPECT_GT(count_at(world, [](Vec3d p) { return length(p - Vec3d{50, 50, 0}) < 10; }), 190);
}

TEST(Bodies, FliersKeepApartTooAndAPileComesApart) {
  for (const int dimensions : {2, 3}) {
    Scene scene = horde(dimensions);
    scene.set("species.a.count", 60);
    scene.set("species.a.spawn.at", Value::List(dimensions, 30));
    scene.set("species.a.spawn.radius", 0);
    World world(scene);
    run_for(world, 15);
    EXPECT_GT(closest_pair(world), 0.95) << dimensions;
  }
}

TEST(Bodies, AHerdGetsThroughANarrowGate) {
  for (const bool route : {false, true}) {
    Scene scene = yard("body.collides = true");
    scene.set("species.a.count", 60);
    scene.set("species.a.spawn.at", {12, 0, 10});
    scene.set("species.a.spawn.radius", 6);
    add_boxes(scene, {{{20, -1, -1}, {20.1, 1.2, 9.2}}, {{20, -1, 10.8}, {20.1, 1.2, 21}}});
    add_goal(scene, {34, 0, 10}, route);
    World world(scene);
    run_for(world, 3);
    for (int round = 0; round < 200; ++round) {
      run_for(world, 0.3);
      ASSERT_GT(closest_pair(world), 0.76);
    }
    EXPECT_GE(count_at(world, [](Vec3d p) { return p[0] > 20; }), route ? 60 : 54);
  }
}

TEST(Bodies, CohesionDoesntFreezeAHerdThatHasNoSeparation) {
  Scene scene = yard("body.collides = true\nseparation.weight = 0\n[goals.end]\nat = [34, 0, 10]");
  scene.set("species.a.vision.radius", 5);
  World world(scene);
  run_for(world, 60);
  EXPECT_EQ(count_near(world, {34, 0.4, 10}, 7), 20);
}

TEST(Bodies, CollideOnlyIfBothDoWhateverTheirSpeciesAndSizes) {
  for (const bool collides : {false, true}) {
    Scene scene = arena(2, R"(
        steering = "none"
        body = { radius = 0.5, collides = true }
        [species.b]
        steering = "none"
        body.radius = 2)");
    scene.set("species.b.body.collides", collides);
    World world = world_of(scene, {{.species = 0, .position = {40, 50}, .velocity = {30, 0}},
                                   {.species = 1, .position = {60, 50}, .velocity = {-30, 0}}});
    double closest = 1e9;
    for (int step = 0; step < 40; ++step, world.step())
      closest = std::min(closest, closest_pair(world));
    EXPECT_EQ(closest >= 2.5, collides) << closest;
  }
}

TEST(Bodies, HaveTheSameBitsOnEveryTargetEvenInAPile) {
  for (const int dimensions : {2, 3}) {
    Scene scene = horde(dimensions);
    scene.set("species.a.spawn.at", Value::List(dimensions, 45));
    scene.set("species.a.spawn.radius", 2);
    std::set<std::uint64_t> hashes;
    for (const std::string& target : simd_targets()) {
      World world(scene, on(target));
      world.step(100);
      hashes.insert(hash_of(world));
    }
    EXPECT_EQ(hashes.size(), 1);
  }
}

Vec3d share_of(World& world, std::string_view name) {
  for (const auto& share : world.explain(0).shares)
    if (share.name == name) return vec(share.acceleration);
  return Vec3d::splat(1e9);
}

TEST(Pursuits, PointAwayFromOrTowardAGoalOrTheNearestSurface) {
  World world = world_of(arena(2, R"(
      flees.wall = { weight = 3, radius = 6 }
      flees.far = { weight = 3, radius = 6 }
      chases.lure = { weight = 10, radius = 50 }
      [goals]
      lure = { at = [53, 54], weight = 0 }
      far = { at = [57, 50], weight = 0 }
      [obstacles]
      wall = { at = [44, 20], size = [2, 80] })"),
                         {{.position = {50, 50}, .velocity = {0, 4}}});
  EXPECT_LT(length(share_of(world, "flees.wall") - Vec3d{3, 0, 0}), 1e-5);
  EXPECT_LT(length(share_of(world, "chases.lure") - Vec3d{6, 8, 0}), 1e-5);
  EXPECT_EQ(share_of(world, "flees.far"), Vec3d{});
  // Other places come and go, and shift the indices.
  world.set("obstacles.a.at", {90, 90});
  world.set("goals.a.weight", 0);
  EXPECT_LT(length(share_of(world, "flees.wall") - Vec3d{3, 0, 0}), 1e-5);
  EXPECT_LT(length(share_of(world, "chases.lure") - Vec3d{6, 8, 0}), 1e-5);
}

TEST(Pursuits, AnObstacleThatIsChasedGetsHit) {
  for (const char* gait : {"fly", "walk"}) {
    Scene scene = yard(R"(chases.player.radius = 50
        [obstacles]
        player = { at = [20, 0.4, 10], to = [20, 1.4, 10], radius = 0.4 })");
    scene.set("species.a.gait", gait);
    World world(scene);
    std::set<Id> hitters;
    for (const Logged& event : logged(world, EventKind::kHit, 1800)) hitters.insert(event.id);
    EXPECT_GE(hitters.size(), 10) << gait;
  }
}

TEST(Pursuits, NeedWhatTheyName) {
  World world(horde(2));
  EXPECT_THAT(error_of([&] { world.erase("obstacles.player"); }),
              HasSubstr("species.a.chases.player names player"));
  EXPECT_THAT(error_of([&] { world.set("species.a.chases.player.catch", 1); }),
              HasSubstr("needs a species to catch"));
}

}  // namespace
}  // namespace volery
