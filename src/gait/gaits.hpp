#pragma once

#include "gait/perches.hpp"
#include "rules/step_view.hpp"

namespace volery {

/// Completes the steps of the boids that aren't in free flight. `spots` is the flock's column of
/// claimed spots, which holds each spot plus 1, or 0 for none.
void step_gaits(const StepView& world, const Species& species, const Perches& perches,
                const std::uint32_t* spots, Range slots);

}  // namespace volery
