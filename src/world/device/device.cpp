#include "world/device/device.hpp"

#include <algorithm>
#include <cmath>
#include <system_error>

#include "base/errors.hpp"

namespace volery {
namespace {

/// From how many boids on `auto` takes a GPU. A step there costs about as much as this many do on
/// a few cores, however few it has.
constexpr std::size_t kWorthAGpu = 30'000;

/// A failure of the machine whose message is all its own.
class DeviceError : public std::system_error {
 public:
  explicit DeviceError(const std::string& message)
      : std::system_error(std::make_error_code(std::errc::io_error)), message_(message) {}
  const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;
};

constexpr std::string_view kNoDevice =
    VOLERY_WITH_GPU ? "this machine has no Vulkan 1.2 device with buffer addresses"
                    : "this build of Volery has no GPU support (see VOLERY_WITH_GPU)";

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

void Device::choose(std::string_view name) {
  const std::vector<std::string> names{"cpu", "gpu", "auto"};
  const auto found = std::find(names.begin(), names.end(), lower(name));
  if (found == names.end()) fail("unknown device {}{}", excerpt(name), suggest(name, names));
  const auto wanted = static_cast<Wanted>(found - names.begin());
  if (wanted == Wanted::kGpu) {
    refuse(unsupported_on_gpu(world_.model));
    if (gpu::list_devices().empty())
      fail_with({.code = ErrorCode::kUnsupported}, "device \"gpu\" can't be used: {}", kNoDevice);
    try {
      open();
    } catch (const gpu::Fault& fault) {
      throw DeviceError(fmt::format("the GPU {} {}", gpu::list_devices()[0].name, fault.what()));
    }
  } else if (wanted == Wanted::kCpu) {
    world_.boids.write_through_view();
    gpu_.reset();
  }
  wanted_ = wanted;
  fault_.clear();
}

void Device::copy_choice(const Device& other) {
  wanted_ = other.wanted_;
  fault_ = other.fault_;
}

void Device::open() {
  if (gpu_) return;
  run_trial();
  gpu_ = gpu::Flocks::open();
}

std::string Device::why_cpu() const {
  if (!fault_.empty() || wanted_ == Wanted::kCpu) return fault_;
  const std::span<const Flock> flocks = world_.boids.layout();
  for (std::size_t i = 0; i < flocks.size(); ++i)
    if (flocks[i].size() > gpu::kMaxBoids)
      return fmt::format("species.{} has more than the {} boids that can run on a GPU",
                         world_.model.species[i].name, gpu::kMaxBoids);
  if (wanted_ == Wanted::kGpu) return {};
  if (const auto unsupported = unsupported_on_gpu(world_.model)) return unsupported->message;
  for (std::size_t i = 0; i < flocks.size(); ++i)
    if (cache_.species()[i].sees_whole_flock)
      return fmt::format("species.{}.vision.radius is infinite, and the CPU sums up a whole flock",
                         world_.model.species[i].name);
  for (const Obstacle& obstacle : world_.model.obstacles)
    if (obstacle.moves())
      return fmt::format("{} moves by itself, and the CPU pushes the boids ahead of it",
                         obstacle.name);
  for (const Goal& goal : world_.model.goals)
    if (goal.arrive > 0)
      return fmt::format("{}.arrive is set, and the CPU watches for arrivals", goal.name);
  if (world_.boids.count() < kWorthAGpu)
    return fmt::format("a GPU is taken from {} boids on", kWorthAGpu);
  if (gpu::list_devices().empty()) return std::string(kNoDevice);
  if (const auto& best = gpu::list_devices()[0]; best.software)
    return fmt::format("{} is a software device, which is slower than the CPU", best.name);
  return {};
}

bool Device::is_chosen() const {
  // The count is tested first, since it spares a small world the making of a message.
  return wanted_ != Wanted::kCpu &&
         (wanted_ == Wanted::kGpu || world_.boids.count() >= kWorthAGpu) && why_cpu().empty();
}

std::string Device::name() const { return is_chosen() ? gpu::list_devices()[0].name : "cpu"; }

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
  gpu_.reset();
  fault_ = fmt::format("the GPU {} {}", gpu::list_devices()[0].name, fault.what());
  if (survived && wanted_ == Wanted::kAuto) return;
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
  guarded([&] { gpu_->download(flocks); });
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
    open();
    boids.upload(*this, [&](std::span<Flock> flocks) { gpu_->upload(flocks); });
  });
  return gpu_.get();
}

bool Device::step() {
  return upload() && guarded([&] {
           if (world_.boids.residency() != Residency::kDevice) {
             host_clock_ = world_.clock;
             host_time_ = world_.time();
           }
           const StepView& view = cache_.view_without_boids(world_);
           gpu_->step(view, cache_.search_plans(world_), world_.runner);
           world_.boids.mark_device_ahead();
         });
}

std::optional<Headings> Device::sum_headings() {
  std::optional<Headings> sum;
  if (world_.boids.residency() == Residency::kDevice) guarded([&] { sum = gpu_->sum_headings(); });
  return sum;
}

}  // namespace volery
