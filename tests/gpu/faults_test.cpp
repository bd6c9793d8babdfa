#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <system_error>

#include "gpu/queue.hpp"
#include "gpu/support.hpp"
#include "record/poses.hpp"
#include "volery/volery.h"

namespace volery {
namespace {

auto fails_with(const std::string& cause, const std::string& state) {
  return testing::ThrowsMessage<std::system_error>(
      testing::AllOf(testing::HasSubstr(cause), testing::HasSubstr(state)));
}

/// The world that has had the fault must catch up with the other.
void expect_recovery(Twins& twins, std::uint64_t step) {
  EXPECT_EQ(twins.gpu.device(), "cpu");
  twins.both([&](World& world) { world.step(step - world.steps()); });
  EXPECT_EQ(twins.gpu.to_bytes(), twins.cpu.to_bytes());
}

// This also shows that neither steps, sliders, goals nor the polarization read the boids back.
TEST(GpuFault, ALostDeviceTakesTheWorldBackToItsLastRead) {
  Twins twins{World(small_flock())};
  ASSERT_TRUE(twins.agree_after(3));
  twins.gpu.step(2);
  twins.both([](World& world) {
    world.set("species.bird.cohesion.weight", 0.3);
    world.set("species.bird.speed.min", 0.7);
    world.set("goals.roost.at", {1, 2, 3});
    world.polarization();
  });
  twins.gpu.step(2);
  {
    const Fault fault("FAULTY_LOST_AT", "0");
    EXPECT_THAT([&] { twins.gpu.step(); }, fails_with("was lost", "last read, at step 3,"));
  }
  EXPECT_THAT(twins.gpu.why_cpu(), testing::HasSubstr("was lost"));
  expect_recovery(twins, 10);
  twins.gpu.set_device("gpu");
  EXPECT_TRUE(twins.agree_after(1));
}

TEST(GpuFault, ADeviceThatIsLostDuringAReadLeavesTheTimeRight) {
  Twins twins{World(small_flock())};
  ASSERT_TRUE(twins.agree_after(4));
  twins.gpu.step(2);
  twins.both([](World& world) { world.set("world.dt", 0.01); });
  const Fault fault("FAULTY_LOST_AT", "0");
  EXPECT_THAT([&] { twins.gpu.boids(); }, fails_with("was lost", "at step 4,"));
  EXPECT_DOUBLE_EQ(twins.gpu.time(), 0.2);
  expect_recovery(twins, 6);
}

TEST(GpuFault, ADeviceThatIsLostDuringAnEditLeavesTheSceneWhole) {
  Twins twins{World(small_flock())};
  ASSERT_TRUE(twins.agree_after(3));
  twins.gpu.step(2);
  {
    const Fault fault("FAULTY_LOST_AT", "0");
    EXPECT_THAT([&] { twins.gpu.set("species.bird.count", 700); },
                fails_with("was lost", "step 3,"));
  }
  expect_recovery(twins, 6);
}

TEST(GpuFault, RunningOutOfMemoryLosesNothing) {
  Twins twins{World(small_flock())};
  twins.both([](World& world) { world.step(5); });
  twins.both([](World& world) { world.set("world.index", "tree"); });  // which needs more
  const Fault fault("FAULTY_NO_MEMORY", "1");
  EXPECT_THAT([&] { twins.gpu.step(); }, fails_with("ran out of memory", "whole at step 5,"));
  expect_recovery(twins, 8);
  EXPECT_THAT([&] { twins.gpu.set_device("gpu"); }, fails_with("ran out of memory", ""));
}

TEST(GpuFault, ALossThatTheDriverCallsSuccessGivesNoStaleBoids) {
  for (const bool in_step : {true, false}) {
    Twins twins{World(small_flock())};
    ASSERT_TRUE(twins.agree_after(3));
    twins.gpu.step(2);
    const Fault fault("FAULTY_SILENT", "1");
    EXPECT_THAT([&] { in_step ? twins.gpu.step() : void(twins.gpu.boids()); },
                fails_with("was lost", "last read, at step 3,"));
    expect_recovery(twins, 7);
  }
}

TEST(GpuFault, ASubmitThatRunsOutOfMemoryLosesNothing) {
  // The sort's swap of the buffers has to be undone after an odd and an even number of steps.
  for (const int steps : {4, 5}) {
    Twins twins{World(small_flock())};
    twins.gpu.step(steps);
    const Fault fault("FAULTY_NO_DISPATCH", "1");
    EXPECT_THAT([&] { twins.gpu.step(); },
                fails_with("ran out of memory", "whole at step " + std::to_string(steps)));
    expect_recovery(twins, 8);
  }
}

TEST(GpuFault, ADrawnWorldLosesNothingWithItsDevice) {
  Twins twins{World(small_flock())};
  twins.both([](World& world) { poses_of(world); });
  twins.gpu.step(5);
  const Fault fault("FAULTY_SILENT", "1");
  EXPECT_THAT([&] { twins.gpu.step(); }, fails_with("was lost", "whole at step 5,"));
  expect_recovery(twins, 8);
}

TEST(GpuFault, AClumpIsSlicedIntoSubmitsThatTheWatchdogAllows) {
  constexpr double kBoids = 14'000, kWorkPerSubmit = 1 << 27;
  Scene scene = small_flock(kBoids);
  scene.set("world.size", {90, 90, 90});
  scene.set("world.index", "grid");
  Twins twins{World(scene)};
  ASSERT_TRUE(twins.agree_after(2));
  EXPECT_EQ(submits_of([&] { twins.gpu.step(); }), 1);
  twins.cpu.step();
  // All boids come into range of each other at once, so no earlier step's time could foretell it.
  std::vector<Boid> boids = twins.cpu.boids();
  for (Boid& boid : boids)
    for (float& x : boid.position) x = 40 + x / 900;
  twins.both([&](World& world) { world.update(boids); });
  ASSERT_TRUE(twins.agree_after(1));
  EXPECT_GE(submits_of([&] { twins.gpu.step(); }), kBoids * kBoids / kWorkPerSubmit + 1);
  twins.cpu.step();
  EXPECT_TRUE(twins.agree_after(0));
}

TEST(GpuFault, ABoidWithMillionsInRangeIsLeftToTheCpu) {
  const Runner runner;
  gpu::Queue queue(gpu::Device::open(0), runner);
  gpu::Kernel kernel("test");
  queue.run_search(kernel, 1, [](const gpu::Words&, gpu::WorkMeter& meter) {
    meter.charge(gpu::Words::parameter(5'000'000));
  });
  EXPECT_THAT([&] { queue.finish(); },
              testing::ThrowsMessage<gpu::Fault>(testing::HasSubstr("would stall the system")));
}

TEST(GpuFault, ALoopThatTheDriverCutsShortGivesNoWrongFlock) {
  Twins twins(World(Scene::from_text(R"(
    world.size = [900, 900]
    species.ant = { count = 400000, vision.radius = 1 }
    species.elk = { count = 3, flees.ant.radius = 2000 }
  )")));
  try {
    twins.gpu.step();
    EXPECT_FALSE(gpu_devices()[0].starts_with("llvmpipe (LLVM 15")) << "this one does cut loops";
    twins.gpu.set_device("cpu");
  } catch (const std::system_error& error) {
    EXPECT_THAT(error.what(), testing::ContainsRegex("cut a loop short.*whole at step 0,"));
  }
  expect_recovery(twins, 2);
}

TEST(GpuFault, NoneIsThrownAcrossTheCApi) {
  volery_scene* scene = nullptr;
  volery_world* world = nullptr;
  ASSERT_EQ(volery_scene_from_text(small_flock().to_toml().c_str(), nullptr, &scene), VOLERY_OK);
  ASSERT_EQ(volery_world_create(scene, nullptr, &world), VOLERY_OK);
  for (const bool in_step : {true, false}) {
    ASSERT_EQ(volery_world_set_device(world, "gpu"), VOLERY_OK);
    ASSERT_EQ(volery_world_step(world, 2), VOLERY_OK);
    const Fault fault("FAULTY_LOST_AT", "0");
    EXPECT_TRUE(in_step ? volery_world_step(world, 1) == VOLERY_FAILURE
                        : std::isnan(volery_world_polarization(world)));
    EXPECT_THAT(volery_message(), testing::HasSubstr("was lost"));
  }
  volery_world_destroy(world);
  volery_scene_destroy(scene);
}

TEST(GpuFault, AForkedChildLeavesItsParentsMemoryAloneAndGetsNoStaleBoids) {
  auto was_read = std::make_unique<Twins>(World(small_flock()));
  ASSERT_TRUE(was_read->agree_after(2));
  Twins twins{World(small_flock())};
  twins.both([](World& world) { world.step(3); });
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    was_read->both([](World& world) { world.step(2); });
    bool is_right =
        was_read->gpu.device() == "cpu" && was_read->gpu.to_bytes() == was_read->cpu.to_bytes();
    was_read.reset();
    for (int task = 0; task < 2; ++task)
      is_right &=
          testing::Value([&] { twins.gpu.checksum(); }, fails_with("forked", "before the fork"));
    _exit(is_right ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(twins.agree_after(1));
}

}  // namespace
}  // namespace volery
