#pragma once

#include <mutex>

#include "module.hpp"

namespace volery::python {

/// Python's threads may share a world, so its calls take turns.
class SharedWorld {
 public:
  explicit SharedWorld(World world) : world_(std::move(world)) {}

  /// The lock is never awaited with the GIL held, which would stop all other threads.
  template <class Work>
  auto use(const Work& work) {
    const nb::gil_scoped_release release;
    const std::lock_guard lock(mutex_);
    return work(world_);
  }

 private:
  std::mutex mutex_;
  World world_;
};

}  // namespace volery::python
