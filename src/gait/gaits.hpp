#pragma once

#include "gait/perches.hpp"
#include "rules/step_view.hpp"

namespace volery {

/// Arrays by slot, for the grade along x and z of the ground on which each walker ends its step.
/// They are null if no one needs it.
struct GroundGrades {
  float *x = nullptr, *z = nullptr;
};

/// Completes the steps of the boids that aren't in free flight. `spots` is the flock's column of
/// claimed spots, which holds each spot plus 1, or 0 for none.
void step_gaits(const StepView& world, const Species& species, const Perches& perches,
                const std::uint32_t* spots, GroundGrades grades, Range slots);

}  // namespace volery
