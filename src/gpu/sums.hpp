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

  static std::array<std::uint32_t, kWords> encode(const Box3f& box);

  void add(int axis, const Floats& low, const Floats& high) const;
  Floats low(int axis) const;
  Floats high(int axis) const;

 private:
  const Array<std::uint32_t>& words_;
  Words first_;
};

/// The results of one reduction, which are on the host after `Queue::finish`.
using SumWords = std::array<std::uint32_t, 12>;

class Sums {
 public:
  /// Queues the computation of the flock's bounding box, which `bounds_in` decodes.
  void find_bounds(Queue& queue, const Columns& boids, Columns::Side side, SumWords& result);
  static Box3f bounds_in(const SumWords& result, int dimensions);

  /// Queues the GPU version of `Crowding::count_pairs`, whose result `pairs_in` decodes.
  void count_pairs(Queue& queue, const Columns& boids, const Box3f& bounds, float side,
                   std::uint32_t samples, SumWords& result);
  static std::uint64_t pairs_in(const SumWords& result);

  Headings sum_headings(Queue& queue, const Columns& boids);

 private:
  /// Zeroes the accumulators, runs a kernel that adds to them, and queues their download into
  /// `result`.
  void reduce(Queue& queue, Kernel& kernel, std::uint32_t count, SumWords& result,
              FunctionRef<void(const Words&, const Array<std::uint32_t>&)> body);

  Kernel bounding_{"bounds"}, pairing_{"crowding"}, heading_{"polarization"};
  Buffer sums_, buckets_;
};

}  // namespace volery::gpu
