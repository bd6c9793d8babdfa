// Reductions over a whole flock on the device. Their results don't depend on the order of
// execution.
#pragma once

#include "gpu/columns.hpp"

namespace volery::gpu {

/// A bounding box that many invocations grow atomically. Its six words must start as zeros.
class SharedBox {
 public:
  static constexpr std::uint32_t kWords = 6;

  SharedBox(const Array<std::uint32_t>& words, Words first)
      : words_(words), first_(std::move(first)) {}

  void add(int axis, const Floats& low, const Floats& high) const;
  Floats low(int axis) const;
  Floats high(int axis) const;

 private:
  const Array<std::uint32_t>& words_;
  Words first_;
};

class Sums {
 public:
  /// Counts the boids that `count_pairs` samples.
  void count_samples(const Flock& flock);

  /// Queues the computation of the flock's bounding box. `bounds` returns it after `Queue::finish`.
  void find_bounds(Queue& queue, const Columns& boids, Columns::Side side);
  Box3f bounds(int dimensions) const;

  /// The GPU version of `Crowding::count_pairs`.
  SampledPairs count_pairs(Queue& queue, const Columns& boids, const Box3f& bounds, float side);

  Headings sum_headings(Queue& queue, const Columns& boids);

 private:
  using Results = std::array<std::uint32_t, 12>;

  /// Zeroes the accumulators, runs a kernel that adds to them, and queues their download into
  /// `results`.
  void reduce(Queue& queue, Kernel& kernel, std::uint32_t count, Results& results,
              FunctionRef<void(const Words&, const Array<std::uint32_t>&)> body);

  Kernel bounding_{"bounds", Kernel::kOutputOnly}, pairing_{"crowding", Kernel::kOutputOnly},
      heading_{"polarization", Kernel::kOutputOnly};
  Buffer sums_, buckets_;
  Results box_{};
  std::uint32_t samples_ = 0;
};

}  // namespace volery::gpu
