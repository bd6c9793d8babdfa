#pragma once

#include <cstdint>

namespace volery {

/// A part of a step that is spread over several calls, which come in order with nothing between
/// them. The first builds the index and the last resolves the events. Any others share the
/// steering.
struct StepSlice {
  std::uint32_t index = 0, count = 1;  ///< The count is 1, or at least 3.

  bool is_first() const { return index == 0; }
  bool is_last() const { return index + 1 == count; }
};

}  // namespace volery
