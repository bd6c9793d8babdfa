#pragma once

#include <array>
#include <span>
#include <vector>

#include "route/route_grid.hpp"

namespace volery {

/// Where a march starts: the goal, and the cells around it that it seeds.
struct MarchSource {
  /// The candidate seeds are a block of this many cells per side, around `place`.
  static constexpr int kSide = 4;
  RouteCell seed(std::uint32_t bit) const {
    return RouteGrid::cell_before(place) + cell_in(RouteCell::splat(kSide), bit) -
           RouteCell::splat(1);
  }

  Vec3d place;              ///< The goal's position, in cells.
  std::uint64_t seeds = 0;  ///< A bit for each candidate that has a line of sight to the goal.
};

/// The fast marching method, run incrementally from a goal over the linked cells. It writes each
/// cell's direction as the front passes, and finally clears the cells that it didn't reach.
class FastMarcher {
 public:
  struct Field {
    const RouteGrid& grid;
    std::span<std::uint32_t> signposts;
    std::span<float> lengths;
  };

  void start(const Field& field, const MarchSource& source);

  /// Processes up to `work` cells, and returns how much of that budget it used.
  std::uint32_t advance(const Field& field, std::uint32_t work);
  bool ended() const { return cleared_ == nodes_.size(); }

 private:
  static constexpr float kUnreached = 1e30F;

  /// Path lengths are in cells, and are weighted up near solids.
  struct Node {
    /// For each axis, the shortest length of a finished neighbor.
    std::array<float, 3> upwind{kUnreached, kUnreached, kUnreached};
    float length = kUnreached;
    std::array<std::int8_t, 3> side{};  ///< The side that neighbor is on: -1 or 1.
    /// That neighbor's visibility from the source, up to 255.
    std::array<std::uint8_t, 3> visibility{};
    bool seed = false, finished = false;
  };

  void queue(std::uint32_t cell, Node& node, float length);
  std::optional<std::uint32_t> next();
  void finish(const Field& field, std::uint32_t number);
  void update_neighbors(const Field& field, RouteCell cell, float length, std::uint8_t visibility);
  void clear_some(const Field& field);

  Vec3d source_;
  std::vector<Node> nodes_;
  std::size_t cleared_ = 0;

  /// A circular bucket queue. Each bucket covers a small range of lengths, within which the order
  /// hardly matters.
  static constexpr std::size_t kQueues = 64;
  static constexpr float kQueuesPerCell = 8;
  std::array<std::vector<std::uint32_t>, kQueues> queues_;
  std::size_t current_ = 0, taken_ = 0, waiting_ = 0;
};

}  // namespace volery
