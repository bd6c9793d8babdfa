#pragma once

#include "gpu/columns.hpp"

namespace volery::gpu {

/// Finds the order that `Orthtree` puts boids in, by splitting all nodes of a level at once.
class TreeOrder {
 public:
  /// A boid's sort key is the first slot of its leaf, followed by this many bits for its corner's
  /// rank on the Hilbert curve. Boids with equal keys sort by id.
  static constexpr std::uint32_t kCornerBits = 3;

  void find_keys(Queue& queue, const Columns& boids, const Buffer& keys);

 private:
  void start(Queue& queue, const Columns& boids, const Buffer& keys);
  void classify(Queue& queue, const Columns& boids, const Buffer& keys);
  void split(Queue& queue, const Columns& boids);

  Kernel classifying_{"tree"}, splitting_{"tree"};
  Buffer curves_;
  Buffer parents_, nodes_;  ///< The last round's, and this one's.
  int rounds_ = 0;          ///< How many rounds to run before checking for completion.
};

}  // namespace volery::gpu
