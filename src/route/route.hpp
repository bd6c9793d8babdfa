#pragma once

#include "base/runner.hpp"
#include "route/route_view.hpp"
#include "route/wave.hpp"

namespace volery {

/// All of a route that a checkpoint holds.
struct RouteState {
  enum Phase : std::uint8_t { kResting, kSurveying, kSpreading };

  std::vector<std::uint32_t> signposts;
  std::vector<float> lengths;
  Phase phase = kResting;
  std::uint32_t progress = 0;  ///< The work done in this phase.

  /// Blocks of cells: where solids have changed since the survey, and where that is under way.
  Box<int> stale = kNoCells, surveying = kNoCells;
  static constexpr Box<int> kNoCells{{0, 0, 0}, {-1, -1, -1}};

  Vec3d goal;  ///< In cells, as the last wave took it.
  WaveSource source;
};

/// The ways from all of the world to one goal. It follows the goal and the solids with a bounded
/// amount of work in each step, so it may lag, but by the same on any machine.
class Route {
 public:
  /// The whole route for a body of `radius`, worked out at once.
  Route(const RouteGrid& grid, double radius, const SolidSet& solids, Vec3d goal,
        const Runner& runner);

  /// A state that doesn't fit the grid is an `Error`.
  Route(const RouteGrid& grid, double radius, RouteState state);

  const RouteState& state() const { return state_; }
  RouteView view() const {
    return {grid_, radius_, state_.signposts.data(), state_.lengths.data()};
  }

  /// Takes a grid with the same counts.
  void move_to(const RouteGrid& grid);

  void set_radius(double radius);
  void note_change(const Box3d& box);

  /// Does about `work` cells' worth.
  void update(const SolidSet& solids, Vec3d goal, std::uint32_t work);

  /// Whether no work is left, and it leads to this very point.
  bool is_complete_for(Vec3d goal) const {
    return is_current(goal) && grid_.place_of(goal) == state_.goal;
  }

 private:
  Wave::Field field() { return {grid_, state_.signposts, state_.lengths}; }
  bool is_current(Vec3d goal) const;
  void replay_wave();
  void start_survey();
  void survey(const SolidSet& solids, Range cells);
  std::uint32_t surveyed(const SolidSet& solids, RouteCell cell) const;
  void start_wave(const SolidSet& solids, Vec3d goal);

  RouteGrid grid_;
  double radius_;
  RouteState state_;
  Wave wave_;
};

}  // namespace volery
