#pragma once

#include "route/nav_graph.hpp"
#include "route/route_view.hpp"

namespace volery {

/// The ways from all nodes to one goal. It is Dijkstra's search with any-angle shortcuts, as in
/// Theta*: each node aims at the farthest point of its path that it can see.
class NavField {
 public:
  /// A seed that the graph lacks is an `Error`.
  NavField(std::shared_ptr<const NavGraph> graph, NavGraph::Source source);

  const std::shared_ptr<const NavGraph>& graph() const { return graph_; }
  const NavGraph::Source& source() const { return source_; }

  /// Continues the search by up to `work` nodes.
  void advance(std::uint32_t work);
  bool is_finished() const { return queue_.empty(); }
  /// The work done so far.
  std::uint32_t progress() const { return progress_; }

  /// Looks up the direction for a body with this center. A node that sees the goal leads to where
  /// that is now.
  RouteView::Advice advice_at(Vec3d point, Vec3d goal, const SolidSet& solids) const;

  /// Where a batch of bodies should head.
  struct Aims {
    LaneFloats x{}, z{};  ///< The offset to aim at, in plan coordinates.
    LaneFloats rest{};    ///< The length of the path from there on.
  };
  /// Does the same for those of `lanes` that are on open ground and have a path, and returns them.
  LaneBits aim_in_the_open(const ConstAxes& positions, LaneBits lanes, Vec3d goal,
                           Aims& aims) const;

 private:
  static constexpr std::uint32_t kUnreached = UINT32_MAX, kGoal = UINT32_MAX - 1;

  struct Way {
    float aim_x = 0, aim_z = 0;         ///< The offset from the node to the point that it aims at.
    float rest = 0;                     ///< The length of the path from that point on.
    float cost = 0;                     ///< The whole length, plus a penalty for being near walls.
    std::uint32_t target = kUnreached;  ///< The node that it aims at, or `kGoal`.
    bool is_seed = false, is_finished = false;

    Vec3d aim() const { return {aim_x, 0, aim_z}; }
  };

  /// A way as `aim_in_the_open` reads it. By default it holds for no height.
  struct OpenWay {
    float low = 1, high = 0;     ///< The heights of the feet for which it holds.
    float aim_x = 0, aim_z = 0;  ///< The point to aim at.
    float rest = 0;
    float goal_share = 0;  ///< It is 1 if that point moves with the goal, and else 0.
  };

  struct Queued {
    float cost;
    std::uint32_t number, tile;

    /// No two entries tie, so every heap gives the same order.
    bool operator<(const Queued& other) const {
      return cost != other.cost ? cost > other.cost : number > other.number;
    }
  };

  void queue(const NavGraph::Place& place, const Way& way);
  void finish();
  OpenWay open_way(std::uint32_t tile, Range floors, std::uint32_t index) const;
  void relax(const NavGraph::Place& from, const NavGraph::Place& to);
  bool sees(NavGraph::Place place, Vec3d aim, std::uint32_t target) const;
  std::optional<NavGraph::Place> visible_node_near(Vec3d plan, double feet,
                                                   const SolidSet& solids) const;

  std::shared_ptr<const NavGraph> graph_;
  NavGraph::Source source_;
  std::vector<Way> ways_;  ///< By node.
  /// By tile, for those that are one open node. It is small enough to stay in the cache.
  std::vector<OpenWay> whole_tiles_;
  std::vector<Queued> queue_;
  std::uint32_t progress_ = 0;
};

}  // namespace volery
