// The host's own accelerations.
#include <utility>

#include "world/edit/checked.hpp"
#include "world/engine.hpp"

namespace volery {

/// The flock keeps its order, so only this column needs viewing anew.
void Engine::keep_forces(std::size_t species) {
  flocks_[species].keep(kForce);
  species_views_[species].forces = std::as_const(flocks_[species]).axes(kForce);
  for (const Role& state : model_.species[species].states)
    species_views_[state.index].forces = species_views_[species].forces;
}

void Engine::set_forces(std::span<const Id> ids, std::span<const Vector> forces) {
  if (ids.size() != forces.size())
    fail("there are {} ids but {} forces", ids.size(), forces.size());
  fetch_to_change();
  SpeciesSet pushed;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    check_vector(flattened(forces[i], model_.bounds), kFarthest, "force", "boid", ids[i]);
    pushed.set(find(ids[i]).species);
  }
  for (std::size_t species = 0; species < flocks_.size(); ++species)
    if (pushed[species]) keep_forces(species);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const auto [species, slot] = find(ids[i]);
    flocks_[species].set(kForce, slot, forces[i]);
  }
}

void Engine::set_all_forces(std::span<const float> forces) {
  const std::size_t axes = model_.bounds.dimensions;
  if (forces.size() != count() * axes)
    fail("there are {} boids but {} forces", count(), forces.size() / axes);
  std::uint32_t wrong = 0;
  for (const float x : forces) wrong |= std::uint32_t{!(std::abs(x) <= kFarthest)};
  for (std::size_t row = 0; wrong != 0 && row < count(); ++row) {
    Vec3f force;
    std::copy_n(&forces[row * axes], axes, force.at.begin());
    check_vector(force, kFarthest, "force", "boid", ids_.at(row));
  }

  fetch_to_change();
  for (std::size_t species = 0; species < flocks_.size(); ++species) keep_forces(species);
  const Rows& rows = ids_.rows(flocks_, false);
  for (Flock& flock : flocks_) {
    runner_.for_ranges(flock.size(), 32768, [&](Range slots) {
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
