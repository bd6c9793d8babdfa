#pragma once

#include "gpu/sorter.hpp"
#include "gpu/sums.hpp"

namespace volery::gpu {

/// Takes one species through the phases of a step. Until `commit`, the front buffers hold the boids
/// as they were.
class Stepper {
 public:
  const Columns& columns() const { return columns_; }

  void upload(Queue& queue, Flock& flock);
  Headings sum_headings(Queue& queue) { return sums_.sum_headings(queue, columns_); }

  /// Sorts the boids, and points a view to their arrays. It needs a finished queue since the last
  /// `upload` or `conclude`.
  void prepare(Queue& queue, const SearchPlan& plan, SpeciesView& view);

  void steer_and_move(Queue& queue, const StepView& world, const SpeciesView& view);

  /// The exact sweep is in doubles, so the few boids that touch a solid go to the host for it. It
  /// needs a finished queue since `steer_and_move`.
  void collide(Queue& queue, const SolidSet& solids, const SpeciesView& view, const Runner& runner,
               EventQueue& event_queue);

  /// Turns the drawn poses, and measures the flock for the next sort.
  void conclude(Queue& queue, const StepView& world, const SpeciesView& view);
  void commit();

 private:
  void derive_columns(Queue& queue, SpeciesView& view);
  void send_pair_rules(Queue& queue, SpeciesView& view);
  void follow(Queue& queue, const StepView& world, const SpeciesView& view);

  Columns columns_;
  Sums sums_;
  Sorter sorter_;
  Kernel deriving_{"derive", Kernel::kItsResults}, stepping_{"steer", Kernel::kItsResults},
      packing_{"contacts", Kernel::kItsResults}, unpacking_{"contacts", Kernel::kItsResults},
      following_{"orient", Kernel::kItsResults};
  Buffer contact_count_, contacts_;
  Buffer curves_;
  std::vector<float> sent_curves_;
  std::vector<PairRuleView> pair_rules_;  ///< Their curves are in `curves_`.
  std::uint32_t touching_ = 0;
  std::vector<std::uint32_t> contact_ids_;
  std::vector<float> contact_moves_;
};

}  // namespace volery::gpu
