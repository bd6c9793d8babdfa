#include "gpu_counts/amd_compiler.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <sstream>

#include "gpu/columns.hpp"
#include "gpu/device.hpp"

namespace volery::counts {
namespace {

vk::raii::Device open_with_statistics(const vk::raii::PhysicalDevice& physical) {
  constexpr float kPriority = 0.5F;
  const vk::DeviceQueueCreateInfo queue({}, 0, 1, &kPriority);
  vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics(true);
  const auto features =
      vk::PhysicalDeviceVulkan12Features().setBufferDeviceAddress(true).setPNext(&statistics);
  const std::array extensions{VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME};
  return physical.createDevice(vk::DeviceCreateInfo()
                                   .setQueueCreateInfos(queue)
                                   .setPEnabledExtensionNames(extensions)
                                   .setPNext(&features));
}

std::string assembly_of(const vk::raii::Device& device,
                        const vk::PipelineExecutableInfoKHR& executable) {
  // The first call gives the sizes of the texts, and the second fills them in.
  std::vector forms = device.getPipelineExecutableInternalRepresentationsKHR(executable);
  std::string assembly;
  for (auto& form : forms) {
    if (std::string_view(form.name.data()) != "Assembly") continue;
    assembly.resize(form.dataSize);
    form.pData = assembly.data();
  }
  auto count = static_cast<std::uint32_t>(forms.size());
  device.getDispatcher()->vkGetPipelineExecutableInternalRepresentationsKHR(
      *device, &static_cast<const VkPipelineExecutableInfoKHR&>(executable), &count,
      reinterpret_cast<VkPipelineExecutableInternalRepresentationKHR*>(forms.data()));
  return assembly;
}

}  // namespace

std::optional<CompiledShader> compile_for_amd(std::span<const std::uint32_t> spirv) {
  if (std::string_view(VOLERY_RADEON_MANIFEST).empty()) return {};
  for (const char* variable : {"VK_ICD_FILENAMES", "VK_DRIVER_FILES"})
    setenv(variable, VOLERY_RADEON_MANIFEST, 1);
  setenv("RADV_FORCE_FAMILY", "navi21", 1);
  const vk::raii::Context context;
  const vk::ApplicationInfo about(nullptr, 0, "Volery", 0, VK_API_VERSION_1_2);
  const vk::raii::Instance instance = context.createInstance({{}, &about});
  const std::vector physicals = instance.enumeratePhysicalDevices();
  if (physicals.empty()) return {};
  const vk::raii::Device device = open_with_statistics(physicals[0]);

  const vk::raii::DescriptorSetLayout set_layout(
      device, vk::DescriptorSetLayoutCreateInfo().setBindings(gpu::kBindings));
  const vk::raii::PipelineLayout layout(device,
                                        vk::PipelineLayoutCreateInfo().setSetLayouts(*set_layout));
  const vk::raii::ShaderModule module(device, {{}, spirv.size_bytes(), spirv.data()});
  const vk::raii::Pipeline pipeline(
      device, nullptr,
      vk::ComputePipelineCreateInfo(
          vk::PipelineCreateFlagBits::eCaptureStatisticsKHR |
              vk::PipelineCreateFlagBits::eCaptureInternalRepresentationsKHR,
          {{}, vk::ShaderStageFlagBits::eCompute, *module, "main"}, *layout));

  using Properties = vk::PhysicalDeviceVulkan12Properties;
  const vk::PipelineExecutableInfoKHR executable(*pipeline, 0);
  std::map<std::string, std::uint64_t> statistics;
  for (const auto& statistic : device.getPipelineExecutableStatisticsKHR(executable))
    statistics[statistic.name.data()] = statistic.value.u64;
  return CompiledShader{physicals[0]
                            .getProperties2<vk::PhysicalDeviceProperties2, Properties>()
                            .get<Properties>()
                            .driverInfo.data(),
                        statistics.at("Instructions"), statistics.at("VGPRs"),
                        assembly_of(device, executable)};
}

std::optional<double> instructions_per_candidate(const std::string& assembly) {
  // That loop is the shortest one that loads from an array and squares three differences for each
  // of its candidates. A loop reaches from a label to a later branch back to it.
  constexpr auto kCandidates = gpu::Columns::kWidestLoad;
  std::vector<std::string> opcodes;
  std::map<std::string, std::size_t> labels;
  std::optional<double> least;
  std::istringstream lines(assembly);
  for (std::string line; std::getline(lines, line);) {
    std::string opcode, target;
    if (!(std::istringstream(line) >> opcode)) continue;
    if (opcode.ends_with(':')) {
      labels[opcode.substr(0, opcode.size() - 1)] = opcodes.size();
      continue;
    }
    opcodes.push_back(opcode);
    std::istringstream(line) >> opcode >> target;
    if (opcode.find("branch") == std::string::npos || !labels.contains(target)) continue;
    const std::span loop = std::span(opcodes).subspan(labels[target]);
    const auto count = [&](std::string_view start) {
      return std::count_if(loop.begin(), loop.end(),
                           [&](const std::string& each) { return each.starts_with(start); });
    };
    const double each = static_cast<double>(loop.size()) / kCandidates;
    if (count("global_load") > 0 && count("v_mul_f32") == 3 * kCandidates)
      least = std::min(least.value_or(each), each);
  }
  return least;
}

}  // namespace volery::counts
