// Each edit checks all of its input and makes room before it changes anything.
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/limits.hpp"
#include "base/memory.hpp"
#include "base/text.hpp"
#include "world/behavior/triggers.hpp"
#include "world/edit/checked.hpp"
#include "world/engine.hpp"
#include "world/pose/orientation.hpp"

namespace volery {
namespace {

constexpr auto kNever = [](std::size_t /*index*/) { return false; };

bool has_own_mass(const Boid& boid, const Species& species) {
  return boid.mass != 0 &&
         std::any_of(species.roles().begin(), species.roles().end(),
                     [&](const Role& role) { return boid.mass != static_cast<float>(role.mass); });
}

/// The state that a boid has once it is of a species: its namesake, or else the first one.
std::uint32_t state_among(const Species& species, const Species& before, const Role& role) {
  return before.states.empty() ? species.start
                               : find_state(species, role.name).value_or(species.start);
}

}  // namespace

void Engine::check_motion(const Boid& boid, std::string_view noun, std::size_t number) const {
  check_vector(flattened(boid.velocity, model_.bounds), kFarthest, "velocity", noun, number);
  if (boid.mass != 0 && !(boid.mass >= float{kSmallestValue} && boid.mass <= kLargestValue))
    fail("{} {}: its mass is {} (expected {} to {}, or 0 for its species')", noun, number,
         boid.mass, kSmallestValue, kLargestValue);
}

void Engine::check_position(Vec3f position, const SolidSet& solids, std::string_view noun,
                            std::size_t number) const {
  position = flattened(position, model_.bounds);
  check_vector(position, kFarthest, "position", noun, number);
  if (const int k = model_.bounds.wall_passed(position); k >= 0)
    fail("{} {}: {} = {} is outside the walls, which stand at {} and {}", noun, number,
         kAxisNames[k], position[k], model_.bounds.low[k], model_.bounds.high[k]);
  if (const auto* solid = solids.container(Vec3d(model_.bounds.wrapped(position))))
    fail("{} {}: its position is inside {}", noun, number, model_.obstacles[solid->obstacle].name);
}

/// The boids with each species as an index. A message names a new boid by its place.
std::vector<Boid> Engine::checked(std::span<const Boid> boids, Given given,
                                  FunctionRef<bool(std::size_t)> keeps_position) const {
  const std::string_view noun = given == Given::kNew ? "new boid" : "boid";
  std::optional<Solids> rebuilt;
  const Solids& solids = edited_solids(rebuilt);
  std::vector<Boid> result(boids.begin(), boids.end());
  for (std::size_t i = 0; i < result.size(); ++i) {
    Boid& boid = result[i];
    const std::size_t number = given == Given::kNew ? i : boid.id;
    const std::optional<Location> now =
        given == Given::kLiving ? std::optional(find(boid.id)) : std::nullopt;
    try {
      boid.species = species_index(boid.species);
    } catch (const Error& error) {
      fail("{} {}: {}", noun, number, error.what());
    }
    const Species& species = model_.species[boid.species];
    const Role& role = species.role(
        now ? state_among(species, model_.species[now->species], role_at(*now)) : species.start);
    const SolidSet stopping = solids.set().stopping(role.index);
    if (!now || !keeps_position(i)) {
      const bool entering = now && flocks_[now->species].word(kEnteringTank, now->slot) != 0;
      check_position(boid.position,
                     entering ? stopping.without_state_tanks(species.index) : stopping, noun,
                     number);
    } else if (boid.species != now->species && !has_room(solids, role, *now)) {
      fail("{} {}: {}", noun, number, no_room_for(species, role));
    }
    check_motion(boid, noun, number);
  }
  return result;
}

void Engine::make_room(std::size_t more) {
  // A front and a back id, position and velocity, and an entry in the id table and in the index.
  const int words = 2 * (1 + 2 * model_.bounds.dimensions) + 2;
  check_memory_for(std::uint64_t{count()} + more, words * sizeof(float));
  ids_.reserve(more);
}

void Engine::make_room(std::span<const Boid> boids) {
  make_room(boids.size());
  if (!boids.empty()) unsort();  // the arrays may move
  std::vector<std::uint32_t> more(flocks_.size());
  for (const Boid& boid : boids) {
    ++more[boid.species];
    if (has_own_mass(boid, model_.species[boid.species])) flocks_[boid.species].keep(kOwnMass);
  }
  for (std::size_t species = 0; species < more.size(); ++species) {
    Flock& flock = flocks_[species];
    flock.reserve(flock.size() + more[species]);
  }
}

void Engine::write(const Boid& boid, Location location) {
  const Bounds& bounds = model_.bounds;
  Flock& flock = flocks_[location.species];
  const Vec3f position = bounds.wrapped(flattened(boid.position, bounds));
  const bool moved = position != flock.get(kPosition, location.slot);
  if (moved) flock.set(kLastPosition, location.slot, position);
  if (moved || boid.velocity != Vector{}) dislodge(location);
  flock.set(kPosition, location.slot, position);
  flock.set(kVelocity, location.slot, boid.velocity);
  flock.set(kOwnMass, location.slot,
            {has_own_mass(boid, model_.species[location.species]) ? boid.mass : 0, 0, 0});
  unsort();
}

void Engine::append(const Boid& boid, Id id) {
  Flock& flock = flocks_[boid.species];
  const std::uint32_t slot = flock.size();
  flock.grow(slot + 1);
  flock.ids()[slot] = id;
  write(boid, {boid.species, slot});
  if (flock.keeps(kState) || flock.keeps(kFooting))
    begin_life({boid.species, slot}, model_.species[boid.species].start);
  if (oriented_) reset_pose({boid.species, slot});
  ids_.add(id);
}

void Engine::start_from(std::span<const Boid> given) {
  std::vector<Boid> boids = checked(given, Given::kStart, kNever);
  make_room(boids);
  std::sort(boids.begin(), boids.end(), [](const Boid& a, const Boid& b) { return a.id < b.id; });
  for (const Boid& boid : boids) {
    if (boid.id < next_id()) fail("two boids have the id {}", boid.id);
    append(boid, boid.id);
  }
  check_room();
}

Id Engine::add(std::span<const Boid> given) {
  fetch_to_change();
  const std::vector<Boid> boids = checked(given, Given::kNew, kNever);
  make_room(boids);
  apply_edits();
  const auto first = static_cast<Id>(next_id());
  for (const Boid& boid : boids) append(boid, static_cast<Id>(next_id()));
  return first;
}

void Engine::remove(std::span<const Id> ids) {
  std::vector<Id> sorted(ids.begin(), ids.end());
  std::sort(sorted.begin(), sorted.end());
  if (const auto twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end())
    fail("the id {} is listed twice for removal", *twice);
  for (const Id id : sorted) check_alive(id);
  sync();
  erase_boids(sorted);
}

/// Takes living ids in ascending order.
void Engine::erase_boids(std::span<const Id> ids) {
  if (ids.empty()) return;
  fetch_to_change();
  std::vector<IdTable::Location> locations;
  locations.reserve(ids.size());
  for (const Id id : ids) locations.push_back(find(id));

  // From the back, so that no boid is moved into a gap before its own turn.
  std::sort(locations.begin(), locations.end(), [](auto a, auto b) { return a.slot > b.slot; });
  for (const Location boid : locations) {
    give_up_spot(boid);
    flocks_[boid.species].remove(boid.slot);
  }
  ids_.remove(ids);
  unsort();
}

void Engine::update(std::span<const Boid> given, FunctionRef<bool(std::size_t)> keeps_position) {
  fetch_to_change();
  std::vector<Boid> boids = checked(given, Given::kLiving, keeps_position);
  apply_edits();
  for (const Boid& boid : boids)
    if (has_own_mass(boid, model_.species[boid.species])) flocks_[boid.species].keep(kOwnMass);
  migrate(boids);
  for (std::size_t i = 0; i < boids.size(); ++i) {
    const Location at = find(boids[i].id);
    if (keeps_position(i)) boids[i].position = flocks_[at.species].get(kPosition, at.slot).at;
    write(boids[i], at);
  }
}

/// Moves boids to the flocks of their new species. Of two entries for one boid, the later holds.
void Engine::migrate(std::span<const Boid> boids) {
  // By slot from the back, as in `remove`, and then by old species.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t, std::greater<>> moves;
  for (const Boid& boid : boids) {
    const auto [species, slot] = find(boid.id);
    moves.erase({slot, species});
    if (boid.species != species) moves[{slot, species}] = boid.species;
  }
  if (moves.empty()) return;
  std::vector<std::uint32_t> arriving(flocks_.size());
  for (const auto& [from, to] : moves) {
    flocks_[to].reserve(flocks_[to].size() + ++arriving[to]);
    for (const Column column : {kForce, kOwnMass})
      if (flocks_[from.second].keeps(column)) flocks_[to].keep(column);
    for (const Trait trait : kAllTraits)
      if (flocks_[from.second].keeps(column_of(trait))) flocks_[to].keep(column_of(trait));
  }
  for (const auto& [from, to] : moves) {
    const Location old{from.second, from.first};
    const std::uint32_t state =
        state_among(model_.species[to], model_.species[old.species], role_at(old));
    give_up_spot(old);
    flocks_[to].append(flocks_[old.species], old.slot);
    flocks_[old.species].remove(old.slot);
    begin_life({to, flocks_[to].size() - 1}, state);
    leave_solids({to, flocks_[to].size() - 1});
  }
  ids_.regrouped();
  unsort();
}

void Engine::set_species(std::span<const Id> ids, std::uint32_t species) {
  fetch_to_change();
  const std::uint32_t index = species_index(species);
  std::optional<Solids> rebuilt;
  const Solids& solids = edited_solids(rebuilt);
  const Species& to = model_.species[index];
  std::vector<Boid> boids;
  boids.reserve(ids.size());
  for (const Id id : ids) {
    const Location boid = find(id);
    const Role& role = to.role(state_among(to, model_.species[boid.species], role_at(boid)));
    if (!has_room(solids, role, boid)) fail("boid {}: {}", id, no_room_for(to, role));
    boids.push_back({.id = id, .species = index});
  }
  apply_edits();
  migrate(boids);
}

}  // namespace volery
