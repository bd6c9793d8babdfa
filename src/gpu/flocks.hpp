// The engine's whole interface to the GPU back end.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#include "measure/headings.hpp"
#include "rules/step_view.hpp"
#include "space/index.hpp"

namespace volery::gpu {

/// The limit per species, which keeps indices into the cold records within 31 bits.
inline constexpr std::uint32_t kMaxBoids = 1U << 27;

struct DeviceName {
  std::string name;
  bool software = false;
};

/// Lists the devices that can run a world, the best first. The first call loads Vulkan.
std::span<const DeviceName> list_devices();

/// A GPU error. Its message completes a sentence that begins with "the GPU".
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Profile {
  std::map<std::string, double> seconds;  ///< Device time, by phase.
};

/// A world's boids on the best device. Any call may throw a `Fault`. After that, `download` either
/// gives the boids as they were before the call, or throws too.
class Flocks {
 public:
  static std::unique_ptr<Flocks> open();
  virtual ~Flocks() = default;

  virtual void upload(std::span<Flock> flocks) = 0;

  /// Copies the boids back into the flocks that were uploaded. If it throws, the flocks are
  /// unchanged.
  virtual void download(std::span<Flock> flocks) = 0;

  /// Returns whether a flock has gained a hot column since the upload.
  virtual bool lacks_columns_of(std::span<const Flock> flocks) const = 0;

  /// Runs one step. `world` must be complete except for each species' arrays and index, which this
  /// fills in.
  virtual void step(const StepView& world, std::span<const SearchPlan> plans,
                    const Runner& runner) = 0;

  virtual Headings sum_headings() = 0;

  /// Enables profiling, for the benchmark. A null profile disables it.
  virtual void profile_into(Profile* profile) = 0;
  virtual std::uint64_t bytes_held() const = 0;
};

}  // namespace volery::gpu
