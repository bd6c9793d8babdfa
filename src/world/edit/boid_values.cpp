// The values that a host gives each boid: its own forces, and traits.
#include <algorithm>
#include <cmath>

#include "world/checked.hpp"
#include "world/edit/boid_edits.hpp"

namespace volery {

void set_trait(WorldState& world, Trait trait, std::span<const Id> ids,
               std::span<const float> values) {
  if (ids.size() != values.size())
    fail("there are {} ids but {} values of {}", ids.size(), values.size(), key_of(trait));
  SpeciesSet named;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (!takes(trait, values[i])) fail("boid {}: {}", ids[i], trait_refusal(trait, values[i]));
    named.set(world.boids.find(ids[i]).species);
  }
  const Column column = column_of(trait);
  const std::span<Flock> flocks = world.boids.write_in_place();
  for (std::size_t species = 0; species < flocks.size(); ++species)
    if (named[species]) flocks[species].keep(column);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const auto [species, slot] = world.boids.find(ids[i]);
    flocks[species].words(column)[slot] = stored_trait(values[i] + 0.F);  // -0 becomes 0
  }
  for (Flock& flock : flocks) flock.keep_if(flock.has_any(column), column);
}

void set_forces(WorldState& world, std::span<const Id> ids, std::span<const Vector> forces) {
  if (ids.size() != forces.size())
    fail("there are {} ids but {} forces", ids.size(), forces.size());
  SpeciesSet pushed;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    check_vector(flattened(forces[i], world.model.bounds), kFarthest, "force", "boid", ids[i]);
    pushed.set(world.boids.find(ids[i]).species);
  }
  const std::span<Flock> flocks = world.boids.write_in_place();
  for (std::size_t species = 0; species < flocks.size(); ++species)
    if (pushed[species]) flocks[species].keep(kForce);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const auto [species, slot] = world.boids.find(ids[i]);
    flocks[species].set(kForce, slot, forces[i]);
  }
}

void set_all_forces(WorldState& world, std::span<const float> forces) {
  const std::size_t axes = world.model.bounds.dimensions;
  if (forces.size() != world.boids.count() * axes)
    fail("there are {} boids but {} forces", world.boids.count(), forces.size() / axes);
  std::uint32_t wrong = 0;
  for (const float x : forces) wrong |= std::uint32_t{!(std::abs(x) <= kFarthest)};
  for (std::size_t row = 0; wrong != 0 && row < world.boids.count(); ++row) {
    Vec3f force;
    std::copy_n(&forces[row * axes], axes, force.at.begin());
    check_vector(force, kFarthest, "force", "boid", world.boids.ids().at(row));
  }

  const std::span<Flock> flocks = world.boids.write_in_place();
  for (Flock& flock : flocks) flock.keep(kForce);
  const Rows& rows = world.boids.rows();
  for (Flock& flock : flocks) {
    world.runner.for_ranges(flock.size(), 32768, [&](Range slots) {
      const Axes to = flock.axes(kForce);
      const Id* ids = flock.ids();
      for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) {
        const float* force = &forces[rows.of_all(ids[slot]) * axes];
        to[0][slot] = force[0];
        to[1][slot] = force[1];
        if (to[2]) to[2][slot] = force[2];
      }
    });
  }
}

}  // namespace volery
