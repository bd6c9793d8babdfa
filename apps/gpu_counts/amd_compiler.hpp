// Mesa's driver for AMD compiles for a chip that the machine doesn't have.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace volery::counts {

struct CompiledShader {
  std::string compiler;  ///< Such as "Mesa 22.3.6".
  std::uint64_t instructions = 0, vector_registers = 0;
  std::string assembly;
};

/// Compiles one of the engine's shaders for navi21. It returns nothing if that driver is missing.
/// This changes the environment, so no real device can be opened afterward.
std::optional<CompiledShader> compile_for_amd(std::span<const std::uint32_t> spirv);

/// Returns the instructions for one candidate in the loop that sifts out the unseen ones, if the
/// assembly has such a loop.
std::optional<double> instructions_per_candidate(const std::string& assembly);

}  // namespace volery::counts
