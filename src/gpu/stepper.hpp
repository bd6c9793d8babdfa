#pragma once

#include "gpu/index_choice.hpp"
#include "gpu/sorter.hpp"
#include "gpu/table.hpp"

namespace volery::gpu {

/// Runs the phases of a step for one species. Until `commit`, the front buffers hold the state from
/// before the step.
class Stepper {
 public:
  const Columns& columns() const { return columns_; }

  void upload(Queue& queue, const Flock& flock);
  Headings sum_headings(Queue& queue) { return sums_.sum_headings(queue, columns_); }

  /// Sorts the boids, and points `view` to their device arrays. The queue must have finished since
  /// `upload`, because this reads the bounds that it computes.
  void prepare(Queue& queue, const SearchPlan& plan, SpeciesView& view);

  void steer_and_move(Queue& queue, const StepView& world, const SpeciesView& view);

  /// Returns whether `prepare` has chosen the right index. The queue must have finished since.
  bool confirm(const SearchPlan& plan) {
    return columns_.size() == 0 || index_choice_.confirm(columns_, plan);
  }

  /// Downloads the few boids that touch a solid, sweeps them on the host, and uploads the results,
  /// because the exact sweep needs doubles. The queue must have finished since `steer_and_move`.
  void collide(Queue& queue, const SolidSet& solids, const SpeciesView& view, const Runner& runner,
               EventQueue& event_queue);

  /// Computes the flock's bounds for the next sort, and sends a mirrored flock its results.
  void conclude(Queue& queue, Flock& flock);
  void commit();

 private:
  void derive_columns(Queue& queue, SpeciesView& view);
  void upload_pair_rules(Queue& queue, SpeciesView& view);
  void collide(Queue& queue, const SolidSet& solids, const SpeciesView& view, const Runner& runner,
               EventQueue& event_queue, Range contacts);

  Columns columns_;
  Sums sums_;
  SumWords bounds_{}, next_bounds_{};
  IndexChoice index_choice_;
  Sorter sorter_;
  Kernel deriving_{"derive"}, stepping_{"steer"}, packing_{"contacts"}, unpacking_{"contacts"};
  Buffer contact_count_, contacts_;
  Table curves_;
  std::vector<PairRuleView> pair_rules_;  ///< Their curves are in `curves_`.
  std::uint32_t touching_ = 0;
  std::vector<std::uint32_t> contact_ids_;
  std::vector<float> contact_moves_;
};

}  // namespace volery::gpu
