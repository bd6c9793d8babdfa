#include "engine/random_scene.hpp"
#include "engine/support.hpp"
#include "record/poses.hpp"
#include "support/allocations.hpp"

namespace volery {
namespace {

TEST(Memory, ASteadyStepAllocatesNothing) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    RandomScene made = random_scene(seed, 600, true);
    // Not `auto`, since an index takes its memory at the step that first picks it.
    made.scene.set("world.index", std::array{"brute", "grid", "tree"}[seed % 3]);
    World world = made.world(on("auto"));
    poses_of(world);
    world.step();
    const std::size_t before = allocated_bytes;
    for (int step = 0; step < 20; ++step) world.step();
    ASSERT_EQ(allocated_bytes - before, 0) << "seed " << seed;
  }
}

TEST(Memory, TheGridsSizeFollowsTheBoidsAndNotTheBox) {
  const Scene scene = Scene::from_text(R"(
    world = { size = [1e6, 1e6, 1e6], index = "grid" }
    species.a = { count = 20000, vision.radius = 1 }
  )");
  const std::size_t before = allocated_bytes;
  World(scene, on("auto")).step();
  EXPECT_GT(allocated_bytes - before, 20000 * 28);
  EXPECT_LT(allocated_bytes - before, 20000 * 96);
}

}  // namespace
}  // namespace volery
