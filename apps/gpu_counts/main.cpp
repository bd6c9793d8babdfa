// Prints what can be counted of the GPU's step on any machine, and fails if a count is above its
// limit. With --assembly it also prints the steering shader as AMD's compiler has made it.
#include <algorithm>
#include <cmath>
#include <iostream>

#include "api/world_access.hpp"
#include "base/text.hpp"
#include "cli/workloads.hpp"
#include "gpu_counts/amd_compiler.hpp"

namespace volery::counts {
namespace {

/// The limits on instructions hold for this compiler. Another one's counts are only printed.
constexpr std::string_view kReferenceCompiler = "Mesa 22.3";

constexpr int kSteps = 20;

/// Profiles frames of one step and one read of all matrices, after some frames to settle.
gpu::Profile profile_frames(World& world, int settling_frames) {
  std::vector<float> matrices(16 * world.count());
  const auto run = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      world.step();
      world.read({.capacity = world.count(), .matrices = {matrices.data()}});
    }
  };
  world.set_device("gpu");
  run(settling_frames);
  gpu::Profile profile;
  gpu::Flocks& device = *WorldAccess::engine(world).device.upload();
  device.profile_into(&profile);
  run(kSteps);
  device.profile_into(nullptr);
  return profile;
}

bool print_counts(bool with_assembly) {
  const std::vector<cli::WorkloadKind>& kinds = cli::workload_kinds();
  const auto kind = std::find_if(kinds.begin(), kinds.end(),
                                 [](const auto& each) { return each.name == "uniform-3d"; });
  World uniform(kind->make({20'000, 30}).scene), murmuration(Scene::load("murmuration"));
  const gpu::Profile of_uniform = profile_frames(uniform, 3);
  murmuration.step(400);  // By then the flock has its usual shape.
  const gpu::Profile of_murmuration = profile_frames(murmuration, 3);

  bool within_limits = true;
  const auto print = [&](std::string_view what, double count, double limit,
                         bool is_checked = true) {
    const bool is_above = is_checked && count > limit;
    fmt::print("{:<62}{:>8.5g}{}\n", what, count, is_above ? fmt::format(", above {}", limit) : "");
    within_limits = within_limits && !is_above;
  };
  const auto per_step = [](std::uint64_t total) { return static_cast<double>(total) / kSteps; };
  print("Submits in a frame of uniform-3d", per_step(of_uniform.submits), 1);
  print("Submits in a frame of murmuration", per_step(of_murmuration.submits), 1);
  print("Bytes read back for each drawn boid of uniform-3d",
        per_step(of_uniform.bytes_read / uniform.count()), 32);

  const std::optional<CompiledShader> steering = compile_for_amd(of_uniform.shaders.at("steer"));
  if (!steering) {
    fmt::print("Instructions are not counted, since Mesa's driver for AMD is missing.\n");
    return within_limits;
  }
  if (with_assembly) fmt::print("{}\n", steering->assembly.c_str());
  const bool is_reference = steering->compiler.starts_with(kReferenceCompiler);
  fmt::print("The steering shader of uniform-3d, compiled by {} for navi21:\n", steering->compiler);
  print("  Instructions", static_cast<double>(steering->instructions), 2500, is_reference);
  print("  Vector registers", static_cast<double>(steering->vector_registers), 64, is_reference);
  print("  Instructions for a candidate that isn't seen",
        instructions_per_candidate(steering->assembly).value_or(INFINITY), 20, is_reference);
  return within_limits;
}

}  // namespace
}  // namespace volery::counts

int main(int count, char** arguments) {
  try {
    const bool with_assembly = count > 1 && arguments[1] == std::string_view("--assembly");
    return volery::counts::print_counts(with_assembly) ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
