#include "world/edit/migrate_boids.hpp"

#include <algorithm>
#include <utility>

#include "scene/by_name.hpp"
#include "world/behavior/states.hpp"
#include "world/behavior/timers.hpp"
#include "world/behavior/triggers.hpp"

namespace volery {

bool has_same_states(const Species& before, const Species& after) {
  const auto same = [](const Role& a, const Role& b) {
    return a.name == b.name && a.gait == b.gait && a.perches == b.perches;
  };
  return before.states.size() == after.states.size() &&
         std::equal(before.roles().begin(), before.roles().end(), after.roles().begin(), same);
}

void rebuild_perches(WorldState& world) {
  world.perches = Perches(world.model.perches);
  for (const Flock& flock : world.boids.layout())
    for (std::uint32_t slot = 0; flock.keeps(kSpot) && slot < flock.size(); ++slot)
      if (const std::uint32_t spot = flock.words(kSpot)[slot]; spot != 0)
        world.perches.set_taken(spot - 1, true);
}

std::vector<Id> migrate_spots(WorldState& world, const std::vector<Perch>& before, bool carries) {
  std::vector<Id> riders;
  const Perches old = std::exchange(world.perches, Perches(world.model.perches));
  for (std::size_t species = 0; species < world.model.species.size(); ++species) {
    if (!world.boids.layout()[species].keeps(kSpot)) continue;
    Flock& flock = world.boids.write()[species];
    for (std::uint32_t slot = 0; slot < flock.size(); ++slot) {
      const std::uint32_t claim = std::exchange(flock.words(kSpot)[slot], 0);
      if (claim == 0) continue;
      const std::uint32_t was = old.perch_of(claim - 1), place = claim - 1 - old.first_of(was);
      const Perch* perch = find_named(world.model.perches, before[was].name);
      if (!perch || place >= perch->spots.size()) {
        flock.words(kFooting)[slot] = kAirborne;
        continue;
      }
      const std::uint32_t spot =
          world.perches.first_of(static_cast<std::uint32_t>(perch - world.model.perches.data())) +
          place;
      flock.words(kSpot)[slot] = spot + 1;
      world.perches.set_taken(spot, true);
      if (!carries || flock.words(kFooting)[slot] != kPerched ||
          world.perches.place(spot) == old.place(claim - 1))
        continue;
      flock.set(kPosition, slot,
                world.model.bounds.confined(world.perches.place(spot) +
                                            (flock.get(kPosition, slot) - old.place(claim - 1))));
      riders.push_back(flock.ids()[slot]);
    }
  }
  return riders;
}

void migrate_states(WorldState& world, std::uint32_t species, const Species& before) {
  const Flock& layout = world.boids.layout()[species];
  if (!layout.keeps(kState) && !layout.keeps(kFooting)) return;
  Flock& flock = world.boids.write()[species];
  const Species& now = world.model.species[species];
  const auto renamed = [&](std::uint32_t state) {
    return state < before.states.size() ? find_state(now, before.states[state].name) : std::nullopt;
  };
  for (std::uint32_t slot = 0; slot < flock.size(); ++slot) {
    if (flock.keeps(kState)) {
      const std::optional<std::uint32_t> state = renamed(flock.words(kState)[slot]);
      flock.words(kState)[slot] = state.value_or(now.start);
      if (!state) {
        reset_age(flock, slot, world.clock.step);
        sync_tank_entry(world, {species, slot});
      }
    }
    if (flock.word(kNextState, slot) != 0) {
      const std::optional<std::uint32_t> next = renamed(flock.words(kNextState)[slot] - 1);
      flock.words(kNextState)[slot] = next ? *next + 1 : 0;
      if (!next) cancel_wait(flock, slot);
    }
    sync_footing(world, {species, slot});
  }
}

}  // namespace volery
