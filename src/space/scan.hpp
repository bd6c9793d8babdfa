// The index's SIMD routines, as function pointers for one target.
#pragma once

#include "space/flock.hpp"
#include "space/index_view.hpp"

namespace volery {

struct Scans {
  Box3f (*bounds)(const Flock& flock, Range part);

  /// Writes each boid's cell number to `keys[slot]`, and returns the range that holds them all.
  /// `part` begins at a multiple of `kMaxLanes`, and `keys` is padded.
  Range (*number_cells)(const Flock& flock, Range part, const Cells& cells, std::uint32_t* keys);

  /// `for_each_run`, for code outside the kernels.
  void (*list_runs)(const IndexView& index, int dimensions, const Box3f& box, float radius,
                    RunReader reader);
};

Scans scans_for(SimdTarget target);

}  // namespace volery
