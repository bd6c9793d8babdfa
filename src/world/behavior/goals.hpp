#pragma once

#include <map>
#include <string>

#include "rules/step_view.hpp"
#include "world/behavior/goal_routes.hpp"
#include "world/behavior/path_progress.hpp"

namespace volery {

/// A goal's runtime state.
struct GoalState {
  PathProgress progress;
  GoalRoutesState routes;
};

/// The goals' progress along their paths and their routes, by their names.
class Goals {
 public:
  Goals() = default;

  /// From one state for each of the model's goals. One that can't be is an `Error`.
  Goals(const Model& model, std::vector<GoalState> states);

  PathProgress progress(const Goal& goal) const;
  const GoalRoutes* routes(const Goal& goal) const;

  void edit(const Goal* before, const Goal& after, double time);
  void erase(std::string_view name);

  /// Follows an edit of the box, the species, or which goals there are.
  void edit(const Model& before, const Model& after, double time);

  /// Follows a shift of the origin.
  void shift(const Model& model);

  /// Says that the solids have changed within a box.
  void invalidate_routes_in(const Box3d& box);

  /// What it takes to undo `invalidate_routes_in` and `prepare_routes`.
  struct Undo {
    std::vector<GoalRoutes::Invalidation> invalidations;  ///< In the order of the routes.
    std::map<std::string, std::optional<GoalRoutes>> replaced;
  };
  void save(Undo& undo) const;
  void revert(Undo& undo);

  bool has_stale_routes() const { return routes_stale_; }

  /// Gives each goal the routes that the model asks for, by `GoalRoutes::prepare`.
  void prepare_routes(const Model& model, const SolidSet& solids, double time, bool at_once,
                      const Runner& runner, Undo* undo);

  /// Goes on with each route's incremental update, by one step's budget.
  void update_routes(const Model& model, const SolidSet& solids, double time, std::size_t boids);

  GoalView view(const Goal& goal, double time) const;

  /// It changes whenever the views go stale other than by a step.
  std::uint64_t version() const { return version_; }

 private:
  std::map<std::string, PathProgress, std::less<>>
      progress_;  ///< Only those that aren't the default.
  std::map<std::string, GoalRoutes, std::less<>> routes_;
  bool routes_stale_ = true;
  std::uint64_t version_ = 0;
};

}  // namespace volery
