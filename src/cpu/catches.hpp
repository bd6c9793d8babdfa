// The exact test of whether a hunter has caught a prey during a step.
#pragma once

#include "rules/step_view.hpp"

namespace volery {

/// Returns the distance within which the hunter catches the species `prey`, or 0 if it doesn't.
inline double catch_distance(const SpeciesView& hunter, std::uint32_t prey) {
  for (const Pursuit& chase : hunter.chases)
    if (chase.other == prey) return chase.reach;
  return 0;
}

/// Queues a `kDies` event if the hunter came within reach of the prey with no solid between them.
void test_catch(const StepView& world, const SpeciesView& hunters, std::uint32_t hunter_slot,
                const SpeciesView& prey, std::uint32_t prey_slot);

}  // namespace volery
