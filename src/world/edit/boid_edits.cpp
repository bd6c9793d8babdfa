#include "world/edit/boid_edits.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/errors.hpp"
#include "base/limits.hpp"
#include "world/behavior/states.hpp"
#include "world/behavior/triggers.hpp"
#include "world/checked.hpp"
#include "world/edit/boid_storage.hpp"
#include "world/query/queries.hpp"

namespace volery {
namespace {

/// Whether boids are a world's first ones, new ones, or new values for living ones.
enum class Given : std::uint8_t { kStart, kNew, kLiving };

constexpr auto kNever = [](std::size_t /*index*/) { return false; };

/// The state that a boid has once it is of a species: its namesake, or else the first one.
std::uint32_t state_among(const Species& species, const Species& before, const Role& role) {
  return before.states.empty() ? species.start
                               : find_state(species, role.name).value_or(species.start);
}

void check_room(const WorldState& world, const Solids& solids, const Species& species,
                std::uint32_t state, Id id) {
  if (!has_room(world, solids, species.role(state), world.boids.find(id)))
    fail_with({.code = ErrorCode::kNoRoom}, "boid {}: {}", id,
              no_room_for(species, species.role(state)));
}

void check_motion(const WorldState& world, const Boid& boid, std::string_view noun,
                  std::size_t number) {
  check_vector(flattened(boid.velocity, world.model.bounds), kFarthest, "velocity", noun, number);
  if (boid.mass != 0 && !(boid.mass >= float{kSmallestValue} && boid.mass <= kLargestValue))
    fail("{} {}: its mass is {} (expected {} to {}, or 0 for its species')", noun, number,
         boid.mass, kSmallestValue, kLargestValue);
}

void check_position(const WorldState& world, Vec3f position, const SolidSet& solids,
                    std::string_view noun, std::size_t number) {
  position = flattened(position, world.model.bounds);
  check_vector(position, kFarthest, "position", noun, number);
  if (const int k = world.model.bounds.wall_passed(position); k >= 0)
    fail("{} {}: {} = {} is outside the walls, which stand at {} and {}", noun, number,
         kAxisNames[k], position[k], world.model.bounds.low[k], world.model.bounds.high[k]);
  if (const auto* solid = solids.container(Vec3d(world.model.bounds.wrapped(position))))
    fail("{} {}: its position is inside {}", noun, number,
         world.model.obstacles[solid->obstacle].name);
}

/// The boids with each species as an index. A message names a new boid by its place.
std::vector<Boid> checked_boids(Engine& engine, std::span<const Boid> boids, Given given,
                                FunctionRef<bool(std::size_t)> keeps_position) {
  const std::string_view noun = given == Given::kNew ? "new boid" : "boid";
  const WorldState& world = engine.unsettled();
  const Solids& solids = engine.solids();
  std::vector<Boid> result(boids.begin(), boids.end());
  for (std::size_t i = 0; i < result.size(); ++i) {
    Boid& boid = result[i];
    const std::size_t number = given == Given::kNew ? i : boid.id;
    const std::optional<BoidLocation> now =
        given == Given::kLiving ? std::optional(world.boids.find(boid.id)) : std::nullopt;
    try {
      boid.species = species_index(world, boid.species);
    } catch (const Error& error) {
      rethrow(error, fmt::format("{} {}: ", noun, number));
    }
    const Species& species = world.model.species[boid.species];
    const Role& role = species.role(
        now ? state_among(species, world.model.species[now->species], world.role_at(*now))
            : species.start);
    const SolidSet stopping = solids.set().stopping(role.index);
    if (!now || !keeps_position(i)) {
      const bool entering =
          now && world.boids.layout()[now->species].word(kEnteringTank, now->slot) != 0;
      check_position(world, boid.position,
                     entering ? stopping.without_state_tanks(species.index) : stopping, noun,
                     number);
    } else if (boid.species != now->species && !has_room(world, solids, role, *now)) {
      fail_with({.code = ErrorCode::kNoRoom}, "{} {}: {}", noun, number,
                no_room_for(species, role));
    }
    check_motion(world, boid, noun, number);
  }
  return result;
}

/// Moves boids to the flocks of their new species. Of two entries for one boid, the later holds.
void change_species(WorldState& world, std::span<const Boid> boids) {
  // By slot from the back, so that no boid is moved into a gap before its own turn, and then by old
  // species.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t, std::greater<>> moves;
  for (const Boid& boid : boids) {
    const auto [species, slot] = world.boids.find(boid.id);
    moves.erase({slot, species});
    if (boid.species != species) moves[{slot, species}] = boid.species;
  }
  if (moves.empty()) return;
  const std::span<Flock> flocks = world.boids.write();
  std::vector<std::uint32_t> arriving(flocks.size());
  for (const auto& [from, to] : moves) {
    flocks[to].reserve(flocks[to].size() + ++arriving[to]);
    for (const Column column : {kForce, kOwnMass})
      if (flocks[from.second].keeps(column)) flocks[to].keep(column);
    for (const Trait trait : kAllTraits)
      if (flocks[from.second].keeps(column_of(trait))) flocks[to].keep(column_of(trait));
  }
  for (const auto& [from, to] : moves) {
    const BoidLocation old{from.second, from.first};
    const std::uint32_t state =
        state_among(world.model.species[to], world.model.species[old.species], world.role_at(old));
    release_spot(world, old);
    const BoidLocation moved = world.boids.transfer(old, to);
    reset_behavior(world, moved, state);
    leave_solids(world, moved);
  }
}

}  // namespace

void add_first_boids(Engine& engine, std::span<const Boid> given) {
  WorldState& world = engine.unsettled();
  std::vector<Boid> boids = checked_boids(engine, given, Given::kStart, kNever);
  reserve_boids(world, boids);
  std::sort(boids.begin(), boids.end(), [](const Boid& a, const Boid& b) { return a.id < b.id; });
  for (const Boid& boid : boids) {
    if (boid.id < world.boids.ids().next_id()) fail("two boids have the id {}", boid.id);
    append_boid(world, boid, boid.id);
  }
}

Id add_boids(Engine& engine, std::span<const Boid> given) {
  const std::vector<Boid> boids = checked_boids(engine, given, Given::kNew, kNever);
  reserve_boids(engine.unsettled(), boids);
  WorldState& world = engine.committed();
  const Id first = next_id(world);
  for (const Boid& boid : boids) append_boid(world, boid, next_id(world));
  return first;
}

void remove_boids(Engine& engine, std::span<const Id> ids) {
  std::vector<Id> sorted(ids.begin(), ids.end());
  std::sort(sorted.begin(), sorted.end());
  if (const auto twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end())
    fail("the id {} is listed twice for removal", *twice);
  for (const Id id : sorted) engine.unsettled().boids.check_alive(id);
  erase_boids(engine.committed(), sorted);
}

void update_boids(Engine& engine, std::span<const Boid> given,
                  FunctionRef<bool(std::size_t)> keeps_position) {
  std::vector<Boid> boids = checked_boids(engine, given, Given::kLiving, keeps_position);
  WorldState& world = engine.committed();
  for (const Boid& boid : boids) keep_mass_of(world, boid);
  change_species(world, boids);
  for (std::size_t i = 0; i < boids.size(); ++i) {
    const BoidLocation at = world.boids.find(boids[i].id);
    if (keeps_position(i))
      boids[i].position = world.boids.read()[at.species].get(kPosition, at.slot).at;
    write_boid(world, boids[i], at);
  }
}

void update_fields(Engine& engine, std::size_t count,
                   FunctionRef<BoidUpdate(std::size_t)> update_at) {
  // The edits stay pending, since the updates may yet be refused.
  const WorldState& world = engine.unsettled();
  std::vector<Boid> boids(count);
  std::vector<bool> keeps_position(count);
  // One pass over the whole flock is faster than a search for each boid.
  const bool is_bulk = count == world.boids.count();
  if (is_bulk) read_boids(world, 0, boids);
  for (std::size_t i = 0; i < count; ++i) {
    const BoidUpdate given = update_at(i);
    const Boid old = is_bulk && boids[i].id == given.id ? boids[i] : read_boid(world, given.id);
    boids[i] = {given.id, given.species.value_or(old.species),
                given.position.value_or(old.position), given.velocity.value_or(old.velocity),
                given.mass.value_or(old.mass)};
    keeps_position[i] = !given.position;
  }
  update_boids(engine, boids, [&](std::size_t i) -> bool { return keeps_position[i]; });
}

void set_species(Engine& engine, std::span<const Id> ids, std::uint32_t species) {
  const WorldState& world = engine.unsettled();
  const Species& to = world.model.species[species_index(world, species)];
  const Solids& solids = engine.solids();
  std::vector<Boid> boids;
  boids.reserve(ids.size());
  for (const Id id : ids) {
    const BoidLocation boid = world.boids.find(id);
    check_room(world, solids, to,
               state_among(to, world.model.species[boid.species], world.role_at(boid)), id);
    boids.push_back({.id = id, .species = to.index});
  }
  change_species(engine.committed(), boids);
}

void set_state(Engine& engine, std::span<const Id> ids, std::string_view name) {
  const WorldState& world = engine.unsettled();
  std::vector<std::pair<BoidLocation, std::uint32_t>> changes;
  changes.reserve(ids.size());
  const Solids& solids = engine.solids();
  for (const Id id : ids) {
    const BoidLocation boid = world.boids.find(id);
    const Species& species = world.model.species[boid.species];
    const std::optional<std::uint32_t> state = find_state(species, name);
    if (!state)
      fail_with({.code = ErrorCode::kNotFound}, "boid {}: {}", id, no_such_state(species, name));
    check_room(world, solids, species, *state, id);
    changes.emplace_back(boid, *state);
  }
  WorldState& settled = engine.committed();
  for (const auto& [boid, state] : changes) enter_state(settled, boid, state);
}

}  // namespace volery
