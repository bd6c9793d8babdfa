#include "world/step/steer_and_move.hpp"

#include <algorithm>

#include "gait/gaits.hpp"
#include "world/parts.hpp"

namespace volery {
namespace {

/// The boids in one task. A step that is shorter than about 40 microseconds is left whole, as
/// sharing it would cost more than it saves.
std::size_t step_grain(const StepView& world, const SpeciesView& species) {
  const bool slow = species.vision.nearest > 0 || species.vision.rays > 0 || !world.solids.empty();
  const std::size_t effort = (world.bounds.dimensions - 1) * (slow ? 4 : 1);
  constexpr std::size_t kWorthSharing = 800;  // boids of the least effort
  return species.size * effort < kWorthSharing ? kWorthSharing : 128;
}

}  // namespace

void steer_and_move(WorldState& world, const StepView& view) {
  world.boids.write_through_view();
  SpeciesSet perched;
  for (const Species& species : world.model.species) {
    const Flock& flock = world.boids.read()[species.index];
    const std::uint32_t* footings = flock.words(kFooting);
    const bool all_perch =
        footings && std::all_of(footings, footings + flock.size(),
                                [](std::uint32_t footing) { return footing == kPerched; });
    perched[species.index] = all_perch;
    const std::size_t grain = all_perch ? 16384 : step_grain(view, view.species[species.index]);
    for_parts(world.runner, flock.size(), grain, [&](Range slots) {
      world.kernels.step(view, species.index, slots);
      if ((footings || flock.keeps(kEnteringTank)) && !all_perch)
        step_gaits(view, species, world.perches, flock.words(kSpot), slots);
    });
  }
  world.boids.swap_buffers(perched);
}

}  // namespace volery
