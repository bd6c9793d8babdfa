#pragma once

#include "world/state/world_state.hpp"
#include "world/step/slice.hpp"

namespace volery {

/// Sums each boid's rules and urges, and integrates it, on the CPU.
void steer_and_move(WorldState& world, const StepView& view, StepSlice slice = {});

}  // namespace volery
