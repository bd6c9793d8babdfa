#pragma once

#include <tuple>

#include "base/runner.hpp"
#include "route/fast_marcher.hpp"
#include "route/route_view.hpp"

namespace volery {

/// The state of a route that a checkpoint stores.
struct RouteState {
  enum Phase : std::uint8_t { kResting, kSurveying, kSpreading };

  std::vector<std::uint32_t> signposts;
  std::vector<float> lengths;
  Phase phase = kResting;
  std::uint32_t progress = 0;  ///< The work done in this phase.

  /// The block of cells in which solids have changed since the last survey, and the block that is
  /// being surveyed now.
  Box<int> stale = kNoCells, surveying = kNoCells;
  static constexpr Box<int> kNoCells{{0, 0, 0}, {-1, -1, -1}};

  Vec3d goal;  ///< The goal's position in cells when the last march began.
  MarchSource source;
};

/// A flow field that leads fliers from everywhere in a 3D world to one goal. A survey finds the
/// free cells, and a march from the goal gives their directions. Each step does a bounded amount of
/// work, so the field may lag behind the goal and the solids, but equally on every machine.
class Route {
 public:
  /// Computes the whole field at once, for a body of `radius`.
  Route(const RouteGrid& grid, double radius, const SolidSet& solids, Vec3d goal,
        const Runner& runner);

  /// A state that doesn't fit the grid is an `Error`.
  Route(const RouteGrid& grid, double radius, RouteState state);

  const RouteState& state() const { return state_; }
  RouteView view() const {
    return {grid_, radius_, state_.signposts.data(), state_.lengths.data()};
  }

  /// Moves the field to a grid with the same numbers of cells.
  void move_to(const RouteGrid& grid);

  void set_radius(double radius);
  void note_change(const Box3d& box);

  /// All that those two calls change.
  using Invalidation = std::pair<double, Box<int>>;
  Invalidation invalidation() const { return {radius_, state_.stale}; }
  void restore(const Invalidation& saved) { std::tie(radius_, state_.stale) = saved; }

  /// Continues the survey and the march, with a budget of about `work` cells.
  void update(const SolidSet& solids, Vec3d goal, std::uint32_t work);

  /// Whether the field is up to date and leads to exactly this point.
  bool is_complete_for(Vec3d goal) const {
    return is_current(goal) && grid_.place_of(goal) == state_.goal;
  }

 private:
  FastMarcher::Field field() { return {grid_, state_.signposts, state_.lengths}; }
  bool is_current(Vec3d goal) const;
  void replay_march();
  void start_survey();
  void survey(const SolidSet& solids, Range cells);
  std::uint32_t survey_cell(const SolidSet& solids, RouteCell cell) const;
  void start_march(const SolidSet& solids, Vec3d goal);

  RouteGrid grid_;
  double radius_;
  RouteState state_;
  FastMarcher marcher_;
};

}  // namespace volery
