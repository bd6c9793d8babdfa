// Chooses where a step runs, moves the boids there and back, and survives a device's faults.
#include <algorithm>
#include <cmath>
#include <system_error>

#include "base/text.hpp"
#include "world/engine.hpp"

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

std::string refusal_of(const Obstacle& obstacle) {
  if (!obstacle.has_triangles()) return {};
  return fmt::format("{}.shape is {}, which can't run on a GPU", obstacle.name,
                     obstacle.mesh      ? "a mesh"
                     : obstacle.heights ? "a terrain"
                                        : "a hull");
}

std::string refusal_of(const Goal& goal) {
  return goal.route ? fmt::format("{}.route can't run on a GPU", goal.name) : "";
}

/// The first key of a species' life that only the CPU runs, or nothing.
std::string life_key_of(const Model& model, const Species& species) {
  if (!species.states.empty()) return "states";
  if (species.lands()) return "gait";
  for (const Pursuit& chase : species.chases)
    if (chase.reach > 0) return fmt::format("chases.{}.catch", model.species[chase.other].name);
  return {};
}

/// Why a model can't run on a GPU, or nothing.
std::string refusal_of(const Model& model) {
  if (!model.emitters.empty())
    return fmt::format("emitters.{} can't run on a GPU", model.emitters[0].name);
  if (!model.sinks.empty()) return fmt::format("sinks.{} can't run on a GPU", model.sinks[0].name);
  for (const Species& species : model.species) {
    if (const std::string key = life_key_of(model, species); !key.empty())
      return fmt::format("species.{}.{} can't run on a GPU", species.name, key);
    if (species.vision.rays > 0)
      return fmt::format("species.{}.vision.rays can't run on a GPU", species.name);
    if (species.count > gpu::kMaxBoids)
      return fmt::format("species.{}.count is above the {} that can run on a GPU", species.name,
                         gpu::kMaxBoids);
    if (SpeciesConstants(species, model).negligible < kUsuallyNegligible)
      return fmt::format(
          "world.size, or species.{}.speed.max times world.dt, is too small for the same bits on a "
          "GPU; use smaller units",
          species.name);
  }
  for (const Obstacle& obstacle : model.obstacles)
    if (std::string refusal = refusal_of(obstacle); !refusal.empty()) return refusal;
  for (const Goal& goal : model.goals)
    if (goal.route) return refusal_of(goal);
  return {};
}

void refuse(const std::string& refusal) {
  if (!refusal.empty()) fail("{} (device \"auto\" would run it on the CPU)", refusal);
}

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

}  // namespace

void Engine::check_device_takes(const Model& model) const {
  if (wanted_ == Wanted::kGpu && fault_.empty()) refuse(refusal_of(model));
}

void Engine::check_device_takes(const Obstacle& obstacle) const {
  if (wanted_ == Wanted::kGpu && fault_.empty()) refuse(refusal_of(obstacle));
}

void Engine::check_device_takes(const Goal& goal) const {
  if (wanted_ == Wanted::kGpu && fault_.empty()) refuse(refusal_of(goal));
}

void Engine::set_device(std::string_view name) {
  const std::vector<std::string> names{"cpu", "gpu", "auto"};
  const auto found = std::find(names.begin(), names.end(), lower(name));
  if (found == names.end()) fail("unknown device {}{}", excerpt(name), suggest(name, names));
  const auto wanted = static_cast<Wanted>(found - names.begin());
  if (wanted == Wanted::kGpu) {
    refuse(refusal_of(model_));
    if (gpu::list_devices().empty()) fail("device \"gpu\" can't be used: {}", kNoDevice);
    try {
      open_gpu();
    } catch (const gpu::Fault& fault) {
      throw DeviceError(fmt::format("the GPU {} {}", gpu::list_devices()[0].name, fault.what()));
    }
  } else if (wanted == Wanted::kCpu) {
    close_gpu();
  }
  wanted_ = wanted;
  fault_.clear();
}

void Engine::open_gpu() {
  if (gpu_) return;
  prove_device();
  gpu_ = gpu::Flocks::open();
}

void Engine::close_gpu() {
  fetch_to_change();
  gpu_.reset();
}

