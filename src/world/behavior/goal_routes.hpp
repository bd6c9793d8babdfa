#pragma once

#include "route/ground_route.hpp"
#include "route/route.hpp"
#include "scene/model.hpp"

namespace volery {

/// The state of a goal's routes that a checkpoint stores.
struct GoalRoutesState {
  std::optional<RouteState> air;
  std::vector<GroundRouteState> ground;
};

/// The routes to one goal: one for all that fly in 3D, and one for each size of the other boids.
class GoalRoutes {
 public:
  GoalRoutes() = default;

  /// A state that can't be is an `Error`. Routes that it lacks are made by the next `prepare`.
  GoalRoutes(const Model& model, const Goal& goal, GoalRoutesState state);

  const Route* air() const { return air_ ? &*air_ : nullptr; }
  std::span<const GroundRoute> ground() const { return ground_; }

  /// Follows a shift of the origin.
  void shift(const Model& model, const Goal& goal);

  void note_change(const Box3d& box);

  /// All that `note_change` sets, and that `prepare` sets unless it replaces a route.
  struct Invalidation {
    Route::Invalidation air;
    std::vector<std::vector<std::uint32_t>> ground;
  };
  Invalidation invalidation() const;
  void restore(const Invalidation& saved);

  /// Where the routes lead, and what they go around.
  struct Setting {
    const Model& model;
    const Goal& goal;
    const SolidSet& solids;
    Vec3d position;
  };

  /// Returns the routes that the model asks for, unless these are they. A new one is computed at
  /// once, and so are all of them if `at_once`.
  std::optional<GoalRoutes> prepare(const Setting& setting, bool at_once, const Runner& runner);

  /// Goes on with each route's incremental update, by one step's budget.
  void update(const Setting& setting, std::size_t boids);

  /// The direction for a boid of one role, whose solids these are.
  RouteView::Advice advice_at(std::size_t role, Vec3d point, Vec3d goal,
                              const SolidSet& solids) const;

 private:
  std::optional<Route> air_;
  std::vector<GroundRoute> ground_;
};

}  // namespace volery
