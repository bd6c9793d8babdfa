// The cells of a route, and what each holds.
#pragma once

#include <cstdint>
#include <optional>

#include "scene/bounds.hpp"

namespace volery {

using RouteCell = Vec3<int>;

/// The world's box, cut evenly into cells that are at most `resolution` wide.
struct RouteGrid {
  RouteGrid() = default;
  RouteGrid(const Bounds& world, double resolution) : bounds(world) {
    for (int k = 0; k < world.dimensions; ++k) {
      // Rounding in a shift of the origin must not add a layer.
      counts[k] = std::max(static_cast<int>(std::ceil(world.size(k) / resolution * (1 - 1e-5))), 1);
      sides[k] = double{world.size(k)} / counts[k];
    }
    side = largest(sides);
  }

  std::uint32_t size() const {
    return static_cast<std::uint32_t>(counts[0] * counts[1] * counts[2]);
  }
  std::uint32_t number(RouteCell cell) const {
    return static_cast<std::uint32_t>(cell[0] + counts[0] * (cell[1] + counts[1] * cell[2]));
  }

  /// Converts a point to grid coordinates, in which the cells' centers are whole numbers.
  Vec3d place_of(Vec3d point) const {
    Vec3d place;
    for (int k = 0; k < bounds.dimensions; ++k)
      place[k] = (point[k] - bounds.low[k]) / sides[k] - 0.5;
    return place;
  }
  Vec3d point_at(Vec3d place) const {
    return Vec3d(bounds.low) + (place + Vec3d::splat(0.5)) * sides;
  }

  /// Wraps a cell that is up to one grid's width outside. Returns nothing past an edge that doesn't
  /// wrap.
  std::optional<RouteCell> within(RouteCell cell) const {
    for (int k = 0; k < 3; ++k) {
      if (bounds.wraps(k))
        cell[k] += cell[k] < 0 ? counts[k] : cell[k] >= counts[k] ? -counts[k] : 0;
      if (cell[k] < 0 || cell[k] >= counts[k]) return std::nullopt;
    }
    return cell;
  }

  /// Returns the lowest of the 2 × 2 × 2 cells whose centers surround a position in grid
  /// coordinates.
  static RouteCell cell_before(Vec3d place) {
    RouteCell cell;
    for (int k = 0; k < 3; ++k)
      cell[k] = static_cast<int>(std::floor(std::clamp(place[k], -1e8, 1e8)));
    return cell;
  }

  Bounds bounds;
  RouteCell counts{1, 1, 1};
  Vec3d sides;
  double side = 0;  ///< The longest of `sides`.
};

/// The cell of a given number, in a block of `counts` that is numbered along x first.
inline RouteCell cell_in(RouteCell counts, std::uint32_t number) {
  const int row = static_cast<int>(number) / counts[0];
  return {static_cast<int>(number) % counts[0], row % counts[1], row / counts[1]};
}

/// The bit fields of a cell's word. The survey of the solids writes its links and clearance, and
/// the march from the goal writes the rest.
struct Signpost {
  /// The direction to move in is stored from bit 0, as a signed number of this many bits for each
  /// axis.
  static constexpr int kDirectionBits = 7;

  /// A bit for each axis: whether the body can go straight on to the next cell.
  static constexpr int kLinkShift = 21;

  /// The clearance ("room") is 0 if the body doesn't fit at the cell's center. Otherwise it is 1
  /// plus the gap to the nearest solid, in units of a cell's side over `kRoomsPerSide`.
  static constexpr int kRoomShift = 24, kRoomBits = 6, kRoomsPerSide = 8, kMaxRoom = 17;

  /// One bit says that the goal is out of sight, and one that a path to it exists.
  static constexpr int kDetourShift = 30, kReachedShift = 31;

  static constexpr std::uint32_t kSurveyed = (1U << kDetourShift) - (1U << kLinkShift);

  int room() const { return static_cast<int>(word >> kRoomShift & ((1U << kRoomBits) - 1)); }
  bool links(int axis) const { return (word >> (kLinkShift + axis) & 1) != 0; }
  bool detours() const { return (word >> kDetourShift & 1) != 0; }
  bool reached() const { return word >> kReachedShift != 0; }

  Vec3d direction() const {
    Vec3d offset;
    for (int k = 0; k < 3; ++k)
      offset[k] = static_cast<std::int32_t>(word << (32 - kDirectionBits * (k + 1))) >>
                  (32 - kDirectionBits);
    return unit(offset);
  }

  std::uint32_t word = 0;
};

}  // namespace volery
