#include "gpu/queue.hpp"

namespace volery::gpu {
namespace {

constexpr std::size_t kWord = sizeof(std::uint32_t);
constexpr std::size_t kStagingWords = std::size_t{2} << 20;
constexpr std::size_t kAlignment = 256 / kWord;  // of a uniform buffer, on any device
constexpr std::uint32_t kMaxCommands = 512;      // in one submission
constexpr const char* kCopying = "copy";

vk::raii::DescriptorPool make_descriptor_pool(const Device& device) {
  const std::array sizes{vk::DescriptorPoolSize(vk::DescriptorType::eUniformBufferDynamic, 1),
                         vk::DescriptorPoolSize(vk::DescriptorType::eStorageBuffer, 1)};
  return device.vulkan().createDescriptorPool(
      {vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet, 1, sizes});
}

vk::raii::DescriptorSet make_descriptor_set(const Device& device, vk::DescriptorPool pool,
                                            const Buffer& buffer) {
  const vk::DescriptorSetLayout layout = device.set_layout();
  vk::raii::DescriptorSet set =
      std::move(device.vulkan().allocateDescriptorSets({pool, layout})[0]);
  const vk::DescriptorBufferInfo fixed(buffer.handle(), 0, Tape::kMaxParameters * kWord);
  const vk::DescriptorBufferInfo rows(buffer.handle(), 0, VK_WHOLE_SIZE);
  device.vulkan().updateDescriptorSets(
      {vk::WriteDescriptorSet(*set, 0, 0, vk::DescriptorType::eUniformBufferDynamic, {}, fixed),
       vk::WriteDescriptorSet(*set, 1, 0, vk::DescriptorType::eStorageBuffer, {}, rows)},
      {});
  return set;
}

/// Adds a memory barrier that makes all earlier writes visible to later commands and to the host.
void add_barrier(const vk::raii::CommandBuffer& commands) {
  using Access = vk::AccessFlagBits;
  using Stage = vk::PipelineStageFlagBits;
  const vk::AccessFlags writes = Access::eShaderWrite | Access::eTransferWrite;
  const vk::AccessFlags reads =
      Access::eShaderRead | Access::eUniformRead | Access::eTransferRead | Access::eHostRead;
  const vk::PipelineStageFlags stages = Stage::eComputeShader | Stage::eTransfer;
  commands.pipelineBarrier(stages, stages | Stage::eHost, {},
                           vk::MemoryBarrier(writes, reads | writes), {}, {});
}

/// Lavapipe aborts all loops of an invocation after 65,535 iterations in total. To detect that,
/// this runs a two-iteration loop at the end of a kernel, and writes `risks` to `status` if it is
/// cut short.
void report_cut_loops(std::uint32_t* status, Kernel::Risks risks) {
  const Words wanted = Words::parameter(2);
  Words iterations = 0;
  VOLERY_WHILE (iterations < wanted) iterations = iterations + 1;
  VOLERY_IF (iterations != wanted)
    Array(status).atomic(spv::OpAtomicUMax, 0, Words::parameter(risks));
}

}  // namespace

Queue::Queue()
    : device_(Device::best()),
      staging_(device_->allocate(kStagingWords + 1, true)),  // the last word is for the status
      parameters_(device_->allocate(kStagingWords + Tape::kMaxParameters, false)),
      descriptor_pool_(make_descriptor_pool(*device_)),
      descriptors_(make_descriptor_set(*device_, *descriptor_pool_, parameters_)),
      command_pool_(device_->vulkan(),
                    {vk::CommandPoolCreateFlagBits::eTransient, device_->queue_family()}),
      command_buffers_(device_->vulkan(), {*command_pool_, vk::CommandBufferLevel::ePrimary, 2}),
      fence_(device_->vulkan(), vk::FenceCreateInfo()) {
  words_held_ = parameters_.words();
  reserve(status_, 1);
}

void Queue::profile_into(Profile* profile) {
  finish();
  if (!*timestamps_)
    timestamps_ =
        device_->vulkan().createQueryPool({{}, vk::QueryType::eTimestamp, kMaxCommands + 2});
  profile_ = profile;
}

const vk::raii::CommandBuffer& Queue::commands() {
  if (broken_) throw Fault("has failed before");
  const vk::raii::CommandBuffer& buffer = command_buffers_[1];
  if (recording_) return buffer;
  command_pool_.reset();
  buffer.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  recording_ = true;
  if (profile_) {
    buffer.resetQueryPool(*timestamps_, 0, kMaxCommands + 2);
    buffer.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *timestamps_, 0);
  }
  return buffer;
}

void Queue::end_command(const char* phase) {
  add_barrier(commands());
  phases_.push_back(phase);
  if (profile_)
    commands().writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *timestamps_,
                              static_cast<std::uint32_t>(phases_.size()));
}

/// Reserves words in the staging buffer, and returns their offset. Call it before every command,
/// even with 0 words, because it also flushes the queue when the command buffer is full.
std::size_t Queue::stage(std::size_t words) {
  if (words > kStagingWords) throw Fault("can't take so many goals, obstacles or species at once");
  if (staged_ + words > kStagingWords || phases_.size() == kMaxCommands) finish();
  return std::exchange(staged_, (staged_ + words + kAlignment - 1) / kAlignment * kAlignment);
}

