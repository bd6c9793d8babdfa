// The animals to be measured, from a world or from a tracker.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "base/runner.hpp"
#include "scene/bounds.hpp"
#include "volery/measures.hpp"

namespace volery {

struct Sample {
  Bounds bounds;  ///< Only the sizes of its wrapped axes matter.
  std::vector<Vec3f> positions;
  std::vector<Vec3d> velocities;  ///< Animals with a known velocity come first in `positions`.
};

/// Each of these throws `Error` for what can't be measured.
Sample sample_of(const Frame& frame, const Arena& arena);
Sample sample_of(std::span<const Boid> boids, const Arena& arena);

/// Calls `add(sum, i)` in parallel for each `i` below `count`, and returns the total. The block
/// size is fixed, so the rounding doesn't depend on the thread count.
template <class Sum, class Add>
Sum sum_over(std::size_t count, const Runner& runner, const Add& add) {
  constexpr std::size_t kBlock = 2048;
  std::vector<Sum> parts((count + kBlock - 1) / kBlock);
  runner.for_each(parts.size(), [&](std::size_t part) {
    Sum sum{};
    for (std::size_t i = part * kBlock; i < std::min(count, (part + 1) * kBlock); ++i) add(sum, i);
    parts[part] = sum;
  });
  Sum total{};
  for (const Sum& part : parts) total += part;
  return total;
}

}  // namespace volery
