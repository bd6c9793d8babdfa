#include "gpu/kernel.hpp"

#include <chrono>
#include <utility>

namespace volery::gpu {

const Shader& Kernel::record(Device& device, FunctionRef<void()> body) {
  // The shader is cleared first, so that an exception can't leave one that doesn't match the tape.
  const Shader* shader = std::exchange(general_, nullptr);
  if (tape_.record(body) || !shader) {
    compiling_ = {};
    specialized_.clear();
    shader = &device.compile(tape_.code());
  }
  general_ = shader;
  return *shader;
}

const Shader& Kernel::specialized(Device& device) {
  constexpr int kSettlingRuns = 60;
  Flags flags;
  for (const std::uint32_t flag : tape_.flags())
    if (tape_.code()[flag / 2].op == Op::kParameter) flags.push_back(flag);

  if (specialized_.empty()) specialized_.emplace(flags, &device.compile(tape_.specialized()));
  if (compiling_.valid() &&
      compiling_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    specialized_.emplace(compiling_flags_, compiling_.get());
  if (const auto known = specialized_.find(flags); known != specialized_.end())
    return *known->second;

  steady_runs_ = flags == last_flags_ ? steady_runs_ + 1 : 0;
  last_flags_ = flags;
  if (steady_runs_ >= kSettlingRuns && !compiling_.valid()) {
    compiling_flags_ = flags;
    compiling_ = std::async(std::launch::async, [&device, code = tape_.specialized()] {
      return &device.compile(code);
    });
  }
  return *general_;
}

}  // namespace volery::gpu
