#include "gpu/drivers.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "gpu/flocks.hpp"

#ifndef _WIN32
#include <unistd.h>
#endif

namespace volery::gpu {
namespace {

using Physical = vk::raii::PhysicalDevice;

/// Returns what a device lacks to run a world, or null.
const char* missing_feature(const Physical& physical) {
  using Features = vk::PhysicalDeviceVulkan12Features;
  if (physical.getProperties().apiVersion < VK_API_VERSION_1_2) return "Vulkan 1.2";
  if (!physical.getFeatures2<vk::PhysicalDeviceFeatures2, Features>()
           .get<Features>()
           .bufferDeviceAddress)
    return "bufferDeviceAddress";
  return compute_family(physical) ? nullptr : "a compute queue";
}

/// Ranks a device: 0 for a discrete GPU, 2 for a software driver, and 1 for any other.
int rank_of(const Physical& physical) {
  const vk::PhysicalDeviceType type = physical.getProperties().deviceType;
  if (type == vk::PhysicalDeviceType::eDiscreteGpu) return 0;
  return type == vk::PhysicalDeviceType::eCpu ? 2 : 1;
}

VKAPI_ATTR VkBool32 VKAPI_CALL note_problem(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                            VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                            const VkDebugUtilsMessengerCallbackDataEXT* data,
                                            void* list) {
  std::vector<std::string>& problems = static_cast<DeviceList*>(list)->problems;
  if (std::find(problems.begin(), problems.end(), data->pMessage) == problems.end())
    problems.emplace_back(data->pMessage);
  return VK_FALSE;
}

/// The process-wide Vulkan state. It is never destroyed, because a driver may be unloaded first at
/// exit.
class Drivers {
 public:
  static const Drivers& loaded() {
    static const auto* const drivers = new Drivers;
    return *drivers;
  }

  std::vector<Physical> usable;  ///< In the order of `list`.
  DeviceList list;

 private:
  Drivers() {
    check_process();
    try {
      create_instance();
      for (Physical& physical : instance_.enumeratePhysicalDevices()) {
        if (const char* missing = missing_feature(physical)) {
          list.problems.push_back(
              fmt::format("{} lacks {}", physical.getProperties().deviceName.data(), missing));
        } else {
          usable.push_back(std::move(physical));
        }
      }
    } catch (const std::runtime_error& error) {
      list.problems.emplace_back(error.what());
    }
    if (usable.empty() && list.problems.empty())
      list.problems.emplace_back("Vulkan's drivers list no device");
    std::stable_sort(usable.begin(), usable.end(),
                     [](const auto& a, const auto& b) { return rank_of(a) < rank_of(b); });
    for (const Physical& physical : usable)
      list.usable.push_back({physical.getProperties().deviceName.data(), rank_of(physical) == 2});
  }

  void create_instance() {
    const std::vector offered = context_.emplace().enumerateInstanceExtensionProperties();
    const vk::ApplicationInfo about(nullptr, 0, "Volery", 0, VK_API_VERSION_1_2);
    vk::InstanceCreateInfo info({}, &about);
    std::vector<const char*> extensions;
    // The loader hides MoltenVK, the only driver on a Mac, from a program that doesn't ask for it.
    if (has_extension(offered, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
      extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
      info.flags = vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR;
    }
    // Through this the loader says why it skips a driver, such as for a missing library.
    const VkDebugUtilsMessengerCreateInfoEXT messenger{
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        nullptr,
        0,
        VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
        note_problem,
        &list};
    if (has_extension(offered, VK_EXT_DEBUG_UTILS_EXTENSION_NAME)) {
      extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
      info.pNext = &messenger;
    }
    instance_ = context_->createInstance(info.setPEnabledExtensionNames(extensions));
  }

  std::optional<vk::raii::Context> context_;
  vk::raii::Instance instance_ = nullptr;
};

}  // namespace

bool is_forked_child() {
#ifdef _WIN32
  return false;
#else
  static const pid_t first_user = getpid();
  return getpid() != first_user;
#endif
}

void check_process() {
  if (is_forked_child()) throw Fault("can't be used in a forked process whose parent has used it");
}

const DeviceList& list_devices() { return Drivers::loaded().list; }

const Physical& physical_device(std::size_t index) { return Drivers::loaded().usable.at(index); }

std::optional<std::uint32_t> compute_family(const Physical& physical) {
  const std::vector families = physical.getQueueFamilyProperties();
  for (std::uint32_t family = 0; family < families.size(); ++family)
    if (families[family].queueFlags & vk::QueueFlagBits::eCompute) return family;
  return {};
}

bool has_extension(std::span<const vk::ExtensionProperties> offered, std::string_view name) {
  return std::any_of(offered.begin(), offered.end(),
                     [&](const auto& each) { return name == each.extensionName.data(); });
}

}  // namespace volery::gpu
