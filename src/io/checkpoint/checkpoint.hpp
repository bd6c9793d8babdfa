// The two parts of a checkpoint. format.md lays them out byte by byte.
#pragma once

#include "io/checkpoint/bytes.hpp"
#include "scene/model.hpp"
#include "scene/settings.hpp"
#include "world/state/saved_state.hpp"
#include "world/state/world_state.hpp"

namespace volery {

/// The keys go by their paths, so a new key needs no new version.
void put_scene(CheckpointWriter& out, const Settings& settings);

/// A mesh or terrain that `known` has too is shared with it, and so is not baked again.
Settings get_scene(CheckpointReader& in, const Settings& known);

void put_state(CheckpointWriter& out, const WorldState& world);

// What a world's checksum covers: the same, less all that is only for drawing, and less the shapes
// of files, which are too large to sum in every frame.
void put_simulated_scene(CheckpointWriter& out, const Settings& settings);
void put_simulated_state(CheckpointWriter& out, const WorldState& world);

/// The state has the shape that the model needs. `check_saved_state` checks its numbers.
SavedState get_state(CheckpointReader& in, const Model& model);

/// The last part of the state.
void put_places(CheckpointWriter& out, const WorldState& world);
void get_places(CheckpointReader& in, const Model& model, SavedState& state);

}  // namespace volery
