#pragma once

#include "gpu/tree_order.hpp"

namespace volery::gpu {

/// An implicit bounding volume hierarchy over runs of consecutive slots. It works for boids in any
/// order, and on the GPU it replaces both the tree and the folded grid.
struct BoxLevels {
  static constexpr std::uint32_t kLeafBits = 3, kFanBits = 2;

  explicit BoxLevels(std::uint32_t boids);

  std::uint32_t top = 0;   ///< The level that has one box.
  std::uint32_t capacity;  ///< A level's boxes begin at `capacity - (capacity >> level)`.
};

/// Sorts a flock on the device, into the same order as `Index` does on the CPU.
class Sorter {
 public:
  /// Takes the result of `choose_index`, sorts the boids, and fills in the index's arrays. It sets
  /// the kind to `kTree` for any index that is searched through `BoxLevels`.
  void sort(Queue& queue, Columns& boids, IndexView& index);

  /// Returns one word of scratch memory per boid, which the next sort overwrites.
  std::uint32_t* scratch() const { return order_.address(); }

 private:
  void sort_by_keys(Queue& queue, Columns& boids, std::uint32_t cells, std::uint32_t low_bits,
                    FunctionRef<Words(const Words&)> key_of);
  void scan(Queue& queue, std::uint32_t* values, std::uint32_t count, std::uint32_t* spare);
  void rank(Queue& queue, const Columns& boids, std::uint32_t low_bits);
  void gather(Queue& queue, Columns& boids);
  void fit_boxes(Queue& queue, const Columns& boids, IndexView& index);

  Kernel counting_{"count"}, summing_{"scan"}, spreading_{"scan"}, scattering_{"scatter"},
      ranking_{"rank"}, gathering_{"gather"}, boxing_{"tree"};
  Buffer keys_;    ///< The sort key of each old slot.
  Buffer order_;   ///< The old slots by cell, in any order within one.
  Buffer starts_;  ///< `IndexView::cell_starts`, followed by scratch for the prefix sum.
  Buffer boxes_;
  TreeOrder tree_;
};

}  // namespace volery::gpu
