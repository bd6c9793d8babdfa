#pragma once

#include <memory>

#include "scene/settings.hpp"
#include "world/pipeline/pipeline.hpp"

namespace volery {

/// Turns a running world's cues into ordinary edits of its scene.
struct CuePlayer {
  Settings& settings;
  const std::unique_ptr<Engine>& engine;  ///< A pipeline swaps it with each step.
  Pipeline* pipeline;

  /// Plays the cues from where they were last played up to a time. One that is refused leaves a
  /// warning, and the others go on.
  void operator()(double time) const;
};

}  // namespace volery
