#include "gpu/queue.hpp"

#include <algorithm>
#include <utility>

namespace volery::gpu {
namespace {

constexpr std::size_t kWord = sizeof(std::uint32_t);
constexpr std::size_t kStagingWords = std::size_t{2} << 20;
constexpr std::size_t kAlignment = 256 / kWord;  // of a uniform buffer, on any device
constexpr std::uint32_t kMaxCommands = 512;      // in one submission
constexpr std::size_t kMinReadback = std::size_t{1} << 20, kMaxReadback = std::size_t{64} << 20;
constexpr std::uint64_t kPlainWork = 32;  // of one invocation of `Queue::run`

/// No kernel writes this code, so the host finds it unchanged if a submit has not run to its end.
constexpr std::uint32_t kNotRun = 0xffffffff;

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
/// this runs a two-iteration loop at the end of a kernel.
void report_cut_loops(const SubmitStatus& status) {
  const Words wanted = Words::parameter(2);
  Words iterations = 0;
  VOLERY_WHILE (iterations < wanted) iterations = iterations + 1;
  VOLERY_IF (iterations != wanted) status.raise(SubmitStatus::kCutShort);
}

/// Records `body` for the indices of one slice. Its two parameters must be a kernel's first ones,
/// since `Queue::dispatch` overwrites them.
void for_slice(FunctionRef<void(const Words&)> body) {
  const Words first = Words::parameter(0), end = Words::parameter(0);
  const Words index = first + Words(Instruction{Op::kInvocation, Type::kWord});
  VOLERY_IF (index < end) body(index);
}

}  // namespace

Queue::Queue(std::shared_ptr<Device> device, const Runner& runner)
    : device_(std::move(device)),
      runner_(runner),
      max_work_(device_->work_per_submit()),
      staging_(device_->allocate(kStagingWords + SubmitStatus::kWords, true)),
      readback_(device_->allocate(kMinReadback, true)),
      parameters_(device_->allocate(kStagingWords + Tape::kMaxParameters, false)),
      status_(device_->allocate(SubmitStatus::kWords, false)),
      descriptor_pool_(make_descriptor_pool(*device_)),
      descriptors_(make_descriptor_set(*device_, *descriptor_pool_, parameters_)),
      command_pool_(device_->vulkan(),
                    {vk::CommandPoolCreateFlagBits::eTransient, device_->queue_family()}),
      command_buffers_(device_->vulkan(), {*command_pool_, vk::CommandBufferLevel::ePrimary, 2}),
      fence_(device_->vulkan(), vk::FenceCreateInfo()),
      words_held_(parameters_.words()) {}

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

/// Submits what is queued if a command would not fit beside it. Then it reserves words in the
/// staging buffer for that command, and returns their offset.
std::size_t Queue::begin_command(std::size_t staged_words, std::uint64_t work) {
  if (staged_words > kStagingWords)
    throw Fault("can't take so many goals, obstacles or species at once");
  if (staged_ + staged_words > kStagingWords || phases_.size() == kMaxCommands ||
      work_ + work > max_work_)
    finish();
  work_ += work;
  return std::exchange(staged_,
                       (staged_ + staged_words + kAlignment - 1) / kAlignment * kAlignment);
}

void Queue::reserve_readback(std::size_t words) {
  words = std::min({words, kMaxReadback, device_->max_words()});
  if (words <= readback_.words()) return;
  finish();
  readback_ = device_->allocate(words, true);
}

void Queue::reserve(Buffer& buffer, std::size_t words) {
  if (words <= buffer.words()) return;
  if (buffer.words() > 0) {
    finish();  // commands may still use it
    words = std::max(words, buffer.words() + buffer.words() / 8);
  }
  release(buffer);
  buffer = device_->allocate(words, false);
  words_held_ += words;
  fill(buffer, 0, words);
}

void Queue::release(Buffer& buffer) {
  words_held_ -= buffer.words();
  buffer = {};
}

void Queue::fill(const Buffer& buffer, std::size_t first, std::size_t words, std::uint32_t value) {
  begin_command(0, words);
  commands().fillBuffer(buffer.handle(), first * kWord, words * kWord, value);
  end_command("clear");
}

void Queue::copy(const Buffer& from, std::size_t source, const Buffer& to, std::size_t target,
                 std::size_t words) {
  commands().copyBuffer(from.handle(), to.handle(),
                        vk::BufferCopy(source * kWord, target * kWord, words * kWord));
  end_command("copy");
}

void Queue::upload(const Buffer& buffer, std::size_t first, std::size_t words, const void* from) {
  for (std::size_t done = 0; done < words; done += kStagingWords) {
    const std::size_t chunk = std::min(words - done, kStagingWords);
    const std::size_t offset = begin_command(chunk, chunk);
    std::memcpy(staging_.mapped() + offset, static_cast<const char*>(from) + done * kWord,
                chunk * kWord);
    copy(staging_, offset, buffer, first + done, chunk);
  }
}

void Queue::download(const Buffer& buffer, std::size_t first, std::size_t words, void* to) {
  for (std::size_t done = 0; done < words; done += readback_.words()) {
    const std::size_t chunk = std::min(words - done, readback_.words());
    if (read_back_ + chunk > readback_.words()) finish();
    begin_command(0, chunk);
    copy(buffer, first + done, readback_, read_back_, chunk);
    downloads_.push_back({read_back_, chunk, static_cast<char*>(to) + done * kWord});
    read_back_ += chunk;
  }
}

void Queue::run(Kernel& kernel, std::uint32_t count, FunctionRef<void(const Words&)> body) {
  if (count > 0)
    dispatch(kernel, kernel.record(*device_, [&] { for_slice(body); }), count, kPlainWork);
}

void Queue::run_search(Kernel& kernel, std::uint32_t count,
                       FunctionRef<void(const Words&, WorkMeter&)> body) {
  if (count == 0) return;
  kernel.record(*device_, [&] {
    for_slice([&](const Words& index) {
      const SubmitStatus shared = status();
      VOLERY_IF (!shared.is_void()) {
        WorkMeter meter(shared, static_cast<std::uint32_t>(max_work_ / WorkMeter::kBlock));
        body(index, meter);
        report_cut_loops(shared);
      }
    });
  });
  // The rows are the scene's goals, solids and so on, all of which each boid goes through.
  dispatch(kernel, kernel.specialized(*device_), count, search_work_ + kernel.tape().rows().size());
}

void Queue::note_coverage(const Shader& shader, const Tape& tape) {
  const auto [entry, is_new] = coverage_.try_emplace(&shader);
  std::vector<bool>& covered = entry->second;
  covered.resize(std::max(covered.size(), 2 * tape.code().size()));
  ran_unverified_code_ |= is_new;
  for (const std::uint32_t flag : tape.flags()) {
    ran_unverified_code_ |= !covered[flag];
    covered[flag] = true;
  }
}

void Queue::dispatch(const Kernel& kernel, const Shader& shader, std::uint32_t count,
                     std::uint64_t work_each) {
  note_coverage(shader, kernel.tape());
  if (profile_) profile_->shaders[kernel.phase()] = shader.spirv;
  const std::span fixed = kernel.tape().parameters(), rows = kernel.tape().rows();
  const std::size_t words = fixed.size() + rows.size();
  const auto slice = static_cast<std::uint32_t>(
      kGroupSize * std::clamp<std::uint64_t>(max_work_ / work_each / kGroupSize, 1, kMaxGroups));
  for (std::uint32_t first = 0; first < count; first += slice) {
    const std::uint32_t size = std::min(slice, count - first);
    const std::size_t offset = begin_command(words, size * work_each);
    std::uint32_t* staged = staging_.mapped() + offset;
    std::copy(rows.begin(), rows.end(), std::copy(fixed.begin(), fixed.end(), staged));
    staged[Tape::kRowsOffset] = static_cast<std::uint32_t>(offset + fixed.size());
    staged[Tape::kFirstFree] = first;
    staged[Tape::kFirstFree + 1] = first + size;
    parameter_copies_.emplace_back(offset * kWord, offset * kWord, words * kWord);

    commands().bindPipeline(vk::PipelineBindPoint::eCompute, *shader.pipeline);
    commands().bindDescriptorSets(vk::PipelineBindPoint::eCompute, device_->pipeline_layout(), 0,
                                  *descriptors_, static_cast<std::uint32_t>(offset * kWord));
    commands().dispatch((size - 1) / kGroupSize + 1, 1, 1);
    end_command(kernel.phase());
  }
}

SubmitStatus::Code Queue::submit_and_wait() {
  copy(status_, 0, staging_, kStagingWords, SubmitStatus::kWords);
  command_buffers_[1].end();
  const vk::raii::CommandBuffer& prologue = command_buffers_[0];
  prologue.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  prologue.fillBuffer(status_.handle(), 0, VK_WHOLE_SIZE, 0);
  if (!parameter_copies_.empty())
    prologue.copyBuffer(staging_.handle(), parameters_.handle(), parameter_copies_);
  add_barrier(prologue);
  prologue.end();

  std::uint32_t* status = staging_.mapped() + kStagingWords;
  status[SubmitStatus::kCode] = kNotRun;
  try {
    // A submit that runs out of memory has no effect, so the buffers are still good then.
    device_->submit(std::array{*prologue, *command_buffers_[1]}, *fence_);
    broken_ = true;
    device_->wait(*fence_);
    // A lost device may signal its fences and report success.
    if (status[SubmitStatus::kCode] == kNotRun) throw vk::DeviceLostError("vkWaitForFences");
  } catch (const vk::DeviceLostError&) {
    broken_ = true;
    device_->mark_lost();
    throw;
  }
  broken_ = false;
  undos_.clear();
  peak_work_ = std::max(peak_work_, std::uint64_t{status[SubmitStatus::kWork]} * WorkMeter::kBlock);
  return static_cast<SubmitStatus::Code>(status[SubmitStatus::kCode]);
}

void Queue::complete_downloads() {
  for (const Download& download : downloads_)
    runner_.for_ranges(static_cast<std::uint32_t>(download.words), 1 << 17, [&](Range part) {
      std::memcpy(static_cast<char*>(download.to) + part.begin * kWord,
                  readback_.mapped() + download.staged + part.begin, part.size() * kWord);
    });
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
  const SubmitStatus::Code code = submit_and_wait();
  complete_downloads();
  if (profile_) {
    add_times();
    ++profile_->submits;
    profile_->bytes_read += read_back_ * kWord;
  }
  discard();
  if (code == SubmitStatus::kComplete) return;
  if (code == SubmitStatus::kCutShort)
    throw Fault(
        "cut a loop short, as a software driver does where a boid has too many others near");
  const bool is_finest = search_work_ * kGroupSize >= max_work_;
  if (code == SubmitStatus::kTooCrowded || (code == SubmitStatus::kOverBudget && is_finest))
    throw Fault("would stall the system, since a boid has millions of others in range");
  if (code == SubmitStatus::kOverBudget) search_work_ *= 4;
  throw Retry();
}

void Queue::discard() {
  for (; !undos_.empty(); undos_.pop_back()) undos_.back()();
  recording_ = false;
  staged_ = read_back_ = work_ = 0;
  parameter_copies_.clear();
  downloads_.clear();
  phases_.clear();
}

void Queue::relax_slices() {
  if (std::exchange(peak_work_, 0) < max_work_ / 8 && search_work_ > WorkMeter::kBlock)
    search_work_ /= 2;
}

}  // namespace volery::gpu
