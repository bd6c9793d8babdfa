#pragma once

#include "gpu/sums.hpp"

namespace volery::gpu {

/// Chooses the index that the CPU would, which decides the boids' order and so the bits. That can
/// take counts of crowding from the device. To spare a wait for each, the last step's counts stand
/// in for them, and the choice is confirmed once the step has run.
class IndexChoice {
 public:
  /// Counts the boids that are sampled.
  void reset(const Flock& flock);

  IndexView choose(Queue& queue, Sums& sums, const Columns& boids, const SearchPlan& plan,
                   const Box3f& bounds);

  /// Returns whether the true counts give the same choice, and otherwise makes the next `choose`
  /// wait for them. The queue must have finished.
  bool confirm(const Columns& boids, const SearchPlan& plan);

 private:
  struct Count {
    float side = 0;  ///< Of the cubes. It is 0 if the last choice didn't take this count.
    SumWords result{};
  };

  std::uint32_t samples_ = 0;
  std::array<Count, 2> counts_;  ///< `even_spacing` takes no more.
  IndexView chosen_;
};

}  // namespace volery::gpu
