// Gives a world its model, or changes that. All that can be refused is worked out before anything
// changes.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>

#include "scene/model_patch.hpp"
#include "world/engine.hpp"
#include "world/state/saved_state.hpp"

namespace volery {

/// What the host means by an edit, beyond its values.
struct EditIntents {
  std::set<std::string, std::less<>>
      recounted;  ///< The species whose count was set, even to the same number.
  SolidEdits solids;
};

/// For a new engine. Without boids, the model spawns its own.
void start_world(Engine& engine, Model model, std::optional<std::span<const Boid>> boids);

/// Boids live on unless their species is gone.
void replace_model(Engine& engine, Model model, const EditIntents& intents = {});

/// It costs what the patch holds, however large the rest of the model is.
void patch_model(Engine& engine, ModelPatch patch, const EditIntents& intents);

/// Takes the same model with all its places moved `by` a vector, and moves the rest along.
void shift_origin(Engine& engine, Model model, Vec3d by);

void load_state(Engine& engine, Model model, SavedState state);
void copy_state(Engine& engine, Engine& other);

/// A faster `copy_state`, from an engine that has the same model and has just stepped on the CPU.
/// It takes the events too, and leaves the other's undefined.
void mirror_state(Engine& engine, Engine& other);

}  // namespace volery
