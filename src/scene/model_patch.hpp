// The part of a model that some edits have changed.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "scene/model.hpp"
#include "scene/settings.hpp"

namespace volery {

/// What edits of a scene have invalidated.
struct StaleParts {
  std::set<std::pair<Section, std::string>> items;  ///< They may have been added or erased too.
  bool all_species = false, whole_scene = false;
  bool counts = false;
  bool dimensions = false;  ///< A key that can make a scene 2D or 3D has come or gone.
};

struct ModelPatch {
  // These are always given.
  double dt = 0;
  Vec3d wind;
  IndexKind index = IndexKind::kAuto;

  std::vector<Species> species;  ///< In order. Each has the states that it had.

  // Each is the whole new list, if any of it has changed.
  std::optional<std::vector<Perch>> perches;
  std::optional<std::vector<Emitter>> emitters;
  std::optional<std::vector<Sink>> sinks;
  std::optional<std::vector<Observer>> observers;
  std::optional<std::vector<Formation>> formations;
  std::optional<std::vector<Cue>> cues;

  std::vector<Goal> goals;  ///< These and the obstacles are new, or replace those of their names.
  std::vector<Obstacle> obstacles;
  std::vector<std::string> erased_places;
};

/// Checks and remakes the stale parts of a model, and whatever follows them by default. It gives
/// none if the whole model has to be remade.
std::optional<ModelPatch> make_patch(const Settings& settings, const Model& model,
                                     const StaleParts& stale);

}  // namespace volery
