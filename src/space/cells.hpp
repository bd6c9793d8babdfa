#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "base/runner.hpp"
#include "scene/bounds.hpp"

namespace volery {

/// How a grid numbers its cells: along x within a row, then rows along y, then layers along z.
/// Every other row and layer runs backward, so that consecutive cells always touch.
///
/// An axis with too many cells is folded: it uses only the low bits of the cell coordinate, so
/// distant cells share an index. This spatial hash bounds the grid's memory.
struct Cells {
  struct Axis {
    float origin = 0, per_length = 0;
    std::int32_t first = 0, last = 0;  ///< The lowest and highest occupied cell coordinates.
    std::int32_t count = 1;
    std::int32_t mask = -1;  ///< `count - 1` if folded.

    /// Returns the cell coordinate of `x`. It is monotonic, so rounding can't make a search miss a
    /// boid.
    std::int32_t coordinate(float x) const {
      return static_cast<std::int32_t>(
          std::floor(std::clamp((x - origin) * per_length, -kFarthestCell, kFarthestCell)));
    }

    /// Returns the cells that overlap `low` to `high`, clamped to the occupied ones. They are
    /// relative to `first`, and not folded.
    Range span(float low, float high) const {
      const auto cell_of = [&](float x) {
        const float clamped =
            std::min(std::max((x - origin) * per_length, static_cast<float>(first)),
                     static_cast<float>(last));
        return static_cast<std::uint32_t>(static_cast<std::int32_t>(std::floor(clamped)) - first);
      };
      return {cell_of(low), cell_of(high) + 1};
    }

    /// Returns the positions of `cells` within a line, mirrored if the line is odd and so runs
    /// backward.
    Range facing(std::uint32_t line, Range cells) const {
      const std::uint32_t back = (count - cells.end - cells.begin) & (0 - line % 2);
      return {cells.begin + back, cells.end + back};
    }

    /// Like `facing`, but returns linear indices that include all earlier lines.
    Range on_line(std::uint32_t line, Range cells) const {
      const Range within = facing(line, cells);
      return {line * count + within.begin, line * count + within.end};
    }
  };
  static constexpr float kFarthestCell = 0x1p29F;

  std::array<Axis, 3> axes;

  /// Chooses a grid for `boids` boids within `bounds`, given their typical `spacing` and the
  /// typical search `radius`.
  static Cells fit(const Box3f& bounds, const Bounds& world, std::uint32_t boids, float spacing,
                   float radius);

  /// Returns the maximum number of cells that `fit` produces.
  static std::size_t max_count(std::uint32_t boids) { return std::size_t{boids} * 2 + 4096; }

  std::uint32_t count() const {
    return static_cast<std::uint32_t>(axes[0].count) * axes[1].count * axes[2].count;
  }
  bool folded() const { return axes[0].mask >= 0 || axes[1].mask >= 0 || axes[2].mask >= 0; }
};

/// Returns the side of a cube that holds one boid on average. Axes along which the bounds are flat
/// are ignored.
double mean_spacing(const Box3f& bounds, std::uint32_t boids);

}  // namespace volery
