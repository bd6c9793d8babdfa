#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

namespace volery {

/// Ends a step that is no longer wanted. Its engine is then good only for being overwritten.
struct StepCanceled : std::exception {};

/// A part of a step that is spread over several calls, which come in order with nothing between
/// them. The first builds the index and the last resolves the events. Any others share the
/// steering.
struct StepSlice {
  std::uint32_t index = 0, count = 1;              ///< The count is 1, or at least 3.
  const std::atomic<bool>* is_canceled = nullptr;  ///< Another thread may set it.

  bool is_first() const { return index == 0; }
  bool is_last() const { return index + 1 == count; }
};

}  // namespace volery
