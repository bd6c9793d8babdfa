// Stands in for libvulkan. It passes all calls on, with the validation layer, and goes wrong as the
// environment says:
//
//   FAULTY_LOST_AT=N       Submissions from the N-th on find the device lost.
//   FAULTY_SILENT=1        Submissions do nothing but signal their fences, as after a loss.
//   FAULTY_NO_MEMORY=1     Allocations fail.
//   FAULTY_NO_DISPATCH=1   Submissions that hold a dispatch run out of memory.
//   FAULTY_ALLOCATION=N    The largest allocation has N bytes.
//   FAULTY_ULPS=N          Division and square root are off by up to N units in the last place.
//   FAULTY_HALF=1          The constant 0.5, which only the tree's build has, is compiled as 0.4.
//   FAULTY_DISCRETE=1      The device claims to be a real GPU.
//   FAULTY_PORTABLE=1      The device is hidden and refused as MoltenVK's is, unless asked for.
//   FAULTY_TWICE=1         The device is listed twice.
//   FAULTY_REFUSALS=N      The first N attempts to open a device fail.
//   FAULTY_SHADERS=F       Each shader is written to the folder F.
//   FAULTY_SUBMITS=F       Each submission adds one byte to the file F.
//
// A forked child that frees memory or records commands exits with status 77.
#include <dlfcn.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#include <atomic>
#include <bit>
#include <cstdlib>
#include <fstream>
#include <map>
#include <string>
#include <string_view>

#include "gpu/driver/spirv_words.hpp"

namespace {

/// The real functions, by name.
std::map<std::string, PFN_vkVoidFunction>& real() {
  static auto* const functions = new std::map<std::string, PFN_vkVoidFunction>;
  return *functions;
}
#define VOLERY_REAL(name) reinterpret_cast<PFN_##name>(real().at(#name))

long setting(const char* name, long otherwise) {
  const char* text = std::getenv(name);
  return text ? std::atol(text) : otherwise;
}

/// Adds `bits % (2 ulps + 1) - ulps` to the bits of each quotient and root.
std::vector<std::uint32_t> with_errors(std::span<const std::uint32_t> module, std::uint32_t ulps) {
  std::vector<std::uint32_t> out(module.begin(), module.begin() + 5);
  std::uint32_t next = module[3], word = 0;
  const std::uint32_t offset = next++, period = next++;
  const auto put = [&](spv::Op op, const std::vector<std::uint32_t>& operands) {
    out.push_back(static_cast<std::uint32_t>(operands.size() + 1) << 16 | op);
    out.insert(out.end(), operands.begin(), operands.end());
  };
  for (auto [op, operands] : volery::instructions_of(module)) {
    if (op == spv::OpTypeInt && operands[2] == 0) word = operands[0];
    if (op == spv::OpFunction) {
      put(spv::OpConstant, {word, offset, ulps});
      put(spv::OpConstant, {word, period, 2 * ulps + 1});
    }
    if (op != spv::OpFDiv && !(op == spv::OpExtInst && operands[3] == GLSLstd450Sqrt)) {
      put(op, operands);
      continue;
    }
    const std::uint32_t result = std::exchange(operands[1], next), first = next;
    put(op, operands);
    put(spv::OpBitcast, {word, first + 1, first});
    put(spv::OpUMod, {word, first + 2, first + 1, period});
    put(spv::OpIAdd, {word, first + 3, first + 1, first + 2});
    put(spv::OpISub, {word, first + 4, first + 3, offset});
    put(spv::OpBitcast, {operands[0], result, first + 4});
    next += 5;
  }
  out[3] = next;
  return out;
}

std::vector<std::uint32_t> with_wrong_half(std::vector<std::uint32_t> module) {
  for (std::size_t at = 5; at < module.size(); at += module[at] >> 16)
    if ((module[at] & 0xffff) == spv::OpConstant &&
        module[at + 3] == std::bit_cast<std::uint32_t>(0.5F))
      module[at + 3] = std::bit_cast<std::uint32_t>(0.4F);
  return module;
}

constexpr std::string_view kPortabilitySubset = "VK_KHR_portability_subset";
bool asked_for_portability = false;
pid_t owner = 0;
thread_local bool has_dispatch = false;

VkResult create_instance(const VkInstanceCreateInfo* given, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  owner = getpid();
  asked_for_portability = given->flags & VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  VkInstanceCreateInfo info = *given;
  info.enabledLayerCount = 1;
  info.ppEnabledLayerNames = &layer;
  return VOLERY_REAL(vkCreateInstance)(&info, allocator, instance);
}

void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
  VOLERY_REAL(vkGetPhysicalDeviceProperties)(device, properties);
  if (setting("FAULTY_DISCRETE", 0)) properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

void get_more_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2* properties) {
  VOLERY_REAL(vkGetPhysicalDeviceProperties2)(device, properties);
  auto* limits = static_cast<VkPhysicalDeviceVulkan11Properties*>(properties->pNext);
  if (limits && limits->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES)
    limits->maxMemoryAllocationSize =
        setting("FAULTY_ALLOCATION", static_cast<long>(limits->maxMemoryAllocationSize));
}

VkResult list_devices(VkInstance instance, std::uint32_t* count, VkPhysicalDevice* devices) {
  const VkResult result = VOLERY_REAL(vkEnumeratePhysicalDevices)(instance, count, devices);
  if (setting("FAULTY_PORTABLE", 0) && !asked_for_portability) *count = 0;
  if (setting("FAULTY_TWICE", 0)) {
    if (devices) devices[*count] = devices[0];
    ++*count;
  }
  return result;
}

