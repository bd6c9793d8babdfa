// Works out exactly whom a hunter has caught in a step.
#pragma once

#include "rules/step_view.hpp"

namespace volery {

/// Within what distance a hunter in some state catches a species.
inline double catch_distance(const SpeciesView& hunter, std::uint32_t prey) {
  for (const Pursuit& chase : hunter.chases)
    if (chase.other == prey) return chase.reach;
  return 0;
}

/// Notes a `kDies` if the hunter has come within reach of the prey, with no solid between them.
void test_catch(const StepView& world, const SpeciesView& hunters, std::uint32_t hunter_slot,
                const SpeciesView& prey, std::uint32_t prey_slot);

}  // namespace volery
