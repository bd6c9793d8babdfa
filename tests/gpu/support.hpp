#pragma once

#include <cstdlib>
#include <functional>

#include "engine/support.hpp"
#include "support/temp_folder.hpp"

namespace volery {

/// Sets a variable of the environment while it lives. See driver/faulty_vulkan.cpp.
class Fault {
 public:
  Fault(const char* name, const std::string& value) : name_(name) {
    setenv(name, value.c_str(), 1);
  }
  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;
  ~Fault() { unsetenv(name_); }

 private:
  const char* name_;
};

/// Returns how many submissions some work makes.
inline std::uintmax_t submits_of(const std::function<void()>& work) {
  const TempFolder folder;
  const std::filesystem::path log = folder.path() / "submits";
  const Fault watching("FAULTY_SUBMITS", log.string());
  work();
  return exists(log) ? file_size(log) : 0;
}

/// One world on the CPU, and its copy on the GPU.
struct Twins {
  World cpu, gpu;

  explicit Twins(World world) : cpu(std::move(world)), gpu(cpu) { gpu.set_device("gpu"); }

  void both(const std::function<void(World&)>& change) {
    change(cpu);
    change(gpu);
  }

  /// Takes steps, and then compares all that a checkpoint holds.
  testing::AssertionResult agree_after(int steps) {
    both([&](World& world) { world.step(steps); });
    if (gpu.device() == "cpu") return testing::AssertionFailure() << gpu.why_cpu();
    if (cpu.polarization() != gpu.polarization())
      return testing::AssertionFailure() << "the polarizations differ at step " << cpu.steps();
    if (cpu.to_bytes() != gpu.to_bytes())
      return testing::AssertionFailure() << "the checkpoints differ at step " << cpu.steps();
    return testing::AssertionSuccess();
  }
};

/// Most tests share this scene, and so its shader.
inline Scene small_flock(int count = 600) {
  Scene scene = Scene::from_text(R"(
    world = { size = [20, 15, 12], dt = 0.05 }
    species.bird = { vision.radius = 2, separation.radius = 0.8 }
    goals.roost = { at = [5, 5, 5], weight = 1 }
  )");
  scene.set("species.bird.count", count);
  return scene;
}

}  // namespace volery
