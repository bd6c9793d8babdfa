#include "world/device/device_choice.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"
#include "gpu/flocks.hpp"

namespace volery {

std::string why_no_device() {
  return fmt::format("there is no usable Vulkan device ({})",
                     fmt::join(gpu::list_devices().problems, "; "));
}

DeviceChoice DeviceChoice::parse(std::string_view name) {
  const std::string word = lower(name);
  if (word == "cpu") return {kCpu};
  if (word == "auto") return {kAuto};
  const std::vector<gpu::DeviceName>& usable = gpu::list_devices().usable;
  const bool is_gpu = word == "gpu" || word.starts_with("gpu:");
  if (is_gpu && usable.empty())
    fail_with({.code = ErrorCode::kUnsupported}, "device \"{}\" can't be used: {}", excerpt(name),
              why_no_device());
  if (word == "gpu") return {kGpu};
  std::vector<std::string> names{"cpu", "gpu", "auto"}, described;
  for (std::size_t i = 0; i < usable.size(); ++i) {
    names.push_back(fmt::format("gpu:{}", i));
    if (word == names.back() || name == usable[i].name) return {kGpu, i};
    described.push_back(fmt::format("{} is {}", names.back(), usable[i].name));
  }
  if (is_gpu) fail("there is no device {}; {}", excerpt(name), fmt::join(described, ", "));
  fail("unknown device {}{}", name.empty() ? "\"\"" : excerpt(name), suggest(name, names));
}

}  // namespace volery
