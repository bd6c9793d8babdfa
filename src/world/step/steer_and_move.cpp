#include "world/step/steer_and_move.hpp"

#include <algorithm>

#include "gait/gaits.hpp"
#include "world/parts.hpp"
#include "world/pose/poses.hpp"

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

/// The slots that a slice steers. They begin on a whole vector.
Range slots_of(StepSlice slice, std::uint32_t boids) {
  if (slice.count == 1) return {0, boids};
  if (slice.is_first() || slice.is_last()) return {};
  const Range vectors =
      part_of({0, (boids + kMaxLanes - 1) / kMaxLanes}, slice.index - 1, slice.count - 2);
  return {std::min(vectors.begin * kMaxLanes, boids), std::min(vectors.end * kMaxLanes, boids)};
}

bool all_perch(const SpeciesView& species) {
  return species.footings && std::all_of(species.footings, species.footings + species.size,
                                         [](std::uint32_t footing) { return footing == kPerched; });
}

void step_species(WorldState& world, const StepView& view, const Species& species,
                  StepSlice slice) {
  const SpeciesView& own = view.species[species.index];
  const Range range = slots_of(slice, own.size);
  if (range.size() == 0) return;
  const bool sit = all_perch(own);
  const bool steer_ahead = view.steering_ahead && species.may_coast();
  Flock& flock = world.boids.write_through_view()[species.index];
  const GroundGrades grades = ground_grades(flock);
  const auto step = [&](Range slots) {
    if (steer_ahead) world.kernels.step(*view.steering_ahead, species.index, slots);
    world.kernels.step(view, species.index, slots);
    if ((own.footings || own.entering_tank) && !sit)
      step_gaits(view, species, world.perches, flock, grades, slots);
  };
  for_parts(world.runner, range.size(), sit ? 16384 : step_grain(view, own), [&](Range part) {
    const std::uint32_t end = range.begin + part.end;
    if (!slice.is_canceled) return step({range.begin + part.begin, end});
    constexpr std::uint32_t kBetweenChecks = 128;  // boids
    for (std::uint32_t first = range.begin + part.begin; first < end; first += kBetweenChecks) {
      if (*slice.is_canceled) throw StepCanceled();
      step({first, std::min(first + kBetweenChecks, end)});
    }
  });
}

}  // namespace

void steer_and_move(WorldState& world, const StepView& view, StepSlice slice) {
  world.boids.write_through_view();
  SpeciesSet unmoved;
  for (const Species& species : world.model.species) {
    const SpeciesView& own = view.species[species.index];
    // After an earlier slice, a boid that is perched may have only just landed.
    unmoved[species.index] = slice.count == 1 && !own.lod_levels && all_perch(own);
    step_species(world, view, species, slice);
  }
  if (!slice.is_last()) return;
  const std::span<Flock> flocks = world.boids.write();
  for (const SpeciesView& species : view.species)
    for (const Column column : {kPosition, kVelocity})
      flocks[species.species].copy_to_back(column, {species.size, flocks[species.species].size()});
  world.boids.swap_buffers(unmoved);
}

}  // namespace volery