std::string Engine::why_cpu() const {
  if (!fault_.empty() || wanted_ == Wanted::kCpu) return fault_;
  for (std::size_t i = 0; i < flocks_.size(); ++i)
    if (flocks_[i].size() > gpu::kMaxBoids)
      return fmt::format("species.{} has more than the {} boids that can run on a GPU",
                         model_.species[i].name, gpu::kMaxBoids);
  if (wanted_ == Wanted::kGpu) return {};
  if (std::string refusal = refusal_of(model_); !refusal.empty()) return refusal;
  for (std::size_t i = 0; i < flocks_.size(); ++i)
    if (species_views_[i].sees_whole_flock)
      return fmt::format("species.{}.vision.radius is infinite, and the CPU sums up a whole flock",
                         model_.species[i].name);
  for (const Obstacle& obstacle : model_.obstacles)
    if (obstacle.moves())
      return fmt::format("{} moves by itself, and the CPU pushes the boids ahead of it",
                         obstacle.name);
  for (const Goal& goal : model_.goals)
    if (goal.arrive > 0)
      return fmt::format("{}.arrive is set, and the CPU watches for arrivals", goal.name);
  if (count() < kWorthAGpu) return fmt::format("a GPU is taken from {} boids on", kWorthAGpu);
  if (gpu::list_devices().empty()) return std::string(kNoDevice);
  if (const auto& best = gpu::list_devices()[0]; best.software)
    return fmt::format("{} is a software device, which is slower than the CPU", best.name);
  return {};
}

std::string Engine::device() const {
  return wanted_ == Wanted::kCpu || !why_cpu().empty() ? "cpu" : gpu::list_devices()[0].name;
}

/// Goes on with the boids as the device still has them, or else as the host last had them.
void Engine::abandon_gpu(const gpu::Fault& fault) {
  bool survived = true;
  try {
    if (holder_ == Holder::kDevice) gpu_->download(flocks_);
  } catch (const gpu::Fault&) {
    survived = false;
    clock_ = host_clock_;
    if (time() != time_on_host_)  // `dt` has changed since
      clock_ = {clock_.step, clock_.step, time_on_host_, clock_.left_over};
  }
  gpu_.reset();
  holder_ = Holder::kHost;
  ids_.shuffled();
  unsort();
  goals_viewed_ = false;
  fault_ = fmt::format("the GPU {} {}", gpu::list_devices()[0].name, fault.what());
  if (survived && wanted_ == Wanted::kAuto) return;
  throw DeviceError(fmt::format(
      "{}; the world {} step {}, and can go on from there on the CPU", fault_,
      survived ? "is whole at" : "is back where its boids were last read, at", clock_.step));
}

bool Engine::on_gpu(FunctionRef<void()> work) {
  try {
    work();
    return true;
  } catch (const gpu::Fault& fault) {
    abandon_gpu(fault);
    return false;
  }
}

void Engine::fetch() {
  if (holder_ != Holder::kDevice || !on_gpu([&] { gpu_->download(flocks_); })) return;
  holder_ = Holder::kBoth;
  ids_.shuffled();
  unsort();
}

void Engine::fetch_to_change() {
  fetch();
  holder_ = Holder::kHost;
}

bool Engine::send_to_gpu() {
  if (wanted_ == Wanted::kCpu || (wanted_ == Wanted::kAuto && count() < kWorthAGpu) ||
      !why_cpu().empty())
    return false;
  apply_edits();
  if (holder_ != Holder::kHost && gpu_->lacks_columns_of(flocks_)) fetch_to_change();
  if (holder_ != Holder::kHost) return true;
  if (!fault_.empty() || std::any_of(flocks_.begin(), flocks_.end(), has_negligible_parts))
    return false;
  return on_gpu([&] {
    open_gpu();
    gpu_->upload(flocks_);
    holder_ = Holder::kBoth;
  });
}

bool Engine::try_step_on_gpu() {
  const auto sums_whole_flock = [](const SpeciesView& view) { return view.sees_whole_flock; };
  if (std::any_of(view_.species.begin(), view_.species.end(), sums_whole_flock)) prepare();
  return send_to_gpu() && on_gpu([&] { step_on(*gpu_); });
}

void Engine::step_on(gpu::Flocks& device) {
  view_scene();
  find_needs();
  plans_.clear();
  for (std::size_t i = 0; i < flocks_.size(); ++i) plans_.push_back(search_plan(i));
  if (holder_ != Holder::kDevice) {
    host_clock_ = clock_;
    time_on_host_ = time();
  }
  device.step(view_, plans_, runner_);
  holder_ = Holder::kDevice;
}

std::optional<double> Engine::polarization() {
  apply_edits();
  Headings sum;
  if (holder_ == Holder::kDevice && on_gpu([&] { sum = gpu_->sum_headings(); }))
    return sum.polarization();
  for (const Flock& flock : flocks_)
    for (std::uint32_t slot = 0; slot < flock.size(); ++slot) sum.add(flock.get(kVelocity, slot));
  return sum.polarization();
}

}  // namespace volery
