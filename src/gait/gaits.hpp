#pragma once

#include "gait/perches.hpp"
#include "rules/step_view.hpp"

namespace volery {

/// Completes the steps that the kernel has left to the boids' gaits. `spots` is their column.
void step_gaits(const StepView& world, const Species& species, const Perches& perches,
                const std::uint32_t* spots, Range slots);

}  // namespace volery
