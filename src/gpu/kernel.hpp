#pragma once

#include <future>

#include "gpu/device.hpp"

namespace volery::gpu {

/// A compute shader. It is recorded again on every run to collect its parameters, and recompiled
/// only if its code changes.
class Kernel {
 public:
  /// `phase` is its name in a profile.
  explicit Kernel(const char* phase) : phase_(phase) {}

  const char* phase() const { return phase_; }
  const Tape& tape() const { return tape_; }

  /// Records `body`, and returns the general shader, which tests the scene's flags as it runs.
  const Shader& record(Device& device, FunctionRef<void()> body);

  /// Returns a shader for the last recording with the scene's flags folded in, which is far
  /// shorter. When a slider flips a flag, the general shader stands in, so that the step never
  /// waits for a compiler. The new one is compiled in the background once the flags have stopped
  /// changing.
  const Shader& specialized(Device& device);

 private:
  using Flags = std::vector<std::uint32_t>;

  const char* phase_;
  Tape tape_;
  const Shader* general_ = nullptr;
  std::map<Flags, const Shader*> specialized_;
  Flags last_flags_, compiling_flags_;
  int steady_runs_ = 0;  ///< The runs since the flags last changed.
  std::future<const Shader*> compiling_;
};

}  // namespace volery::gpu
