// The cells of a route on the ground, or in a 2D world. They form a quadtree in each tile, with one
// node for each floor of a cell. Open ground takes one node a tile, and only the cells near a wall
// or an edge are of the finest size.
//
// Positions here are in plan coordinates: from the low corner of the world's box, with x and z
// along the ground. The y of a 2D world becomes z.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/runner.hpp"
#include "ground/ground.hpp"

namespace volery {

/// The column and row of one of the finest cells.
using PlanCell = std::array<int, 2>;

struct NavGrid {
  static constexpr int kTileSide = 16;  ///< In finest cells.

  /// Without a `resolution`, the finest cells suit the body.
  NavGrid(const Bounds& world, double body_radius, std::optional<double> resolution);

  int world_axis(int k) const { return k == 0 ? 0 : bounds.dimensions - 1; }
  bool wraps(int k) const { return bounds.wraps(world_axis(k)); }
  int cells(int k) const { return tiles[k] * kTileSide; }
  double side() const { return std::max(sides[0], sides[1]); }
  std::uint32_t tile_count() const { return static_cast<std::uint32_t>(tiles[0] * tiles[1]); }
  std::uint32_t tile_of(PlanCell cell) const {
    return static_cast<std::uint32_t>(cell[1] / kTileSide * tiles[0] + cell[0] / kTileSide);
  }
  PlanCell first_cell_of(std::uint32_t tile) const {
    return {static_cast<int>(tile) % tiles[0] * kTileSide,
            static_cast<int>(tile) / tiles[0] * kTileSide};
  }

  /// Converts a direction between the world's axes and the plan's, either way.
  Vec3d swizzled(Vec3d v) const { return bounds.dimensions == 3 ? v : Vec3d{v[0], v[2], v[1]}; }
  Vec3d to_plan(Vec3d point) const { return swizzled(point - Vec3d(bounds.low)); }
  Vec3d to_world(Vec3d point) const { return swizzled(point) + Vec3d(bounds.low); }
  /// The plan position of a cell's low corner.
  Vec3d corner_of(PlanCell cell) const { return {cell[0] * sides[0], 0, cell[1] * sides[1]}; }

  /// Wraps a cell that is up to one world outside. Returns nothing past an edge that doesn't wrap.
  std::optional<PlanCell> within(PlanCell cell) const {
    for (int k = 0; k < 2; ++k) {
      if (cell[k] >= 0 && cell[k] < cells(k)) continue;
      if (!wraps(k)) return std::nullopt;
      cell[k] += cell[k] < 0 ? cells(k) : -cells(k);
    }
    return cell;
  }

  /// The cell that holds a plan position, or the nearest one.
  PlanCell cell_at(Vec3d point) const {
    return {static_cast<int>(std::clamp(point[0] * per_side[0], 0.0, cells(0) - 1.0)),
            static_cast<int>(std::clamp(point[2] * per_side[1], 0.0, cells(1) - 1.0))};
  }

  /// Visits each tile that a box in plan coordinates reaches, also across a seam.
  void for_each_tile_in(const Box3d& box, FunctionRef<void(std::uint32_t)> visit) const;

  Bounds bounds;
  std::array<int, 2> tiles{1, 1};
  std::array<double, 2> sides{}, per_side{};  ///< Of the finest cells.
};

/// One floor of one cell.
struct NavNode {
  static constexpr std::uint8_t kNoLink = UINT8_MAX;
  /// Sides are numbered −x, +x, −z, +z.
  static constexpr int opposite(int side) { return side ^ 1; }

  Vec3f at;                 ///< A place in the cell where the body fits.
  float low = 0, high = 0;  ///< The range of the floor's heights.
  /// For each side, the floor that the body reaches there, counted from the lowest.
  std::array<std::uint8_t, 4> links{kNoLink, kNoLink, kNoLink, kNoLink};
  std::uint8_t column = 0, row = 0, size = 1;  ///< Within the tile, in finest cells.
  bool is_tight = false;                       ///< Whether a wall or an edge is next to it.

  bool operator==(const NavNode&) const = default;
};

class NavTile {
 public:
  /// The floors of a cell must be consecutive, from the lowest up. Cells that don't fit the tile,
  /// or numbers that aren't finite, are an `Error`.
  explicit NavTile(std::vector<NavNode> nodes);

  const std::vector<NavNode>& nodes() const { return nodes_; }

  /// The indices of the nodes that cover a finest cell of the grid.
  Range floors_at(PlanCell cell) const {
    constexpr int kMask = NavGrid::kTileSide - 1;
    const std::size_t index = (cell[1] & kMask) * NavGrid::kTileSide + (cell[0] & kMask);
    return {first_[index], std::uint32_t{first_[index]} + counts_[index]};
  }

 private:
  static constexpr std::size_t kCells = std::size_t{NavGrid::kTileSide} * NavGrid::kTileSide;

  std::vector<NavNode> nodes_;
  std::array<std::uint16_t, kCells> first_{};
  std::array<std::uint8_t, kCells> counts_{};
};

/// Tiles never change, so that copies of a world and successive fields share them.
using SharedTile = std::shared_ptr<const NavTile>;

/// Finds where a body can stand in one tile, and where it can walk from there.
SharedTile survey_tile(const NavGrid& grid, const Stature& body, const SolidSet& solids,
                       std::uint32_t tile);

/// How far from a tile a solid can affect its survey.
inline double survey_reach(const NavGrid& grid, const Stature& body) {
  return 3 * grid.side() + 2 * body.chest();
}

}  // namespace volery
