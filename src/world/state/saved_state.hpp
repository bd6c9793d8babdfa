#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "solid/solids.hpp"
#include "space/flock.hpp"
#include "world/behavior/goals.hpp"
#include "world/direction/formations.hpp"
#include "world/state/clock.hpp"
#include "world/state/handles.hpp"
#include "world/state/id_table.hpp"

namespace volery {

/// All of a world's state that its model doesn't give.
struct SavedState {
  Clock clock;
  std::uint64_t next_id = 0;
  bool has_poses = false;
  Handles handles;
  std::vector<Flock> flocks;  ///< One per species.

  /// One for each of the model's, or none if all are as the model has them.
  std::vector<SolidState> solids;
  std::vector<GoalState> goals;
  Vec3d shift;
  std::vector<FormationState> formations{};

  /// Before version 3, a solid had no images across a seam, and overlaps in a mesh could be hollow.
  bool may_be_in_solids = false;
};

/// Takes flocks that are each in id order, and returns their ids. A state that no world of this
/// model can have is an `Error`.
IdTable check_saved_state(SavedState& state, const Model& model);

/// The same for the claims of spots, whose number may depend on the solids.
void check_claims(const SavedState& state, std::size_t spots);

}  // namespace volery
