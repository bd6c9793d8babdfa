// Loads Vulkan, and finds the devices that can run a world.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vulkan/vulkan_raii.hpp>

namespace volery::gpu {

/// Throws a `Fault` in a forked child.
void check_process();

/// Takes an index into `list_devices().usable`.
const vk::raii::PhysicalDevice& physical_device(std::size_t index);

/// Returns the first queue family that supports compute, if there is one.
std::optional<std::uint32_t> compute_family(const vk::raii::PhysicalDevice& physical);

bool has_extension(std::span<const vk::ExtensionProperties> offered, std::string_view name);

}  // namespace volery::gpu
