#pragma once

#include "gpu/sorter.hpp"
#include "gpu/sums.hpp"
#include "gpu/table.hpp"

namespace volery::gpu {

/// Runs the phases of a step for one species. Until `commit`, the front buffers hold the state from
/// before the step.
class Stepper {
 public:
  const Columns& columns() const { return columns_; }

  void upload(Queue& queue, Flock& flock);
  Headings sum_headings(Queue& queue) { return sums_.sum_headings(queue, columns_); }

  /// Sorts the boids, and points `view` to their device arrays. The queue must have finished since
  /// the last `upload` or `conclude`, because this reads the bounds that those compute.
  void prepare(Queue& queue, const SearchPlan& plan, SpeciesView& view);

  void steer_and_move(Queue& queue, const StepView& world, const SpeciesView& view);

  /// Downloads the few boids that touch a solid, sweeps them on the host, and uploads the results,
  /// because the exact sweep needs doubles. The queue must have finished since `steer_and_move`.
  void collide(Queue& queue, const SolidSet& solids, const SpeciesView& view, const Runner& runner,
               EventQueue& event_queue);

  /// Updates the poses for drawing, and computes the flock's bounds for the next sort.
  void conclude(Queue& queue, const StepView& world, const SpeciesView& view);
  void commit();

 private:
  void derive_columns(Queue& queue, SpeciesView& view);
  void upload_pair_rules(Queue& queue, SpeciesView& view);
  void update_poses(Queue& queue, const StepView& world, const SpeciesView& view);

  Columns columns_;
  Sums sums_;
  Sorter sorter_;
  Kernel deriving_{"derive", Kernel::kOutputOnly}, stepping_{"steer", Kernel::kOutputOnly},
      packing_{"contacts", Kernel::kOutputOnly}, unpacking_{"contacts", Kernel::kOutputOnly},
      posing_{"orient", Kernel::kOutputOnly};
  Buffer contact_count_, contacts_;
  Table curves_;
  std::vector<PairRuleView> pair_rules_;  ///< Their curves are in `curves_`.
  std::uint32_t touching_ = 0;
  std::vector<std::uint32_t> contact_ids_;
  std::vector<float> contact_moves_;
};

}  // namespace volery::gpu
