#pragma once

#include <span>
#include <vector>

#include "world/state/world_state.hpp"
#include "world/step/lod.hpp"

namespace volery {

/// All that the kernels read and that can be derived from a world's state: the spatial indexes, and
/// flat views of the species, goals and solids. It rebuilds only what has gone stale.
class StepCache {
 public:
  /// For a new model, or for one species of it with the same states as before.
  void set_model(const WorldState& world);
  void set_species(const WorldState& world, std::span<const std::uint32_t> indices);

  /// Sorts the flocks if they need it. The view is good until any change.
  const StepView& view(WorldState& world);

  /// The same for a step at several levels of detail. It leaves out the dormant boids.
  const StepView& view(WorldState& world, const LodPlan& lod);

  /// What the last of those calls gave.
  const StepView& latest_view() const { return view_; }

  /// The view for a GPU, which sorts by itself: the species lack their arrays and indexes.
  const StepView& view_without_boids(WorldState& world);
  std::span<const SearchPlan> search_plans(const WorldState& world);

  /// The view of the step that was just taken, which has both ends of each boid's move. It now also
  /// says how far any boid has moved if `measures_moves`.
  const StepView& view_of_moves(WorldState& world, bool measures_moves);

  /// Points each trigger at the goal, obstacle or species that it names.
  void find_trigger_subjects(const Model& model);

  /// Only their constants are sure to be current.
  std::span<const SpeciesView> species() const { return view_.species; }
  const Index& index(std::size_t species) const { return indexes_[species]; }
  EventQueue& event_queue() { return event_queue_; }

 private:
  void view_roles(const Model& model, const Species& species);
  void view_steering_ahead(const Model& model, SpeciesSet steering);
  void view_scene(WorldState& world);
  void view_place_pursuits(const Model& model);
  void view_goals(const WorldState& world);
  void view_direction(const WorldState& world);
  void find_needs(const WorldState& world);
  SearchPlan search_plan(const WorldState& world, std::size_t species) const;
  void view_arrays(const WorldState& world, std::size_t species, Flock& flock);
  Totals sum_up(const SpeciesView& species, const Runner& runner);

  StepView view_, steering_ahead_;
  EventQueue event_queue_;
  std::vector<Index> indexes_;  ///< By species, as are the triggers and the plans.
  std::vector<std::vector<TriggerView>> trigger_views_;
  std::vector<SearchPlan> plans_;
  std::vector<SpeciesView> species_views_;  ///< By role, as are the rays and the pair rules.
  std::vector<SpeciesView> steering_ahead_views_;
  std::vector<std::vector<Vec3f>> rays_;
  std::vector<std::vector<PairRuleView>> pair_rules_;
  std::vector<std::vector<PlacePursuitView>> place_pursuits_;
  std::vector<GoalView> goal_views_;
  std::vector<StreamView> stream_views_;
  std::vector<FormationView> formation_views_;
  std::vector<Totals> partial_totals_;

  // What the views were made from. A time of -1 stands for none.
  std::uint64_t boids_version_ = 0, goals_version_ = 0;
  double goals_time_ = -1;
  std::uint64_t goals_step_ = 0;
};

}  // namespace volery
