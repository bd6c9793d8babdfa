// The engine's whole interface to the GPU back end.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "measure/headings.hpp"
#include "rules/step_view.hpp"
#include "space/index.hpp"

namespace volery::gpu {

/// The limit per species, which keeps every allocation and every byte offset below 2 GB.
inline constexpr std::uint32_t kMaxBoids = 1U << 27;

struct DeviceName {
  std::string name;
  bool software = false;
};

struct DeviceList {
  std::vector<DeviceName> usable;  ///< Those that can run a world, the best first.
  /// What the loader and the drivers have reported, and why any other device can't be used.
  std::vector<std::string> problems;
};

/// The first call loads Vulkan.
const DeviceList& list_devices();

/// Returns whether this process is a fork of one that has loaded Vulkan. Such a child shares its
/// parent's connection to the driver and has none of the driver's threads, so it must make no
/// Vulkan call at all: freeing a buffer would free the parent's.
bool is_forked_child();

/// A GPU error. Its message completes a sentence that begins with "the GPU".
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Profile {
  std::map<std::string, double> seconds;                          ///< Device time, by phase.
  std::map<std::string, std::span<const std::uint32_t>> shaders;  ///< The last SPIR-V of each.
  std::uint64_t submits = 0, bytes_read = 0;
};

/// A world's boids on a device. Any call may throw a `Fault`. After that, `download` either gives
/// the boids as they were before the call, or throws too.
///
/// A flock that keeps poses is mirrored: each step sends what it has changed to the host's back
/// buffers, in the host's own order. The host must upload such a flock again if it reorders it.
class Flocks {
 public:
  /// Takes an index into `list_devices().usable`. The runner must outlive the result.
  static std::shared_ptr<Flocks> open(std::size_t device, const Runner& runner);
  virtual ~Flocks() = default;

  virtual void upload(std::span<const Flock> flocks) = 0;

  /// Copies the boids back into the flocks that were uploaded. If it throws, the flocks are
  /// unchanged.
  virtual void download(std::span<Flock> flocks) = 0;

  /// Returns whether a flock has gained a hot column since the upload.
  virtual bool lacks_columns_of(std::span<const Flock> flocks) const = 0;

  /// Computes one step, which has no effect until `commit`. `world` must be complete except for
  /// each species' arrays and index, which this fills in.
  virtual void step(const StepView& world, std::span<const SearchPlan> plans,
                    std::span<Flock> flocks) = 0;
  virtual void commit(std::span<Flock> flocks, EventQueue& events) = 0;

  /// Returns whether a shader, or a branch of one, has run that no `verify` has covered.
  virtual bool ran_unverified_code() const = 0;

  /// In place of `commit`, throws unless the step has the bits of `expected`, which the CPU has
  /// stepped from the same state. The flocks must be uploaded again afterward.
  virtual void verify(std::span<const Flock> expected) = 0;

  virtual Headings sum_headings() = 0;

  /// Enables profiling, for the benchmark. A null profile disables it.
  virtual void profile_into(Profile* profile) = 0;
  virtual std::uint64_t bytes_held() const = 0;
};

}  // namespace volery::gpu
