#include "world/behavior/states.hpp"

#include <algorithm>
#include <utility>

#include "ground/ground.hpp"
#include "world/behavior/timers.hpp"

namespace volery {
namespace {

bool stands_at(const SolidSet& solids, const Role& role, Vec3d center) {
  const Stature body = Stature::of(role, solids, center);
  const std::optional<Foothold> foothold = Ground(solids, body).foothold_under(center);
  return foothold && center[1] - foothold->at[1] <= 1.5 * body.radius;
}

}  // namespace

void release_spot(WorldState& world, BoidLocation boid) {
  Flock& flock = world.boids.write_in_place()[boid.species];
  if (flock.word(kSpot, boid.slot) != 0)
    world.perches.set_taken(std::exchange(flock.words(kSpot)[boid.slot], 0) - 1, false);
}

void dislodge(Flock& flock, std::uint32_t slot) {
  if (flock.word(kFooting, slot) == kPerched) flock.words(kFooting)[slot] = kHoming;
}

bool sync_footing(WorldState& world, BoidLocation boid) {
  Flock& flock = world.boids.write_in_place()[boid.species];
  if (!flock.keeps(kFooting)) return false;
  const Role& role = world.role_at(boid);
  if (const std::uint32_t spot = flock.word(kSpot, boid.slot); spot != 0) {
    if (std::find(role.perches.begin(), role.perches.end(), world.perches.perch_of(spot - 1)) !=
        role.perches.end())
      return false;
    release_spot(world, boid);
  }
  std::uint32_t& footing = flock.words(kFooting)[boid.slot];
  const bool was_down = footing >= kGrounded;
  const bool walks = role.gait == Gait::kWalk;
  if (walks && footing == kGrounded) return false;
  footing = (was_down || footing == kRising) && flock.dimensions() == 3 ? kRising
            : walks                                                     ? kGliding
                                                                        : kAirborne;
  return was_down;
}

bool enter_state(WorldState& world, BoidLocation boid, std::uint32_t state) {
  Flock& flock = world.boids.write_in_place()[boid.species];
  const Species& species = world.model.species[boid.species];
  flock.words(kState)[boid.slot] = state;
  // It would otherwise coast on with the steering of its old state.
  if (flock.keeps(kLodLevel)) flock.words(kLodLevel)[boid.slot] = kFullRate;
  reset_age(flock, boid.slot, world.clock.step);
  cancel_wait(flock, boid.slot);
  // A state that waits for an arrival would wait for ever if the boid were there already.
  if (flock.keeps(kArrival) && species.has_trigger([&](const Trigger& trigger) {
        return trigger.on == EventKind::kArrived && (trigger.from >> state & 1) != 0;
      }))
    flock.words(kArrival)[boid.slot] = 0;
  leave_solids(world, boid);
  return sync_footing(world, boid);
}

bool has_room(const WorldState& world, const Solids& solids, const Role& role, BoidLocation boid) {
  const Vec3f position = world.boids.read()[boid.species].get(kPosition, boid.slot);
  return free_point(solids.set().stopping(role.index), world.model.bounds.confined(position))
      .has_value();
}

void sync_tank_entry(WorldState& world, BoidLocation boid) {
  Flock& flock = world.boids.write_in_place()[boid.species];
  const Vec3d point(flock.get(kPosition, boid.slot));
  bool outside = false;
  world.solids.set()
      .stopping(world.role_at(boid).index)
      .for_each_in({point, point}, [&](const SolidSet::Entry& entry, const Solid& solid) {
        outside = outside || (entry.is_state_tank_of(boid.species) && solid.contains(point));
      });
  if (outside) {
    flock.keep(kEnteringTank);
    dislodge(flock, boid.slot);
  }
  if (flock.keeps(kEnteringTank)) flock.words(kEnteringTank)[boid.slot] = outside ? 1 : 0;
}

void leave_solids(WorldState& world, BoidLocation boid) {
  if (world.model.obstacles.empty()) return;
  Flock& flock = world.boids.write_in_place()[boid.species];
  const Vec3f position = flock.get(kPosition, boid.slot);
  sync_tank_entry(world, boid);
  const Vec3f free = free_point(world.solids_stopping(boid), position).value_or(position);
  if (free == position) return;
  for (const Column column : {kPosition, kLastPosition})
    world.boids.write()[boid.species].set(column, boid.slot, free);
  dislodge(flock, boid.slot);
}

void reset_behavior(WorldState& world, BoidLocation boid, std::uint32_t state) {
  Flock& flock = world.boids.write_in_place()[boid.species];
  for (const Column column : {kRecentEvents, kFooting, kSpot, kEnteringTank, kLodLevel})
    if (flock.keeps(column)) flock.words(column)[boid.slot] = 0;
  if (flock.keeps(kState)) flock.words(kState)[boid.slot] = state;
  reset_age(flock, boid.slot, world.clock.step);
  cancel_wait(flock, boid.slot);
  if (const Role& role = world.role_at(boid); role.gait == Gait::kWalk) {
    const bool stands =
        flock.dimensions() == 2 || stands_at(world.solids.set().stopping(role.index), role,
                                             Vec3d(flock.get(kPosition, boid.slot)));
    flock.words(kFooting)[boid.slot] = stands ? kGrounded : kGliding;
  }
}

}  // namespace volery
