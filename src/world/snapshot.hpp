#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "space/flock.hpp"

namespace volery {

/// All of a world's state that its model doesn't give. It is the same however the world computes.
struct Snapshot {
  /// One species' boids in id order. A column that isn't kept is absent.
  struct Table {
    std::vector<std::uint32_t> ids;
    std::array<std::optional<std::vector<float>>, kColumns> columns;
  };

  std::uint64_t step = 0, next_id = 0;
  std::uint64_t epoch_step = 0;  ///< When `dt` last changed.
  double epoch_time = 0;
  std::optional<double> left_over;
  bool oriented = false;
  std::vector<Table> tables;  ///< One per species.
};

}  // namespace volery
