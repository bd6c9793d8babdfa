// Baked surfaces are shared among worlds and threads, and freed with their last user.
#include "solid/surface_cache.hpp"

#include <gtest/gtest.h>

#include <future>

#include "solid/solids.hpp"
#include "volery/error.hpp"

namespace volery {
namespace {

Obstacle tetrahedron_obstacle() {
  Obstacle obstacle;
  obstacle.name = "obstacles.a";
  obstacle.shape = ShapeKind::kMesh;
  obstacle.scale = Vec3d::splat(1);
  obstacle.mesh = std::make_shared<Mesh>(Mesh{{{0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {0, 0, 2}},
                                              {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}});
  return obstacle;
}

/// One obstacle of each baked shape.
Model baked_model() {
  Model model;
  model.dt = 0.02;
  model.bounds.dimensions = 3;
  model.bounds.high = Vec3f::splat(10);
  const Obstacle mesh = tetrahedron_obstacle();
  Obstacle hull = mesh, terrain = mesh;
  hull.mesh = terrain.mesh = nullptr;
  hull.name = "obstacles.b";
  hull.shape = ShapeKind::kHull;
  hull.points = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  terrain.name = "obstacles.c";
  terrain.shape = ShapeKind::kTerrain;
  terrain.size = {4, 1, 4};
  terrain.heights = std::make_shared<Heights>(Heights{2, 2, {0, 1, 0.5F, 0}});
  for (const Obstacle& obstacle : {mesh, hull, terrain}) model.obstacles.put(obstacle);
  return model;
}

TEST(SurfaceSharing, NeedsTheSameMeshAndParametersButNotTheSameTransform) {
  const Obstacle first = tetrahedron_obstacle();
  const auto surface = shared_surface(first, 3);
  Obstacle moved = first, stretched = first, tank = first;
  moved.name = "obstacles.other";
  moved.at = moved.rotation = {1, 2, 3};
  moved.scale = {2, -2, 2};
  stretched.scale[0] = 2;
  tank.inside = true;
  EXPECT_EQ(shared_surface(moved, 3), surface);
  EXPECT_NE(shared_surface(stretched, 3), surface);
  EXPECT_NE(shared_surface(tank, 3), surface);
  EXPECT_NE(shared_surface(tetrahedron_obstacle(), 3), surface);
  EXPECT_EQ(shared_surface(first, 2), nullptr);  // It doesn't reach z = 0.
}

TEST(SurfaceSharing, APreparedSurfaceServesWorldsAndIsFreedWithItsLastUser) {
  Model model = baked_model();
  std::shared_ptr<const void> prepared =
      std::async(std::launch::async, [&] { return prepare_solids(model); }).get();
  std::vector<std::weak_ptr<const BakedSurface>> surfaces;
  for (const Obstacle& obstacle : model.obstacles) surfaces.push_back(shared_surface(obstacle, 3));
  for (const auto& surface : surfaces) ASSERT_FALSE(surface.expired());

  Solids solids(model, {});
  prepared.reset();
  for (std::size_t i = 0; i < surfaces.size(); ++i)
    EXPECT_EQ(solids.set().entries[i].surface, surfaces[i].lock().get());

  solids = {};
  for (const auto& surface : surfaces) EXPECT_TRUE(surface.expired());
  EXPECT_EQ(model.obstacles[0].mesh.use_count(), 1);
  EXPECT_EQ(model.obstacles[2].heights.use_count(), 1);
}

TEST(SurfaceSharing, ThreadsThatAskAtOnceGetOneSurface) {
  const Model model = baked_model();
  std::vector<std::future<Solids>> futures;
  futures.reserve(4);
  for (int i = 0; i < 4; ++i)
    futures.push_back(std::async(std::launch::async, [&] { return Solids(model, {}); }));
  const Solids own(model, {});
  for (auto& future : futures) {
    const Solids other = future.get();
    for (std::size_t i = 0; i < model.obstacles.size(); ++i)
      EXPECT_EQ(other.set().entries[i].surface, own.set().entries[i].surface);
  }
}

// A bake that finds no surface is quick, so lookups often meet an entry that is being destroyed.
TEST(SurfaceSharing, ThreadsMayAskWhileOthersRelease) {
  const Obstacle obstacle = tetrahedron_obstacle();
  const auto churn = [&] {
    for (int i = 0; i < 2000; ++i) EXPECT_EQ(shared_surface(obstacle, 2), nullptr);
  };
  std::array<std::future<void>, 4> futures;
  for (auto& future : futures) future = std::async(std::launch::async, churn);
  for (auto& future : futures) future.get();
  EXPECT_EQ(obstacle.mesh.use_count(), 1);
}

TEST(SurfaceSharing, AFailedBakeNamesItsCallersObstacleAndKeepsNothing) {
  Model model = baked_model();
  Obstacle flat = model.obstacles[1];
  flat.points[3] = {1, 1, 0};
  for (const std::string name : {"obstacles.b", "obstacles.bb"}) {
    model.obstacles.erase(std::exchange(flat.name, name));
    model.obstacles.put(flat);
    try {
      (void)prepare_solids(model);
      ADD_FAILURE() << "a flat hull was baked";
    } catch (const Error& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with(name + ".points")) << error.what();
    }
  }
  EXPECT_EQ(model.obstacles[0].mesh.use_count(), 1);
}

}  // namespace
}  // namespace volery
