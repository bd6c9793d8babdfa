#pragma once

#include <cstddef>

#include "volery/export.h"

namespace volery {

/// The hook for a host's job system. Results never depend on how tasks are spread over threads.
class VOLERY_API Jobs {
 public:
  using Task = void (*)(void* context, std::size_t index);

  virtual ~Jobs() = default;

  /// How many tasks can run at once.
  virtual int threads() const = 0;

  /// Calls `task(context, i)` for each `i` below `count`, in any order and on any threads, and
  /// returns when all are done. Tasks never throw and never wait for each other.
  virtual void for_each(std::size_t count, Task task, void* context) = 0;
};

}  // namespace volery