VkResult list_extensions(VkPhysicalDevice device, const char* layer, std::uint32_t* count,
                         VkExtensionProperties* extensions) {
  const VkResult result =
      VOLERY_REAL(vkEnumerateDeviceExtensionProperties)(device, layer, count, extensions);
  if (setting("FAULTY_PORTABLE", 0)) {
    if (extensions)
      kPortabilitySubset.copy(extensions[*count].extensionName, kPortabilitySubset.size());
    ++*count;
  }
  return result;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* given,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  static std::atomic<long> attempts = 0;
  if (attempts++ < setting("FAULTY_REFUSALS", 0)) return VK_ERROR_INITIALIZATION_FAILED;
  VkDeviceCreateInfo info = *given;
  if (setting("FAULTY_PORTABLE", 0)) {
    if (info.enabledExtensionCount != 1 || info.ppEnabledExtensionNames[0] != kPortabilitySubset)
      return VK_ERROR_FEATURE_NOT_PRESENT;
    info.enabledExtensionCount = 0;
  }
  return VOLERY_REAL(vkCreateDevice)(physical, &info, allocator, device);
}

VkResult reset_commands(VkDevice device, VkCommandPool pool, VkCommandPoolResetFlags flags) {
  if (getpid() != owner) _exit(77);
  has_dispatch = false;
  return VOLERY_REAL(vkResetCommandPool)(device, pool, flags);
}

void dispatch(VkCommandBuffer commands, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  has_dispatch = true;
  VOLERY_REAL(vkCmdDispatch)(commands, x, y, z);
}

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* work, VkFence fence) {
  static std::atomic<long> submissions = 0;
  if (submissions++ >= setting("FAULTY_LOST_AT", 1L << 60)) return VK_ERROR_DEVICE_LOST;
  if (has_dispatch && setting("FAULTY_NO_DISPATCH", 0)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  if (const char* file = std::getenv("FAULTY_SUBMITS")) std::ofstream(file, std::ios::app) << '.';
  return VOLERY_REAL(vkQueueSubmit)(queue, setting("FAULTY_SILENT", 0) ? 0 : count, work, fence);
}

void free_memory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
  if (getpid() != owner) _exit(77);
  VOLERY_REAL(vkFreeMemory)(device, memory, allocator);
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info,
                  const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
  if (setting("FAULTY_NO_MEMORY", 0) ||
      static_cast<long>(info->allocationSize) > setting("FAULTY_ALLOCATION", 1L << 60))
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  return VOLERY_REAL(vkAllocateMemory)(device, info, allocator, memory);
}

VkResult create_shader(VkDevice device, const VkShaderModuleCreateInfo* given,
                       const VkAllocationCallbacks* allocator, VkShaderModule* shader) {
  static std::atomic<int> shaders = 0;
  if (const char* folder = std::getenv("FAULTY_SHADERS"))
    std::ofstream(folder + ("/" + std::to_string(shaders++)), std::ios::binary)
        .write(reinterpret_cast<const char*>(given->pCode), static_cast<long>(given->codeSize));
  VkShaderModuleCreateInfo info = *given;
  std::vector<std::uint32_t> code(given->pCode, given->pCode + given->codeSize / 4);
  if (const long ulps = setting("FAULTY_ULPS", 0))
    code = with_errors(code, static_cast<std::uint32_t>(ulps));
  if (setting("FAULTY_HALF", 0)) code = with_wrong_half(code);
  info.pCode = code.data();
  info.codeSize = 4 * code.size();
  return VOLERY_REAL(vkCreateShaderModule)(device, &info, allocator, shader);
}

PFN_vkVoidFunction replaced(const std::string& name, PFN_vkVoidFunction found);

PFN_vkVoidFunction get_device_function(VkDevice device, const char* name) {
  return replaced(name, VOLERY_REAL(vkGetDeviceProcAddr)(device, name));
}

PFN_vkVoidFunction replaced(const std::string& name, PFN_vkVoidFunction found) {
  const auto any = [](auto* function) { return reinterpret_cast<PFN_vkVoidFunction>(function); };
  const std::map<std::string, PFN_vkVoidFunction> own{
      {"vkCreateInstance", any(create_instance)},
      {"vkGetPhysicalDeviceProperties", any(get_properties)},
      {"vkGetPhysicalDeviceProperties2", any(get_more_properties)},
      {"vkEnumeratePhysicalDevices", any(list_devices)},
      {"vkEnumerateDeviceExtensionProperties", any(list_extensions)},
      {"vkCreateDevice", any(create_device)},
      {"vkResetCommandPool", any(reset_commands)},
      {"vkCmdDispatch", any(dispatch)},
      {"vkFreeMemory", any(free_memory)},
      {"vkGetDeviceProcAddr", any(get_device_function)},
      {"vkQueueSubmit", any(submit)},
      {"vkAllocateMemory", any(allocate)},
      {"vkCreateShaderModule", any(create_shader)}};
  if (!found || !own.contains(name)) return found;
  real().try_emplace(name, found);
  return own.at(name);
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
  static const auto get_function = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      dlsym(dlopen(VOLERY_REAL_VULKAN, RTLD_NOW | RTLD_LOCAL), "vkGetInstanceProcAddr"));
  return replaced(name, get_function(instance, name));
}
