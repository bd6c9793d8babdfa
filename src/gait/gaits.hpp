#pragma once

#include "gait/perches.hpp"
#include "rules/step_view.hpp"
#include "space/flock.hpp"

namespace volery {

/// Arrays by slot, for the grade along x and z of the ground on which each walker ends its step.
/// They are null if no one needs it.
struct GroundGrades {
  float *x = nullptr, *z = nullptr;
};

/// Completes the steps of the boids that aren't in free flight. It changes only these slots of
/// the flock.
void step_gaits(const StepView& world, const Species& species, const Perches& perches,
                Flock& flock, GroundGrades grades, Range slots);

}  // namespace volery
