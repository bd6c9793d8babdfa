// Solids that straddle the edges of a wrapped world.
#include <gmock/gmock.h>

#include "solid/scenes.hpp"

namespace volery {
namespace {

using Seams = testing::TestWithParam<int>;
INSTANTIATE_TEST_SUITE_P(Dimensions, Seams, testing::Values(2, 3),
                         testing::PrintToStringParamName());

Scene wrapped_with(int dimensions, const std::string& solid) {
  Scene scene = loners(dimensions, "count = 400\nspawn.speed = 30\n" + rock(solid));
  scene.set("world.edges", "wrap");
  return scene;
}

/// The least distance of any boid from a point, the short way round the box of 40.
double least_distance(const World& world, Vec3d point) {
  double least = INFINITY;
  for (const Boid& boid : world.boids()) {
    Vec3d offset = position_of(boid) - point;
    for (double& x : offset.at) x = std::remainder(x, 40);
    least = std::min(least, length(offset));
  }
  return least;
}

TEST_P(Seams, ABallOnACornerIsWhole) {
  const Vec3d center{19, -18, GetParam() == 3 ? 20.0 : 0};
  World world(wrapped_with(GetParam(), "radius = 12, at = " + toml(center, GetParam())));
  double least = INFINITY;
  for (int step = 0; step < 100; ++step) {
    least = std::min(least, least_distance(world, center));
    world.step();
  }
  EXPECT_GE(least, 12);
  EXPECT_LT(least, 12.01);
}

TEST_P(Seams, ABallThatFliesOutComesBackAndPushesBoidsAllTheWay) {
  World world(wrapped_with(GetParam(), "radius = 8, velocity = " + toml({70, -45, 0}, GetParam())));
  for (int step = 1; step <= 100; ++step) {
    world.step();
    const Vec3d center{std::remainder(1.4 * step, 40), std::remainder(-0.9 * step, 40), 0};
    ASSERT_GE(least_distance(world, center), 8) << step;
  }
  EXPECT_NEAR(world.placement("obstacles.rock").position[1], -10, 1e-4);
}

TEST_P(Seams, AHostsMoveOntoASeamPushesThoseBeyondIt) {
  Scene scene = wrapped_with(GetParam(), "size = " + toml({2, 10, 10}, GetParam()));
  World world = with_boid(scene, {-19.5, 0, 0});
  world.set("obstacles.rock.at", GetParam() == 2 ? Value{20.5, 0} : Value{20.5, 0, 0});
  EXPECT_NEAR(world.boid(0).position[0], -18.5, 0.2);
}

TEST_P(Seams, ASolidOutsideTheBoxOrLongerThanItIsNotRepeated) {
  for (const std::string& solid : {"radius = 5, at = " + toml({40, 0, 0}, GetParam()),
                                   "radius = 50, at = " + toml({0, -60, 0}, GetParam())}) {
    World world = with_boid(wrapped_with(GetParam(), solid), {0, 1, 0});
    world.step();
    EXPECT_EQ(world.boid(0).position, (Vector{0, 1, 0}));
  }
}

}  // namespace
}  // namespace volery
