#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/vec3.hpp"

namespace volery {

/// How a grid numbers its cells: along x within a row, then rows along y, then layers along z.
/// Every other row and layer runs backward, so that consecutive cells always touch.
///
/// An axis with too many cells is folded: it uses the low bits of the cell's coordinate, so that
/// distant cells share a number. That is the hash which bounds the grid's memory.
struct Cells {
  struct Axis {
    float per_length = 0;
    std::int32_t first = 0, last = 0;  ///< The coordinates that hold boids.
    std::int32_t count = 1;
    std::int32_t mask = -1;  ///< `count - 1` if folded.

    /// Never decreases as `x` grows, which is all that an exact search needs.
    std::int32_t coordinate(float x) const {
      const float scaled = std::clamp(x * per_length, -kFarthestCell, kFarthestCell);
      const auto whole = static_cast<std::int32_t>(scaled);
      return whole - static_cast<std::int32_t>(static_cast<float>(whole) > scaled);
    }
  };
  static constexpr float kFarthestCell = 0x1p29F;

  std::array<Axis, 3> axes;

  /// Cells for `boids` within `bounds` that are searched to about `radius`.
  static Cells fit(const Box3f& bounds, int dimensions, std::uint32_t boids, float radius);

  /// The most cells that `fit` gives.
  static std::size_t most(std::uint32_t boids) { return std::size_t{boids} * 2 + 4096; }

  std::uint32_t count() const {
    return static_cast<std::uint32_t>(axes[0].count) * axes[1].count * axes[2].count;
  }
  bool folded() const { return axes[0].mask >= 0 || axes[1].mask >= 0 || axes[2].mask >= 0; }
};

/// The side of a cube that holds one boid on average, leaving out the axes on which all agree.
double mean_spacing(const Box3f& bounds, std::uint32_t boids);

}  // namespace volery
