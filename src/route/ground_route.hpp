#pragma once

#include <map>

#include "route/nav_field.hpp"

namespace volery {

/// The bodies that share a route, and the cells that it has.
struct GroundRoutePlan {
  SpeciesSet roles;
  Stature body;
  NavGrid grid;
};

/// The state of a ground route that a checkpoint stores. The fields are searched again from it.
struct GroundRouteState {
  std::vector<SharedTile> tiles;
  NavGraph::Source source;
  std::vector<std::uint32_t> stale, surveying;
  std::map<std::uint32_t, SharedTile> surveyed;
  std::optional<NavGraph::Source> next_source;
  std::uint32_t progress = 0;
};

/// A flow field to one goal for walkers of one size, or for any boids of a 2D world. An update
/// surveys the tiles in which solids have changed, and then searches a new field. Each step does a
/// bounded share of that, and boids follow the old field until the new one is finished.
class GroundRoute {
 public:
  /// Computes the whole field at once.
  GroundRoute(const GroundRoutePlan& plan, const SolidSet& solids, Vec3d goal,
              const Runner& runner);

  /// A state that doesn't fit the plan is an `Error`.
  GroundRoute(const GroundRoutePlan& plan, GroundRouteState state);

  GroundRouteState state() const;
  const SpeciesSet& roles() const { return roles_; }
  const NavField& field() const { return *field_; }

  /// Whether it has the bodies and the numbers of cells of a plan.
  bool fits(const GroundRoutePlan& plan) const;

  void note_change(const Box3d& box);

  /// The tiles in which solids have changed, in rising order. This is all that `note_change` sets.
  const std::vector<std::uint32_t>& stale_tiles() const { return stale_; }
  void restore_stale_tiles(const std::vector<std::uint32_t>& tiles) { stale_ = tiles; }

  /// Goes on with the update, by a budget that grows with the number of boids.
  void update(const SolidSet& solids, Vec3d goal, std::size_t boids);

  /// Whether the field is up to date and leads to exactly this point.
  bool is_complete_for(Vec3d goal) const;

  /// Gives the same field as a new route would, but surveys only what has changed.
  void complete(const SolidSet& solids, Vec3d goal, const Runner& runner);

 private:
  const NavGraph& graph() const { return *field_->graph(); }
  bool is_resting() const { return !next_ && surveying_.empty() && surveyed_.empty(); }
  std::shared_ptr<const NavGraph> surveyed_graph() const;

  SpeciesSet roles_;
  std::shared_ptr<const NavField> field_;
  /// The tiles that wait for the next update, and those that this one has yet to survey.
  std::vector<std::uint32_t> stale_, surveying_;
  std::map<std::uint32_t, SharedTile> surveyed_;  ///< Those that differ from the field's.
  std::optional<NavField> next_;
};

}  // namespace volery
