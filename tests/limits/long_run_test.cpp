#include <gtest/gtest.h>

#include "limits/soundness.hpp"
#include "record/poses.hpp"
#include "support/allocations.hpp"

namespace volery {
namespace {

void expect_no_drift_or_growth(const std::string& index, std::uint64_t steps) {
  Scene scene = Scene::from_text(R"(
    world = { size = [30, 20, 30], edges = ["wrap", "bounce", "steer"], dt = 0.02 }
    species.fish = { count = 12, speed = { min = 2, max = 6 }, wander.weight = 3, flees.shark = {} }
    species.shark = { count = 1, speed = { min = 2, max = 6 }, chases.fish = {} }
    obstacles.rock = { at = [15, 10, 15], radius = 4 })");
  scene.set("world.index", index);
  World world(scene, {.threads = 1, .simd = "auto", .jobs = {}});
  poses_of(world);
  constexpr std::uint64_t kStretch = 1000;
  world.step(kStretch);
  while (world.steps() < steps) {
    const std::size_t before = allocated_bytes;
    world.step(kStretch);
    ASSERT_EQ(allocated_bytes, before) << "by step " << world.steps();
    ASSERT_EQ(unsound_boid(world), "");
    for (const Boid& boid : world.boids()) {
      ASSERT_NEAR(length(Vec3f(boid.velocity)), 4, 2.0001);
      ASSERT_GE(length(Vec3f(boid.position) - Vec3f(15, 10, 15)), 4);
    }
    for (const Pose& pose : poses_of(world)) {
      const auto [x, y, z, w] = pose.rotation;
      ASSERT_NEAR(x * x + y * y + z * z + w * w, 1, 1e-4);
    }
  }
  EXPECT_DOUBLE_EQ(world.time(), 0.02 * steps);
}

TEST(LongRun, TenThousandStepsNeitherDriftNorAllocate) {
  for (const char* index : {"grid", "tree"}) expect_no_drift_or_growth(index, 10'000);
}

TEST(LongRun, DISABLED_AMillionStepsNeitherDriftNorAllocate) {
  for (const char* index : {"grid", "tree"}) expect_no_drift_or_growth(index, 1'000'000);
}

}  // namespace
}  // namespace volery
