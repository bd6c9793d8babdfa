#pragma once

#include "gait/herd.hpp"
#include "gait/perches.hpp"

namespace volery {

/// Completes the steps of the boids that aren't in free flight. It changes only these slots of
/// the flock.
void step_gaits(const StepView& world, const Species& species, const Perches& perches, Flock& flock,
                GroundGrades grades, Range slots);

}  // namespace volery
