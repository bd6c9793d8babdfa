#include "world/device/device.hpp"

#include <algorithm>
#include <cmath>
#include <system_error>
#include <utility>

#include "base/errors.hpp"
#include "world/pose/poses.hpp"

namespace volery {
namespace {

/// A failure of the machine whose message is all its own.
class DeviceError : public std::system_error {
 public:
  explicit DeviceError(const std::string& message)
      : std::system_error(std::make_error_code(std::errc::io_error)), message_(message) {}
  const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;
};

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Whether a number may lead to subnormal ones. A step leaves none, but a host or a file can.
bool has_negligible_parts(const Flock& flock) {
  const auto negligible = [](float x) { return x != 0 && std::abs(x) < kUsuallyNegligible; };
  for (const Column column : {kPosition, kVelocity})
    for (int k = 0; k < flock.dimensions(); ++k)
      if (std::any_of(flock.array(column, k), flock.array(column, k) + flock.size(), negligible))
        return true;
  return false;
}

using Residency = FlockStore::Residency;

}  // namespace

void Device::refuse(const std::optional<Unsupported>& unsupported) {
  if (unsupported)
    fail_with({.code = ErrorCode::kUnsupported, .path = unsupported->path},
              "{} (device \"auto\" would run it on the CPU)", unsupported->message);
}

void Device::choose(DeviceChoice choice) {
  if (choice.kind == DeviceChoice::kGpu) {
    try {
      open(choice.index);
    } catch (const gpu::Fault& fault) {
      throw DeviceError(fault.what());
    }
  } else if (choice.kind == DeviceChoice::kCpu || index_ != 0) {
    world_.boids.write_through_view();
    gpu_.reset();
    index_ = 0;
  }
  wanted_ = choice.kind;
  fault_.clear();
  race_ = {};
}

void Device::give_up(std::string reason) {
  world_.boids.write_through_view();
  gpu_.reset();
  fault_ = std::move(reason);
}

void Device::copy_choice(const Device& other) {
  wanted_ = other.wanted_;
  index_ = other.index_;
  fault_ = other.fault_;
}

/// Without an index, this takes the first device that works. A software driver is no substitute
/// for a GPU that has failed. The `Fault` that it throws has a whole message.
void Device::open(std::optional<std::size_t> wanted_index) {
  const std::vector<gpu::DeviceName>& usable = gpu::list_devices().usable;
  std::vector<std::string> failures;
  for (std::size_t i = 0; i < usable.size(); ++i) {
    if (wanted_index ? i != *wanted_index : usable[i].software != usable[0].software) continue;
    if (gpu_ && i == index_) return;
    try {
      std::shared_ptr<gpu::Flocks> opened = gpu::Flocks::open(i, world_.runner);
      world_.boids.write_through_view();
      gpu_ = std::move(opened);
      index_ = i;
      return;
    } catch (const gpu::Fault& fault) {
      failures.push_back(fmt::format("the GPU {} {}", usable[i].name, fault.what()));
    }
  }
  throw gpu::Fault(fmt::format("{}", fmt::join(failures, "; ")));
}

/// Returns what keeps the world off a GPU that it has asked for, whatever the timing.
std::string Device::why_no_gpu() const {
  if (!fault_.empty()) return fault_;
  const std::span<const Flock> flocks = world_.boids.layout();
  for (std::size_t i = 0; i < flocks.size(); ++i)
    if (flocks[i].size() > gpu::kMaxBoids)
      return fmt::format("species.{} has more than the {} boids that can run on a GPU",
                         world_.model.species[i].name, gpu::kMaxBoids);
  if (wanted_ == DeviceChoice::kAuto)
    if (const auto unsupported = unsupported_on_gpu(world_.model)) return unsupported->message;
  if (gpu::is_forked_child()) return "this process was forked after its parent had loaded Vulkan";
  if (wanted_ == DeviceChoice::kGpu) return {};
  const auto& [usable, problems] = gpu::list_devices();
  if (usable.empty()) return why_no_device();
  if (!usable[0].software) return {};
  return fmt::format("{} is a software device, which is slower than the CPU{}{}", usable[0].name,
                     problems.empty() ? "" : "; ", fmt::join(problems, "; "));
}

std::string Device::why_cpu() const {
  if (wanted_ == DeviceChoice::kCpu) return {};
  if (std::string why = why_no_gpu();
      !why.empty() || wanted_ == DeviceChoice::kGpu || race_.wants_gpu())
    return why;
  if (race_.stage() != DeviceRace::Stage::kDecided)
    return "a few steps are timed there before the GPU is tried";
  const double cpu_ms = 1e3 * race_.cpu_seconds();
  if (race_.gpu_seconds() == DeviceRace::kUntimed)
    return fmt::format("a step takes only {:.2g} ms there, too little for a GPU to save", cpu_ms);
  return fmt::format("a step took {:.3g} ms there, and {:.3g} ms on {}", cpu_ms,
                     1e3 * race_.gpu_seconds(), gpu::list_devices().usable[index_].name);
}

bool Device::is_chosen() const {
  // The race is asked first, which spares a small world the loading of Vulkan.
  return wanted_ != DeviceChoice::kCpu && (wanted_ == DeviceChoice::kGpu || race_.wants_gpu()) &&
         why_no_gpu().empty();
}

std::string Device::name() const {
  return is_chosen() ? gpu::list_devices().usable[index_].name : "cpu";
}

/// Goes on with the boids as the GPU still has them, or else as the host last had them.
void Device::abandon(const gpu::Fault& fault) {
  bool survived = true;
  world_.boids.drop_mirror([&](std::span<Flock> flocks) {
    try {
      gpu_->download(flocks);
    } catch (const gpu::Fault&) {
      survived = false;
      world_.clock = host_clock_;
      if (world_.time() != host_time_) world_.clock.start_epoch(host_time_);  // `dt` has changed.
    }
  });
  const bool is_open = std::exchange(gpu_, nullptr) != nullptr;
  fault_ = is_open
               ? fmt::format("the GPU {} {}", gpu::list_devices().usable[index_].name, fault.what())
               : fault.what();
  if (survived && wanted_ == DeviceChoice::kAuto) return;
  throw DeviceError(fmt::format(
      "{}; the world {} step {}, and can go on from there on the CPU", fault_,
      survived ? "is whole at" : "is back where its boids were last read, at", world_.clock.step));
}

bool Device::guarded(FunctionRef<void()> work) {
  try {
    work();
    return true;
  } catch (const gpu::Fault& fault) {
    abandon(fault);
    return false;
  }
}

void Device::download(std::span<Flock> flocks) {
  // Going back to an earlier step would let a pool's next task succeed with the wrong boids.
  if (gpu::is_forked_child())
    throw DeviceError(
        "the boids are on a GPU that a forked process can't use; read them before the fork");
  const auto start = std::chrono::steady_clock::now();
  guarded([&] { gpu_->download(flocks); });
  download_seconds_ += seconds_since(start);
}

gpu::Flocks* Device::upload() {
  if (!is_chosen()) return nullptr;
  FlockStore& boids = world_.boids;
  if (boids.residency() != Residency::kHost && gpu_->lacks_columns_of(boids.layout()))
    boids.write_through_view();
  if (boids.residency() != Residency::kHost) return gpu_.get();
  if (!fault_.empty() ||
      std::any_of(boids.layout().begin(), boids.layout().end(), has_negligible_parts))
    return nullptr;
  guarded([&] {
    if (!gpu_) open(wanted_ == DeviceChoice::kGpu ? std::optional(index_) : std::nullopt);
    boids.upload(*this, [&](std::span<Flock> flocks) { gpu_->upload(flocks); });
  });
  return gpu_.get();
}

void Device::begin_step() {
  ran_ = Ran::kOnCpu;
  if (wanted_ != DeviceChoice::kAuto) return;
  // The reads since the last step count as a part of this one.
  step_start_ = std::chrono::steady_clock::now() -
                std::chrono::duration_cast<std::chrono::steady_clock::duration>(
                    std::chrono::duration<double>(download_seconds_));
}

bool Device::step() {
  FlockStore& boids = world_.boids;
  if (!upload()) return false;
  if (boids.residency() != Residency::kDevice) {
    host_clock_ = world_.clock;
    host_time_ = world_.time();
  }
  const StepView& view = cache_.view_without_boids(world_);
  if (!guarded([&] { gpu_->step(view, cache_.search_plans(world_), boids.edit_layout()); }))
    return false;

  // A flock can take a while to reach a solid or an edge, so some later steps are verified too.
  constexpr std::uint64_t kGrowth = 100;
  const bool is_due = ++gpu_steps_ >= kGrowth * last_verified_;
  if (is_due) last_verified_ = gpu_steps_;
  if (is_due || gpu_->ran_unverified_code()) {
    boids.read();
    if (gpu_) ran_ = Ran::kOnBoth;
    return false;
  }

  ran_ = Ran::kOnGpu;
  gpu_->commit(boids.edit_layout(), *view.event_queue);
  if (world_.has_poses) {
    update_poses(world_);
    boids.mark_mirrored();
  } else {
    boids.mark_device_ahead();
  }
  return true;
}

void Device::verify_step() {
  if (ran_ != Ran::kOnBoth) return;
  try {
    gpu_->verify(world_.boids.read());
  } catch (const gpu::Fault& fault) {
    failed_verification_ = fault;
  }
}

void Device::end_step() {
  download_seconds_ = 0;
  if (wanted_ == DeviceChoice::kAuto && ran_ != Ran::kOnBoth)
    race_.add_step(ran_ == Ran::kOnGpu, seconds_since(step_start_));
  if (const std::optional<gpu::Fault> fault = std::exchange(failed_verification_, {}))
    abandon(*fault);
}

std::optional<Headings> Device::sum_headings() {
  std::optional<Headings> sum;
  if (world_.boids.residency() == Residency::kDevice) guarded([&] { sum = gpu_->sum_headings(); });
  return sum;
}

}  // namespace volery
