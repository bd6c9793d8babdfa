// Puts boids into states and gaits, and keeps those true to a scene that changes.
#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "gait/walker.hpp"
#include "scene/by_name.hpp"
#include "world/behavior/timers.hpp"
#include "world/behavior/triggers.hpp"
#include "world/engine.hpp"

namespace volery {
namespace {

template <class Test>
bool any_trigger(const Species& species, const Test& test) {
  return std::any_of(species.triggers.begin(), species.triggers.end(), test);
}

/// Whether all that a boid's columns refer to is as it was.
bool same_lives(const Species& a, const Species& b) {
  const auto same = [](const Role& x, const Role& y) {
    return x.name == y.name && x.gait == y.gait && x.perches == y.perches;
  };
  return a.states.size() == b.states.size() &&
         std::equal(a.roles().begin(), a.roles().end(), b.roles().begin(), same);
}

}  // namespace

void keep_life_columns(Flock& flock, const Species& species) {
  const bool delays =
      any_trigger(species, [](const Trigger& trigger) { return trigger.delay > 0; });
  for (const Column column : {kState, kEntered}) flock.keep_if(!species.states.empty(), column);
  for (const Column column : {kNextState, kWait}) flock.keep_if(delays, column);
  // These three are kept from when a boid first needs them.
  if (!delays) flock.keep_if(false, kWaitRounding);
  if (species.states.empty())
    for (const Column column : {kAgeOffset, kEnteringTank}) flock.keep_if(false, column);
  flock.keep_if(any_trigger(species, [](const Trigger& trigger) { return trigger.on.has_value(); }),
                kRecentEvents);
  flock.keep_if(species.lands(), kFooting);
  flock.keep_if(species.ever(Gait::kPerch), kSpot);
}

const Role& Engine::role_at(Location boid) const {
  return model_.species[boid.species].role(flocks_[boid.species].word(kState, boid.slot));
}

void Engine::give_up_spot(Location boid) {
  Flock& flock = flocks_[boid.species];
  if (flock.word(kSpot, boid.slot) != 0)
    perches_.set_taken(std::exchange(flock.words(kSpot)[boid.slot], 0) - 1, false);
}

void Engine::dislodge(Location boid) {
  Flock& flock = flocks_[boid.species];
  if (flock.word(kFooting, boid.slot) == kPerched) flock.words(kFooting)[boid.slot] = kHoming;
}

/// Fits a boid's footing to its gait, and returns whether it takes off for that.
bool Engine::take_gait(Location boid) {
  Flock& flock = flocks_[boid.species];
  if (!flock.keeps(kFooting)) return false;
  const Role& role = role_at(boid);
  if (const std::uint32_t spot = flock.word(kSpot, boid.slot); spot != 0) {
    if (std::find(role.perches.begin(), role.perches.end(), perches_.perch_of(spot - 1)) !=
        role.perches.end())
      return false;
    give_up_spot(boid);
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

/// Returns whether it takes off.
bool Engine::enter_state(Location boid, std::uint32_t state) {
  Flock& flock = flocks_[boid.species];
  const Species& species = model_.species[boid.species];
  flock.words(kState)[boid.slot] = state;
  reset_age(flock, boid.slot, clock_.step);
  cancel_wait(flock, boid.slot);
  // A state that waits for an arrival would wait for ever if the boid were there already.
  if (flock.keeps(kArrival) && any_trigger(species, [&](const Trigger& trigger) {
        return trigger.on == EventKind::kArrived && (trigger.from >> state & 1) != 0;
      }))
    flock.words(kArrival)[boid.slot] = 0;
  leave_solids(boid);
  return take_gait(boid);
}

bool Engine::has_room(const Solids& solids, const Role& role, Location boid) const {
  const Vec3f position = flocks_[boid.species].get(kPosition, boid.slot);
  return free_point(solids.set().stopping(role.index), model_.bounds.confined(position))
      .has_value();
}

SolidSet Engine::solids_stopping(Location boid) const {
  const SolidSet all = solids_.set().stopping(role_at(boid).index);
  return flocks_[boid.species].word(kEnteringTank, boid.slot) != 0
             ? all.without_state_tanks(boid.species)
             : all;
}

/// A boid that is outside a tank of its new state travels there, and passes its walls on the way
/// in.
void Engine::note_tanks(Location boid) {
  Flock& flock = flocks_[boid.species];
  const Vec3d point(flock.get(kPosition, boid.slot));
  bool outside = false;
  solids_.set()
      .stopping(role_at(boid).index)
      .for_each_in({point, point}, [&](const SolidSet::Entry& entry, const Solid& solid) {
        outside = outside || (entry.is_state_tank_of(boid.species) && solid.contains(point));
      });
  if (outside) {
    flock.keep(kEnteringTank);
    dislodge(boid);
    unsort();
  }
  if (flock.keeps(kEnteringTank)) flock.words(kEnteringTank)[boid.slot] = outside ? 1 : 0;
}

/// A solid may stop a boid now that didn't before.
void Engine::leave_solids(Location boid) {
  if (model_.obstacles.empty()) return;
  Flock& flock = flocks_[boid.species];
  const Vec3f position = flock.get(kPosition, boid.slot);
  note_tanks(boid);
  const Vec3f free = free_point(solids_stopping(boid), position).value_or(position);
  if (free == position) return;
  for (const Column column : {kPosition, kLastPosition}) flock.set(column, boid.slot, free);
  dislodge(boid);
  unsort();
}

/// For a boid that is new to its species.
void Engine::begin_life(Location boid, std::uint32_t state) {
  Flock& flock = flocks_[boid.species];
  for (const Column column : {kRecentEvents, kFooting, kSpot, kEnteringTank})
    if (flock.keeps(column)) flock.words(column)[boid.slot] = 0;
  if (flock.keeps(kState)) flock.words(kState)[boid.slot] = state;
  reset_age(flock, boid.slot, clock_.step);
  cancel_wait(flock, boid.slot);
  if (const Role& role = role_at(boid); role.gait == Gait::kWalk) {
    const bool stands =
        flock.dimensions() == 2 || Walker(solids_.set().stopping(role.index), role, model_.dt)
                                       .stands_at(Vec3d(flock.get(kPosition, boid.slot)));
    flock.words(kFooting)[boid.slot] = stands ? kGrounded : kGliding;
  }
}

void Engine::claim_saved_spots() {
  perches_ = Perches(model_.perches);
  for (const Flock& flock : flocks_)
    for (std::uint32_t slot = 0; flock.keeps(kSpot) && slot < flock.size(); ++slot)
      if (const std::uint32_t spot = flock.words(kSpot)[slot]; spot != 0)
        perches_.set_taken(spot - 1, true);
}

/// A claim stays with its place in its perch, which may carry the boid that sits there along.
void Engine::follow_perches(const Model& before, bool carries) {
  const Perches old = std::exchange(perches_, Perches(model_.perches));
  for (Flock& flock : flocks_) {
    for (std::uint32_t slot = 0; flock.keeps(kSpot) && slot < flock.size(); ++slot) {
      const std::uint32_t claim = std::exchange(flock.words(kSpot)[slot], 0);
      if (claim == 0) continue;
      const std::uint32_t was = old.perch_of(claim - 1), place = claim - 1 - old.first_of(was);
      const Perch* perch = find_named(model_.perches, before.perches[was].name);
      if (!perch || place >= perch->spots.size()) {
        flock.words(kFooting)[slot] = kAirborne;
        continue;
      }
      const std::uint32_t spot =
          perches_.first_of(static_cast<std::uint32_t>(perch - model_.perches.data())) + place;
      flock.words(kSpot)[slot] = spot + 1;
      perches_.set_taken(spot, true);
      if (!carries || flock.words(kFooting)[slot] != kPerched ||
          perches_.place(spot) == old.place(claim - 1))
        continue;
      flock.set(kPosition, slot,
                model_.bounds.confined(perches_.place(spot) +
                                       (flock.get(kPosition, slot) - old.place(claim - 1))));
      riders_.push_back(flock.ids()[slot]);
    }
  }
}

/// A boid keeps its state by name. One whose state is gone takes `start`.
void Engine::follow_states(std::uint32_t species, const Species& before) {
  Flock& flock = flocks_[species];
  const Species& now = model_.species[species];
  const auto renamed = [&](std::uint32_t state) {
    return state < before.states.size() ? find_state(now, before.states[state].name) : std::nullopt;
  };
  for (std::uint32_t slot = 0; slot < flock.size(); ++slot) {
    if (flock.keeps(kState)) {
      const std::optional<std::uint32_t> state = renamed(flock.words(kState)[slot]);
      flock.words(kState)[slot] = state.value_or(now.start);
      if (!state) {
        reset_age(flock, slot, clock_.step);
        note_tanks({species, slot});
      }
    }
    if (flock.word(kNextState, slot) != 0) {
      const std::optional<std::uint32_t> next = renamed(flock.words(kNextState)[slot] - 1);
      flock.words(kNextState)[slot] = next ? *next + 1 : 0;
      if (!next) cancel_wait(flock, slot);
    }
    take_gait({species, slot});
  }
}

void Engine::follow_lives(const Model& before) {
  const bool perches_differ = before.perches != model_.perches;
  if (perches_differ) follow_perches(before, true);
  bool displaced = !riders_.empty();
  bool any_differ = before.species.size() != model_.species.size();
  for (const Species& species : model_.species) {
    const Species* old = find_named(before.species, species.name);
    const bool same = old && same_lives(*old, species);
    any_differ = any_differ || !same;
    if (!old) continue;
    if (before.dt != model_.dt)
      rescale_timers(flocks_[species.index], static_cast<std::uint32_t>(clock_.step),
                     before.dt / model_.dt);
    if (!same || perches_differ) follow_states(species.index, *old);
    // A boid that has lost its state may be stopped by other solids now.
    displaced = displaced || (!same && !model_.obstacles.empty());
  }
  if (displaced) displace(Displaced::kAny);
  if (any_differ && perches_.spots() > 0)
    claim_saved_spots();  // a species may have dropped its claims
}

std::string Engine::state(Id id) const {
  const Location boid = find(id);
  return model_.species[boid.species].states.empty() ? "" : role_at(boid).name;
}

void Engine::set_state(std::span<const Id> ids, std::string_view name) {
  std::vector<std::pair<Location, std::uint32_t>> changes;
  changes.reserve(ids.size());
  std::optional<Solids> rebuilt;
  const Solids& solids = edited_solids(rebuilt);
  for (const Id id : ids) {
    const Location boid = find(id);
    const Species& species = model_.species[boid.species];
    const std::optional<std::uint32_t> state = find_state(species, name);
    if (!state) fail("boid {}: {}", id, no_such_state(species, name));
    if (const Role& role = species.states[*state]; !has_room(solids, role, boid))
      fail("boid {}: {}", id, no_room_for(species, role));
    changes.emplace_back(boid, *state);
  }
  sync();
  for (const auto& [boid, state] : changes) enter_state(boid, state);
  sorted_ = false;
}

std::vector<std::string> Engine::endings(Id id) const {
  const Location boid = find(id);
  const Flock& flock = flocks_[boid.species];
  const Species& species = model_.species[boid.species];
  std::vector<std::string> lines;
  if (const std::uint32_t next = flock.word(kNextState, boid.slot); next != 0)
    lines.push_back(fmt::format("under way: to {} in {:.3g} s", species.states[next - 1].name,
                                flock.words(kWait)[boid.slot] * model_.dt));
  for (const Trigger& trigger : species.triggers)
    if ((trigger.from >> flock.word(kState, boid.slot) & 1) != 0)
      lines.push_back(describe(trigger, species));
  return lines;
}

}  // namespace volery
