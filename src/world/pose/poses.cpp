#include "world/pose/poses.hpp"

#include "world/pose/orientation.hpp"
#include "world/pose/posture.hpp"
#include "world/step/lod.hpp"

namespace volery {
namespace {

Vec3f first_animation(std::uint32_t footing) {
  return {0, footing >= kGrounded ? 0 : kLevelFlight, 0};
}

}  // namespace

void reset_pose(WorldState& world, BoidLocation boid) {
  Flock& flock = world.boids.write_in_place()[boid.species];
  const std::uint32_t footing = flock.word(kFooting, boid.slot);
  reset_orientation(flock, boid.slot);
  if (footing == kGrounded && flock.dimensions() == 3)
    lean_at_once(flock, boid.slot, world.solids_stopping(boid));
  flock.set(kAnimation, boid.slot, first_animation(footing));
}

void freeze_pose(Flock& flock, std::uint32_t slot) {
  flock.set(kLastPosition, slot, flock.get(kPosition, slot));
  flock.set(kLastFacing, slot, flock.get(kFacing, slot));
  const Vec3f animation = flock.get(kAnimation, slot);
  flock.set(kAnimation, slot, {animation[0], animation[1], 0});
}

void start_poses(WorldState& world) {
  if (world.has_poses) return;
  const std::span<Flock> flocks = world.boids.write_in_place();
  for (std::uint32_t species = 0; species < flocks.size(); ++species) {
    keep_orientations(flocks[species]);
    for (std::uint32_t slot = 0; slot < flocks[species].size(); ++slot)
      reset_pose(world, {species, slot});
  }
  world.has_poses = true;
}

void start_animation(WorldState& world) {
  if (world.has_animation) return;
  start_poses(world);
  for (Flock& flock : world.boids.write_in_place()) {
    flock.keep(kAnimation);
    for (std::uint32_t slot = 0; slot < flock.size(); ++slot)
      flock.set(kAnimation, slot, first_animation(flock.word(kFooting, slot)));
  }
  world.has_animation = true;
}

void update_poses(WorldState& world) {
  if (!world.has_poses) return;
  const SolidSet solids = world.solids.set();
  for (const Species& species : world.model.species) {
    Flock& flock = world.boids.write_in_place()[species.index];
    flock.tidy_records();
    const PoseRates<float> rates = pose_rates_of(species, world.model.dt, flock.dimensions());
    world.runner.for_ranges(flock.size(), 2048, [&](Range part) {
      for_each_awake_run(flock, part, [&](Range slots) {
        if (species.states.empty() && !species.lands())
          return update_orientations(flock, slots, rates);
        update_postures(flock, slots, world.model, species, solids, world.perches);
      });
    });
  }
}

}  // namespace volery
