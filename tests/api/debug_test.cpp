// The calls of volery/debug.hpp, through the public headers alone.
#include "volery/debug.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "support/errors.hpp"

namespace volery::debug {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;
using testing::UnorderedElementsAre;

auto is_about(Vector expected, float tolerance = 1e-4F) {
  return Pointwise(FloatNear(tolerance), expected);
}

/// The world is 100 by 50, and wraps.
World flat_world(const std::string& keys, std::span<const Boid> boids = {}) {
  return World(Scene::from_text("world.size = [100, 50]\nspecies.a.count = 0\n" + keys), boids);
}

TEST(DebugDrawing, EachKindOfIndexCoversTheBoids) {
  std::vector<Boid> boids;
  for (Id row = 0; row < 10; ++row)
    for (Id column = 0; column < 20; ++column)
      boids.push_back({20 * row + column, 0, {10.0F + 4 * column, 5.0F + 4 * row, 0}, {5, 0, 0}});
  World world = flat_world("world.index = 'brute'", boids);
  SpatialIndex index = spatial_index(world, 0).value();
  EXPECT_EQ(index.kind, SpatialIndex::Kind::kBruteForce);
  EXPECT_EQ(index.bounds.low, (Vector{10, 5, 0}));
  EXPECT_EQ(index.bounds.high, (Vector{86, 41, 0}));

  world.set("world.index", "grid");
  index = spatial_index(world, world.handle("species.a")).value();
  EXPECT_EQ(index.kind, SpatialIndex::Kind::kGrid);
  const SpatialIndex::Grid grid = index.grid;
  EXPECT_EQ(grid.first[0], std::floor((10 - grid.origin[0]) * grid.cells_per_unit[0]));
  EXPECT_EQ(grid.last[1], std::floor((41 - grid.origin[1]) * grid.cells_per_unit[1]));

  world.set("world.index", "tree");
  index = spatial_index(world, 0).value();
  EXPECT_EQ(index.kind, SpatialIndex::Kind::kTree);
  EXPECT_GT(index.nodes.size(), 1U);

  world.set("species.a.count", 0);
  EXPECT_FALSE(spatial_index(world, 0));
}

TEST(DebugDrawing, TurbulenceIsWhatABoidThereFeels) {
  const std::vector<Boid> boids{{0, 0, {30, 20, 0}, {5, 0, 0}}};
  World world = flat_world("species.a.turbulence.weight = 3", boids);
  const std::vector<Vector> points{{30, 20, 0}, {130, 20, 0}};
  const Vector felt = world.explain(0).acceleration;
  EXPECT_NE(felt, Vector{});
  EXPECT_THAT(sample_turbulence(world, 0, points), ElementsAre(is_about(felt), is_about(felt)));
}

TEST(DebugDrawing, ARouteLeadsAroundAWall) {
  World world = flat_world(R"(
    world.edges = "bounce"
    obstacles.wall = { at = [50, 15], size = [2, 30] }
    goals = { home = { at = [90, 10], route = true }, plain.at = [5, 5] })");
  const std::vector<Vector> points{{60, 10, 0}, {29, 10, 0}};
  const std::vector<RouteSample> samples = sample_route(world, "goals.home", 0, points);
  ASSERT_EQ(samples.size(), 2U);
  EXPECT_FALSE(samples[0].detour);
  EXPECT_EQ(samples[0].direction, (Vector{1, 0, 0}));
  // The wall's corner is at (49, 30), which is 20 away on both axes.
  EXPECT_TRUE(samples[1].detour);
  EXPECT_THAT(samples[1].direction, is_about({0.707F, 0.707F, 0}, 0.06F));
  EXPECT_THAT(sample_route(world, "goals.plain", 0, points), IsEmpty());
}

TEST(DebugDrawing, AGoalIsWhereTheStepsHaveLeftIt) {
  World world = flat_world("world.dt = 0.25\ngoals.g = { path = [[10, 10], [90, 10]], speed = 8 }");
  world.advance(1.125);
  EXPECT_THAT(goal_position(world, "goals.g"), is_about({10 + 8 * 1, 10, 0}));
}

TEST(DebugDrawing, APerchHasEvenlySpacedSpots) {
  const World world = flat_world("perches.wire = { at = [10, 5], to = [15, 5], spacing = 2 }");
  EXPECT_THAT(perch_spots(world, "perches.wire"),
              ElementsAre(Vector{10, 5, 0}, Vector{12, 5, 0}, Vector{14, 5, 0}));
}

TEST(DebugDrawing, ACollisionMeshIsScaledButNotPlaced) {
  Scene scene = Scene::from_text("species.a.count = 0\nobstacles.ball.at = [9, 9, 9]");
  const std::vector<float> vertices{0, 0, 0, 1, 0, 0, 0, 1, 0};
  scene.set_mesh("sail", vertices, std::vector<std::uint32_t>{0, 1, 2});
  scene.set("obstacles.sail.scale", {2, 3, 1});
  scene.set("obstacles.sail.rotation", {0, 0, 90});
  World world(scene);
  const std::shared_ptr<const void> asset = mesh_asset(world, "obstacles.sail");
  world.set("obstacles.sail.at", {20, 20, 20});

  const TriangleMesh mesh = collision_mesh(world, "obstacles.sail");
  ASSERT_EQ(mesh.triangles.size(), 1U);
  EXPECT_THAT(mesh.vertices, UnorderedElementsAre(Vector{}, Vector{2, 0, 0}, Vector{0, 3, 0}));
  EXPECT_THAT(collision_mesh(world, "obstacles.ball").triangles, IsEmpty());
  EXPECT_FALSE(mesh_asset(world, "obstacles.ball"));
  EXPECT_EQ(mesh_asset(world, "obstacles.sail"), asset);
  world.set_mesh("sail", vertices, std::vector<std::uint32_t>{0, 2, 1});
  EXPECT_NE(mesh_asset(world, "obstacles.sail"), asset);
}

TEST(DebugDrawing, ASolidOnAWrappedEdgeHasAnImageBeyondIt) {
  World world = flat_world("obstacles.ball = { at = [1, 25], radius = 3 }");
  EXPECT_THAT(periodic_images(world, "obstacles.ball"), ElementsAre(Vector{}, Vector{100, 0, 0}));
  const std::vector<RayHit> hits = raycast_all(world, {100, 25, 0}, {0, 25, 0});
  ASSERT_EQ(hits.size(), 1U);
  EXPECT_EQ(hits[0].distance, 0);
  world.teleport("obstacles.ball", {50, 25, 0});
  EXPECT_THAT(periodic_images(world, "obstacles.ball"), ElementsAre(Vector{}));
}

TEST(DebugDrawing, ARayListsEverySolidOnItsWay) {
  const World world = flat_world(R"([obstacles]
    aside = { at = [50, 40], radius = 3 }
    far = { at = [70, 25], size = [4, 4] }
    near = { at = [30, 25], radius = 5 })");
  const std::vector<RayHit> hits = raycast_all(world, {10, 25, 0}, {90, 25, 0});
  ASSERT_EQ(hits.size(), 2U);
  EXPECT_EQ(world.path(hits[0].obstacle), "obstacles.near");
  EXPECT_NEAR(hits[0].distance, 30 - 5 - 10, 1e-4);
  EXPECT_EQ(world.path(hits[1].obstacle), "obstacles.far");
  EXPECT_NEAR(hits[1].distance, 70 - 2 - 10, 1e-4);
  EXPECT_EQ(raycast_all(world, {31, 25, 0}, {31, 25, 0}).size(), 1U);
  EXPECT_THAT(raycast_all(world, {34, 29, 0}, {34, 29, 0}), IsEmpty());
}

TEST(DebugDrawing, AFreePointTakesANewBoid) {
  World world = flat_world(R"(
    species.a.states = { calm = {}, wild = {} }
    obstacles.ball = { at = [30, 25], radius = 5, states = ["calm"] })");
  EXPECT_EQ(find_free_point(world, 0, {110, 5, 0}), (Vector{10, 5, 0}));
  const Vector place = find_free_point(world, 0, {33, 25, 0}).value();
  EXPECT_THAT(place, is_about({35, 25, 0}, 0.01F));
  EXPECT_NO_THROW(world.add(std::vector<Boid>{{0, 0, place, {5, 0, 0}}}));
}

TEST(DebugDrawing, ANominalSpeedIsFinite) {
  const Scene scene = Scene::from_text(R"([species.a]
    speed = { min = 10, max = inf }
    states.slow.speed.max = 12)");
  EXPECT_EQ(nominal_speed(scene, "species.a"), 1.5 * 10);
  EXPECT_EQ(nominal_speed(scene, "species.a.states.slow"), 12);
  EXPECT_THAT(error_of([&] { nominal_speed(scene, "world"); }), HasSubstr("no species or state"));
}

TEST(DebugDrawing, UnknownItemsAndBadPointsAreRefused) {
  World world = flat_world("goals.g.at = [5, 5]");
  const std::vector<Vector> bad{{NAN, 0, 0}};
  EXPECT_EQ(error_of([&] { collision_mesh(world, "goals.g"); }),
            "the scene has no solid \"goals.g\" (there are none)");
  EXPECT_EQ(error_of([&] { goal_position(world, "g"); }),
            "the scene has no goal \"g\" (expected goals.g)");
  EXPECT_THROW(goal_position(world, "goals.h"), Error);
  EXPECT_THROW(perch_spots(world, "wire"), Error);
  EXPECT_THROW(spatial_index(world, 1), Error);
  EXPECT_THROW(sample_turbulence(world, 0, bad), Error);
  EXPECT_THROW(sample_route(world, "goals.g", 0, bad), Error);
  EXPECT_THROW(raycast_all(world, {}, bad[0]), Error);
  EXPECT_THROW(find_free_point(world, 0, bad[0]), Error);
}

}  // namespace
}  // namespace volery::debug
