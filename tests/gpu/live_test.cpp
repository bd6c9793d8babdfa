#include <filesystem>
#include <fstream>
#include <set>
#include <thread>

#include "gpu/driver/spirv_words.hpp"
#include "gpu/support.hpp"
#include "record/poses.hpp"
#include "volery/keys.hpp"
#include "world/device/device_race.hpp"

namespace volery {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(LiveOnAGpu, EveryEditTakesEffectAsOnTheCpu) {
  const std::vector<std::function<void(World&)>> edits{
      [](World& world) {
        world.set("goals.roost.at", {9, 2, 3});
      },
      [](World& world) {
        world.add(std::vector<Boid>(40, {0, 0, {3, 3, 3}, {1, 0, 0}, 2.5F}));
      },
      [](World& world) {
        world.remove(std::vector<Id>{3, 77, 610});
      },
      [](World& world) { poses_of(world); },
      [](World& world) { world.set("species.bird.vision.nearest", 5); },
      [](World& world) {
        world.update(std::vector<Boid>{{5, 0, {1, 2, 3}, {0, 2, 0}}});
      },
      [](World& world) {
        world.set_forces(std::vector<Id>{1}, std::vector<Vector>{{9, 0, 1}});
      },
      [](World& world) { world.set("species.bird.count", 900); },
      [](World& world) { world.explain(1); },
      [](World& world) { world.set("world.dt", 0.02); },
      [](World& world) {
        world.set("world.size", {9, 9, 9});
      },
      [](World& world) { world.set("species.bird.count", 0); },
      [](World& world) { world.set("species.bird.count", 200); },
      [](World& world) { world.restore(world.to_bytes()); },
      [](World& world) { world = World(world); },
      [](World& world) { world.set("obstacles.ball.radius", 3); },
      [](World& world) {
        world.set("obstacles.ball.at", {2, 2, 2});
      },
      [](World& world) { world.erase("obstacles.ball"); },
      [](World& world) {
        Scene scene = world.scene();
        scene.set("species.ant.count", 50);
        world.set_scene(scene);
      },
      [](World& world) { world.erase("species.bird"); }};
  Twins twins{World(small_flock())};
  for (std::size_t i = 0; i < edits.size(); ++i) {
    twins.both([](World& world) { world.step(2); });  // so that the edit finds the host behind
    twins.both(edits[i]);
    ASSERT_TRUE(twins.agree_after(2)) << "edit " << i;
  }
}

TEST(LiveOnAGpu, AWorldMovesBetweenDevicesAndResumesOnEither) {
  World unbroken(small_flock()), moving(small_flock());
  for (const char* device : {"gpu", "cpu", "GPU", "auto", "gpu"}) {
    moving.set_device(device);
    moving.step(3);
  }
  World resumed = World::from_bytes(moving.to_bytes());
  EXPECT_EQ(resumed.device(), "cpu");
  resumed.step(3);
  unbroken.step(18);
  EXPECT_EQ(resumed.to_bytes(), unbroken.to_bytes());
}

TEST(LiveOnAGpu, WorldsShareTheDeviceAcrossThreads) {
  std::array<bool, 3> agreed{};
  std::vector<std::thread> threads;
  threads.reserve(agreed.size());
  for (bool& same : agreed)
    threads.emplace_back([&same] { same = Twins(World(small_flock())).agree_after(10); });
  for (std::thread& thread : threads) thread.join();
  EXPECT_THAT(agreed, testing::Each(true));
}

TEST(LiveOnAGpu, NoSliderOfASpeciesNeedsANewShaderForItsRules) {
  Twins twins{World(small_flock(200))};
  // The kernels that sort come in a few kinds, which depend on the index and the columns alone.
  twins.both([](World& world) { world.set("world.index", "grid"); });
  twins.both([](World& world) { world.set("species.bird.vision.nearest", 1); });
  ASSERT_TRUE(twins.agree_after(1));

  const TempFolder folder;
  const Fault watching("FAULTY_SHADERS", folder.path().string());
  int sliders = 0;
  for (const KeyInfo& key : keys()) {
    const bool of_species =
        key.path.starts_with("species.*.") && key.path.find('*', 9) == std::string::npos;
    if (!of_species || (key.type != KeyType::kNumber && key.type != KeyType::kWhole) ||
        key.path.ends_with(".rays") || key.path.ends_with(".count") ||
        key.path.find(".lod.") != std::string::npos || key.path.find(".look.") != std::string::npos)
      continue;
    // Switching one of these on adds columns.
    if (key.path.ends_with(".interval") || key.path.ends_with(".inertia") ||
        key.path.ends_with("noise.rotation"))
      continue;
    const std::string path = "species.bird." + key.path.substr(10);
    for (const double value : {0.0, 1.0, 3.0, 0.0}) {
      try {
        twins.cpu.set(path, value);
      } catch (const Error&) {
        continue;  // out of its range
      }
      if (path.ends_with("speed.max") && value == 0) continue;
      twins.gpu.set_scene(twins.cpu.scene());
      ASSERT_TRUE(twins.agree_after(1)) << path << " = " << value;
      ++sliders;
    }
  }
  EXPECT_GT(sliders, 60);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(LiveOnAGpu, ItsShadersAskForExactArithmetic) {
  const TempFolder folder;
  const Fault watching("FAULTY_SHADERS", folder.path().string());
  Scene scene = small_flock();
  scene.set("species.bird.steering", "reynolds");  // which no other test has compiled
  ASSERT_TRUE(Twins(World(scene)).agree_after(1));

  std::size_t checked = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
    std::vector<std::uint32_t> module(file.file_size() / 4);
    std::ifstream(file.path(), std::ios::binary)
        .read(reinterpret_cast<char*>(module.data()), static_cast<long>(file.file_size()));
    std::set<std::uint32_t> uncontracted, modes;
    for (const auto& [op, operands] : instructions_of(module)) {
      if (op == spv::OpDecorate && operands[1] == spv::DecorationNoContraction)
        uncontracted.insert(operands[0]);
      if (op == spv::OpExecutionMode) modes.insert(operands[1]);
      if (op == spv::OpFAdd || op == spv::OpFSub || op == spv::OpFMul || op == spv::OpFDiv) {
        EXPECT_TRUE(uncontracted.contains(operands[1]));
        ++checked;
      }
      EXPECT_NE(op, spv::OpDot);
      if (op == spv::OpExtInst) {
        EXPECT_THAT(operands[3],
                    testing::AnyOf(GLSLstd450Floor, GLSLstd450Sqrt, GLSLstd450FindILsb));
      }
    }
    EXPECT_TRUE(modes.contains(spv::ExecutionModeSignedZeroInfNanPreserve));
    // SwiftShader can't be asked for a rounding mode.
    EXPECT_EQ(modes.contains(spv::ExecutionModeRoundingModeRTE),
              !gpu_devices()[0].starts_with("SwiftShader"));
  }
  EXPECT_GT(checked, 1000);
}

TEST(LiveOnAGpu, WhatCanNotRunThereIsRefusedByItsKey) {
  Twins twins{World(small_flock())};
  ASSERT_TRUE(twins.agree_after(1));
  const auto refused = [](const char* key) { return ThrowsMessage<Error>(HasSubstr(key)); };
  EXPECT_THAT([&] { twins.gpu.set("species.bird.vision.rays", 4); },
              refused("species.bird.vision.rays"));
  EXPECT_THAT([&] { twins.gpu.set("world.dt", 1e-9); }, refused("world.dt"));
  const std::vector<float> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
  EXPECT_THAT(
      [&] {
        twins.gpu.set_mesh("sail", corners, std::vector<std::uint32_t>{0, 1, 2});
      },
      refused("obstacles.sail.shape"));
  World rays(Scene::load("cones"));
  EXPECT_THAT([&] { twins.gpu.restore(rays.to_bytes()); },
              ThrowsMessage<Error>(testing::StartsWith("species.")));
  EXPECT_TRUE(twins.agree_after(1));

  EXPECT_THAT([&] { rays.set_device("gpu"); }, refused("vision.rays"));
  EXPECT_THAT([&] { rays.set_device("gup"); }, refused("did you mean gpu"));
  rays.set_device("auto");
  EXPECT_EQ(rays.device(), "cpu");
  EXPECT_THAT(rays.why_cpu(), HasSubstr("vision.rays"));
}

TEST(LiveOnAGpu, WhatOnlyTheCpuRunsOfAFaunaIsRefusedByName) {
  for (const auto& [keys, name] :
       {std::pair{"species.a.states.calm = {}", "species.a.states"},
        {"species.a.gait = 'walk'", "species.a.gait"},
        {"species.a.body.collides = true", "species.a.body.collides"},
        {"species.a.flees.hand = {}\ngoals.hand = {}", "species.a.flees.hand"},
        {"species = { a = {}, b.chases.a.catch = 1 }", "species.b.chases.a.catch"},
        {"species.a = {}\nemitters.nest.limit = 9", "emitters.nest"},
        {"species.a = {}\nsinks.pit = {}", "sinks.pit"}}) {
    World world(Scene::from_text(keys));
    EXPECT_THAT([&] { world.set_device("gpu"); }, ThrowsMessage<Error>(HasSubstr(name)));
  }
}

TEST(LiveOnAGpu, ACueThatCanNotRunThereIsRefusedAtOnceOrMovesTheWorldToTheCpu) {
  Twins twins{World(small_flock())};
  twins.gpu.set_device(twins.gpu.device());
  twins.both([](World& world) {
    world.apply(std::array{Edit{"cues.look.time", 0.15},
                           Edit{"cues.look.set.species.bird.vision.rays", 4}});
  });
  EXPECT_THAT([&] { twins.cpu.set_device("gpu"); },
              ThrowsMessage<Error>(HasSubstr("after cues.look, species.bird.vision.rays")));
  twins.both([](World& world) { world.step(6); });
  EXPECT_THAT(twins.gpu.why_cpu(), HasSubstr("species.bird.vision.rays"));
  EXPECT_EQ(twins.gpu.to_bytes(), twins.cpu.to_bytes());
}

TEST(LiveOnAGpu, AutoTakesNoSoftwareDevice) {
  World world(small_flock(40'000));
  world.set_device("auto");
  EXPECT_EQ(world.device(), "cpu");
  EXPECT_THAT(world.why_cpu(), HasSubstr("software"));
}

TEST(LiveOnAGpu, ADrawnWorldIsReadWithoutASubmitWhateverTheHostAsks) {
  Scene scene = small_flock();
  scene.set("species.bird.turning.inertia", 0.2);
  Twins twins{World(scene)};
  twins.both([](World& world) { poses_of(world); });
  ASSERT_TRUE(twins.agree_after(3));
  EXPECT_EQ(submits_of([&] {
              twins.gpu.step();
              poses_of(twins.gpu);
            }),
            1);
  twins.cpu.step();
  twins.both([](World& world) { world.explain(1); });  // This sorts the host's flock.
  EXPECT_TRUE(twins.agree_after(3));
}

TEST(LiveOnAGpu, AShaderForNewFlagsIsCompiledOnceTheySettle) {
  Twins twins{World(small_flock(50))};
  ASSERT_TRUE(twins.agree_after(2));
  const TempFolder folder;
  const Fault watching("FAULTY_SHADERS", folder.path().string());
  twins.both([](World& world) { world.set("species.bird.level.weight", 0.123); });
  twins.both([](World& world) { world.set("species.bird.speed.spread", 0.1); });
  ASSERT_TRUE(twins.agree_after(30));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  ASSERT_TRUE(twins.agree_after(200));
  twins.gpu.set_device("cpu");  // This waits for the compiler.
  EXPECT_FALSE(std::filesystem::is_empty(folder.path()));
}

TEST(RealGpu, AutoTimesBothAndOutlivesAFault) {
  Scene scene = small_flock(20'000);
  scene.set("world.size", {80, 80, 80});
  World cpu(scene), world(scene);
  world.set_device("auto");
  EXPECT_THAT(world.why_cpu(), HasSubstr("timed"));
  world.step(4);
  EXPECT_EQ(world.device(), gpu_devices()[0]);
  world.step(5);
  // This device only claims to be a GPU, but either of the two may have been the faster.
  if (world.device() == "cpu") {
    EXPECT_THAT(world.why_cpu(), testing::ContainsRegex("ms there, and .* ms on "));
  }
  world.set_device("cpu");
  world.set_device("auto");
  const Fault fault("FAULTY_NO_MEMORY", "1");
  world.step(6);
  EXPECT_THAT(world.why_cpu(), HasSubstr("ran out of memory"));
  cpu.step(15);
  EXPECT_EQ(world.to_bytes(), cpu.to_bytes());
}

TEST(RealGpu, TheRaceFollowsTheFasterDevice) {
  DeviceRace race;
  const auto gpu_steps = [&](double cpu_seconds, double gpu_seconds) {
    int count = 0;
    for (int step = 0; step < 1000; ++step) {
      count += race.wants_gpu() ? 1 : 0;
      race.add_step(race.wants_gpu(), race.wants_gpu() ? gpu_seconds : cpu_seconds);
    }
    return count;
  };
  EXPECT_EQ(gpu_steps(2e-5, 3e-4), 0);    // A tiny flock never tries the GPU.
  EXPECT_GT(gpu_steps(5e-2, 1e-3), 950);  // It has grown.
  EXPECT_LT(gpu_steps(5e-2, 9e-2), 50);   // The host has begun to edit it in every step.
}

}  // namespace
}  // namespace volery
