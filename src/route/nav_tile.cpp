#include "route/nav_tile.hpp"

#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace volery {
namespace {

/// At this many radii a cell's diagonal is just under the body's diameter, so no wall can run
/// between a node and a boid in the same cell.
constexpr double kSideInRadii = 1.4;

/// The most finest cells along the world's longer side, unless the scene asks for more.
constexpr double kMaxDefaultCells = 2048;

}  // namespace

NavGrid::NavGrid(const Bounds& world, double body_radius, std::optional<double> resolution)
    : bounds(world) {
  const double longest = std::max(world.size(world_axis(0)), world.size(world_axis(1)));
  const double finest =
      resolution.value_or(std::max(kSideInRadii * body_radius, longest / kMaxDefaultCells));
  for (int k = 0; k < 2; ++k) {
    const double size = world.size(world_axis(k));
    // Rounding in a shift of the origin must not add a row.
    tiles[k] = std::max(static_cast<int>(std::ceil(size / (finest * kTileSide) * (1 - 1e-5))), 1);
    sides[k] = size / cells(k);
    per_side[k] = 1 / sides[k];
  }
}

void NavGrid::for_each_tile_in(const Box3d& box, FunctionRef<void(std::uint32_t)> visit) const {
  std::array<int, 2> first{}, last{};
  for (int k = 0; k < 2; ++k) {
    const double count = tiles[k], margin = wraps(k) ? count : 0;
    const double low = std::floor(box.low[2 * k] * per_side[k] / kTileSide),
                 high = std::floor(box.high[2 * k] * per_side[k] / kTileSide);
    if (!(high >= -margin && low < count + margin && low <= high)) return;
    first[k] = static_cast<int>(std::max(low, -margin));
    last[k] = static_cast<int>(std::min({high, count + margin - 1, first[k] + count - 1}));
  }
  for (int row = first[1]; row <= last[1]; ++row)
    for (int column = first[0]; column <= last[0]; ++column)
      visit(static_cast<std::uint32_t>((row + tiles[1]) % tiles[1] * tiles[0] +
                                       (column + tiles[0]) % tiles[0]));
}

NavTile::NavTile(std::vector<NavNode> nodes) : nodes_(std::move(nodes)) {
  constexpr int kSide = NavGrid::kTileSide;
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    const NavNode& node = nodes_[i];
    const auto is_finite = [](float x) { return std::abs(x) <= 4 * kFarthest; };
    bool is_valid = node.size > 0 && node.column + node.size <= kSide &&
                    node.row + node.size <= kSide && is_finite(node.low) && is_finite(node.high) &&
                    std::all_of(node.at.at.begin(), node.at.at.end(), is_finite);
    for (int row = node.row; is_valid && row < node.row + node.size; ++row) {
      for (int column = node.column; column < node.column + node.size; ++column) {
        const std::size_t cell = static_cast<std::size_t>(row) * kSide + column;
        if (counts_[cell] == 0) first_[cell] = static_cast<std::uint16_t>(i);
        is_valid = is_valid && std::size_t{first_[cell]} + counts_[cell] == i &&
                   ++counts_[cell] <= Ground::Floors::kMax;
      }
    }
    if (!is_valid) fail("a route's cells are impossible");
  }
}

}  // namespace volery
