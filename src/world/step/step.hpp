#pragma once

#include <cstdint>

#include "world/engine.hpp"
#include "world/step/slice.hpp"

namespace volery {

/// Takes one step, or a slice of one, whose events are added to those that there are.
void step_once(Engine& engine, StepSlice slice = {});

/// Makes the edits that the scene's cues ask for up to a time. An engine knows no scene.
using CueRunner = FunctionRef<void(double time)>;

void step(Engine& engine, std::uint64_t steps, CueRunner run_cues);

/// Frames that add up to a whole step, but for this much of one, do give that step.
inline constexpr double kStepRounding = 1e-9;

/// Refuses bad arguments of `World::advance`, and returns how many steps its seconds are.
double steps_in_frame(const Model& model, double seconds, int max_steps);

/// As `World::advance`.
int advance(Engine& engine, double seconds, int max_steps, CueRunner run_cues);

}  // namespace volery
