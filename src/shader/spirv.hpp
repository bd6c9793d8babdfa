#pragma once

#include "shader/tape.hpp"

namespace volery::gpu {

/// The workgroup size, and the maximum number of workgroups in a dispatch. Every device supports
/// both.
inline constexpr std::uint32_t kGroupSize = 128, kMaxGroups = 65535;

/// The optional floating-point guarantees that a device supports.
struct FloatControls {
  bool round_to_even = false, keep_zeros_and_infinities = false;
};

/// A compute shader for Vulkan 1.2. It reads its parameters from a uniform buffer at binding 0, and
/// their rows from a storage buffer at binding 1.
std::vector<std::uint32_t> to_spirv(std::span<const Instruction> code, FloatControls controls);

}  // namespace volery::gpu
