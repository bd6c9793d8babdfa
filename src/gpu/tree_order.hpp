#pragma once

#include "gpu/columns.hpp"

namespace volery::gpu {

/// Finds the order that `Orthtree` puts boids in, by splitting all nodes of a level at once.
class TreeOrder {
 public:
  /// A boid's sort key is the first slot of its leaf, followed by this many bits for its corner's
  /// rank on the Hilbert curve. Boids with equal keys sort by id.
  static constexpr std::uint32_t kCornerBits = 3;

  /// Queues the kernels that write each boid's sort key. To spare a wait, it predicts the tree's
  /// depth from the last call's, and voids the submit if the tree turns out deeper.
  void find_keys(Queue& queue, const Columns& boids, const Box3f& bounds, const Buffer& keys);

 private:
  void start(Queue& queue, const Columns& boids, const Box3f& bounds, const Buffer& keys);
  void classify(Queue& queue, const Columns& boids, const Buffer& keys, bool is_last);
  void merge_shards(Queue& queue, const Columns& boids);
  void split(Queue& queue, const Columns& boids, std::uint32_t round);

  Kernel classifying_{"tree"}, merging_{"tree"}, splitting_{"tree"};
  Buffer curves_, shards_;
  Buffer parents_, nodes_;  ///< The last round's, and this one's.
  Buffer deepest_;          ///< The last round that has any node.
  /// The rounds are numbered on from one call to the next, so that no node has to be cleared.
  std::uint32_t first_round_ = 0, rounds_ = 12, deepest_round_ = 0;
};

}  // namespace volery::gpu
