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