void Queue::reserve(Buffer& buffer, std::size_t words) {
  if (words <= buffer.words()) return;
  if (buffer.words() > 0) {
    finish();  // commands may still use it
    words = std::max(words, buffer.words() + buffer.words() / 8);
  }
  words_held_ -= buffer.words();
  buffer = {};
  buffer = device_->allocate(words, false);
  words_held_ += words;
  fill(buffer, 0, words);
}

void Queue::fill(const Buffer& buffer, std::size_t first, std::size_t words, std::uint32_t value) {
  stage(0);
  commands().fillBuffer(buffer.handle(), first * kWord, words * kWord, value);
  end_command("clear");
}

void Queue::copy(const Buffer& from, std::size_t source, const Buffer& to, std::size_t target,
                 std::size_t words) {
  commands().copyBuffer(from.handle(), to.handle(),
                        vk::BufferCopy(source * kWord, target * kWord, words * kWord));
  end_command(kCopying);
}

void Queue::upload(const Buffer& buffer, std::size_t first, std::size_t words, const void* from) {
  for (std::size_t done = 0; done < words; done += kStagingWords) {
    const std::size_t chunk = std::min(words - done, kStagingWords);
    const std::size_t offset = stage(chunk);
    std::memcpy(staging_.mapped() + offset, static_cast<const char*>(from) + done * kWord,
                chunk * kWord);
    copy(staging_, offset, buffer, first + done, chunk);
  }
}

void Queue::download(const Buffer& buffer, std::size_t first, std::size_t words, void* to) {
  for (std::size_t done = 0; done < words; done += kStagingWords) {
    const std::size_t chunk = std::min(words - done, kStagingWords);
    const std::size_t offset = stage(chunk);
    copy(buffer, first + done, staging_, offset, chunk);
    downloads_.push_back({offset, chunk, static_cast<char*>(to) + done * kWord});
  }
}

void Queue::run(Kernel& kernel, std::uint32_t count, FunctionRef<void(const Words&)> body) {
  if (count == 0) return;
  // Clear the cached pipeline first, so that an exception can't leave one that doesn't match the
  // tape.
  vk::Pipeline pipeline = std::exchange(kernel.pipeline, nullptr);
  const bool is_new = kernel.tape.record([&] {
    const Words invocation(Instruction{Op::kInvocation, Type::kWord});
    VOLERY_IF (invocation < Words::parameter(count)) body(invocation);
    report_cut_loops(status_.address(), kernel.risks);
  });
  if (is_new || !pipeline) pipeline = device_->pipeline_for(kernel.tape.code());
  kernel.pipeline = pipeline;

  const std::span fixed = kernel.tape.parameters(), rows = kernel.tape.rows();
  const std::size_t words = fixed.size() + rows.size();
  const std::size_t offset = stage(words);
  std::uint32_t* staged = staging_.mapped() + offset;
  std::copy(rows.begin(), rows.end(), std::copy(fixed.begin(), fixed.end(), staged));
  // Parameter 0 is reserved for the offset of the rows.
  staged[0] = static_cast<std::uint32_t>(offset + fixed.size());
  parameter_copies_.emplace_back(offset * kWord, offset * kWord, words * kWord);

  const std::uint32_t groups = (count - 1) / kGroupSize + 1;
  const std::uint32_t group_rows = (groups - 1) / kGroupsPerRow + 1;
  commands().bindPipeline(vk::PipelineBindPoint::eCompute, pipeline);
  commands().bindDescriptorSets(vk::PipelineBindPoint::eCompute, device_->pipeline_layout(), 0,
                                *descriptors_, static_cast<std::uint32_t>(offset * kWord));
  commands().dispatch(std::min(groups, kGroupsPerRow), group_rows, 1);
  end_command(kernel.phase);
}

void Queue::submit() {
  const vk::raii::CommandBuffer& prologue = command_buffers_[0];
  prologue.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  if (!parameter_copies_.empty())
    prologue.copyBuffer(staging_.handle(), parameters_.handle(), parameter_copies_);
  add_barrier(prologue);
  prologue.end();
  command_buffers_[1].end();
  device_->execute(std::array{*prologue, *command_buffers_[1]}, *fence_);
}

void Queue::add_times() {
  const auto count = static_cast<std::uint32_t>(phases_.size() + 1);
  const auto [result, ticks] = timestamps_.getResults<std::uint64_t>(
      0, count, count * sizeof(std::uint64_t), sizeof(std::uint64_t),
      vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait);
  const double tick = device_->seconds_per_tick();
  for (std::size_t i = 0; i < phases_.size(); ++i)
    profile_->seconds[phases_[i]] += static_cast<double>(ticks[i + 1] - ticks[i]) * tick;
}

void Queue::finish() {
  if (!recording_) return;
  // Read back the status word. It is 0, or the highest `Kernel::Risks` of any kernel whose loops
  // the driver cut short: see `report_cut_loops`.
  copy(status_, 0, staging_, kStagingWords, 1);
  // If `submit` throws, the buffers are in an unknown state and the flag stays set.
  broken_ = true;
  submit();
  const std::uint32_t status = staging_.mapped()[kStagingWords];
  broken_ = status == Kernel::kBoidState;
  if (status == 0)
    for (const auto& [offset, words, to] : downloads_)
      std::memcpy(to, staging_.mapped() + offset, words * kWord);
  if (profile_) add_times();
  recording_ = false;
  staged_ = 0;
  parameter_copies_.clear();
  downloads_.clear();
  phases_.clear();
  if (status == 0) return;
  if (!broken_) fill(status_, 0, 1);
  throw Fault("cut a loop short, as a software driver does where a boid has too many others near");
}

}  // namespace volery::gpu
