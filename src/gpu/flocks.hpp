// All that the engine knows of GPUs.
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

/// Of one species. The cold records' cells must have 31-bit indices.
inline constexpr std::uint32_t kMaxBoids = 1U << 27;

struct DeviceName {
  std::string name;
  bool software = false;
};

/// Those that can run a world, the best first. The first call loads Vulkan.
std::span<const DeviceName> list_devices();

/// What went wrong, in words that follow "the GPU".
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Profile {
  std::map<std::string, double> seconds;  ///< On the device, by phase.
};

/// A world's boids on the best device. Any call may throw a `Fault`. After that, `download` either
/// gives the boids as they were before the call, or throws too.
class Flocks {
 public:
  static std::unique_ptr<Flocks> open();
  virtual ~Flocks() = default;

  virtual void upload(std::span<Flock> flocks) = 0;

  /// Takes the flocks that were uploaded. If it throws, they are as they were.
  virtual void download(std::span<Flock> flocks) = 0;

  /// Whether the flocks have begun to keep a column since the upload.
  virtual bool lacks_columns_of(std::span<const Flock> flocks) const = 0;

  /// Takes a view whose species lack only their arrays and indexes.
  virtual void step(const StepView& world, std::span<const SearchPlan> plans,
                    const Runner& runner) = 0;

  virtual Headings sum_headings() = 0;

  /// For the benchmark. A null profile turns that off.
  virtual void profile_into(Profile* profile) = 0;
  virtual std::uint64_t bytes_held() const = 0;
};

}  // namespace volery::gpu
