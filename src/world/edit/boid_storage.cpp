#include "world/edit/boid_storage.hpp"

#include <algorithm>

#include "world/behavior/states.hpp"
#include "world/checked.hpp"
#include "world/pose/poses.hpp"

namespace volery {
namespace {

bool has_own_mass(const Boid& boid, const Species& species) {
  return boid.mass != 0 &&
         std::any_of(species.roles().begin(), species.roles().end(),
                     [&](const Role& role) { return boid.mass != static_cast<float>(role.mass); });
}

}  // namespace

void keep_mass_of(WorldState& world, const Boid& boid) {
  if (has_own_mass(boid, world.model.species[boid.species]))
    world.boids.write_in_place()[boid.species].keep(kOwnMass);
}

void reserve_boids(WorldState& world, std::span<const Boid> boids) {
  if (boids.empty()) return;
  world.boids.reserve_ids(boids.size(), world.model.bounds.dimensions);
  std::vector<std::uint32_t> more(world.model.species.size());
  for (const Boid& boid : boids) {
    ++more[boid.species];
    keep_mass_of(world, boid);
  }
  for (std::size_t species = 0; species < more.size(); ++species) {
    Flock& flock = world.boids.write()[species];
    flock.reserve(flock.size() + more[species]);
  }
}

void write_boid(WorldState& world, const Boid& boid, BoidLocation location) {
  const Bounds& bounds = world.model.bounds;
  Flock& flock = world.boids.write()[location.species];
  const Vec3f position = bounds.wrapped(flattened(boid.position, bounds));
  const bool moved = position != flock.get(kPosition, location.slot);
  if (moved) flock.set(kLastPosition, location.slot, position);
  if (moved && flock.keeps(kStream)) flock.words(kStream)[location.slot] = 0;
  if (moved || boid.velocity != Vector{}) dislodge(flock, location.slot);
  flock.set(kPosition, location.slot, position);
  flock.set(kVelocity, location.slot, boid.velocity);
  flock.set(kOwnMass, location.slot,
            {has_own_mass(boid, world.model.species[location.species]) ? boid.mass : 0, 0, 0});
}

void append_boid(WorldState& world, const Boid& boid, Id id) {
  const BoidLocation location = world.boids.append(boid.species, id);
  write_boid(world, boid, location);
  if (const Flock& flock = world.boids.layout()[boid.species];
      flock.keeps(kState) || flock.keeps(kFooting))
    reset_behavior(world, location, world.model.species[boid.species].start);
  if (world.has_poses) reset_pose(world, location);
}

void erase_boids(WorldState& world, std::span<const Id> ids) {
  for (const Id id : ids) release_spot(world, world.boids.find(id));
  if (!ids.empty()) world.boids.remove(ids);
}

}  // namespace volery
