#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace volery {

/// Where a host has asked for the steps to run.
struct DeviceChoice {
  enum Kind : std::uint8_t { kCpu, kGpu, kAuto };

  /// Takes "cpu", "gpu", "gpu:N", "auto" or a listed device's name. It refuses a GPU that this
  /// machine lacks.
  static DeviceChoice parse(std::string_view name);

  Kind kind = kCpu;
  std::optional<std::size_t> index{};  ///< In `gpu::list_devices().usable`.
};

/// Says that no device can be used, with all that Vulkan has reported.
std::string why_no_device();

}  // namespace volery
