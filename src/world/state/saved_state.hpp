#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "solid/solids.hpp"
#include "space/flock.hpp"
#include "world/behavior/goals.hpp"
#include "world/state/handles.hpp"

namespace volery {

struct Clock {
  std::uint64_t step = 0;

  /// The step and time at which `dt` last changed. Time is counted from there, so it doesn't drift.
  std::uint64_t epoch_step = 0;
  double epoch_time = 0;

  /// The fraction of a step that `advance` has left over, while poses lag by the rest of it.
  std::optional<double> left_over;
};

/// All of a world's state that its model doesn't give.
struct SavedState {
  Clock clock;
  std::uint64_t next_id = 0;
  bool oriented = false;
  Handles handles;
  std::vector<Flock> flocks;  ///< One per species.

  /// One for each of the model's, or none if they have no past.
  std::vector<SolidState> solids;
  std::vector<GoalState> goals;
  Vec3d shift;

  /// Before version 3, a solid had no images across a seam, and overlaps in a mesh could be hollow.
  bool may_be_in_solids = false;
};

}  // namespace volery
