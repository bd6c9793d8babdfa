// Each edit checks all of its input and makes room before it changes anything.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/limits.hpp"
#include "base/memory.hpp"
#include "base/text.hpp"
#include "world/engine.hpp"
#include "world/orientation.hpp"

namespace volery {
namespace {

constexpr std::string_view kAxisNames = "xyz";

Vec3f flattened(Vec3f v, const Bounds& bounds) {
  if (bounds.dimensions == 2) v[2] = 0;
  return v;
}

void check_vector(Vec3f v, float largest, std::string_view what, std::string_view noun,
                  std::size_t number) {
  for (int k = 0; k < 3; ++k)
    if (!(std::abs(v[k]) <= largest))
      fail("{} {}: its {} has {} = {} (expected a number within ±{})", noun, number, what,
           kAxisNames[k], v[k], largest);
}

bool has_own_mass(const Boid& boid, const Species& species) {
  return boid.mass != 0 && boid.mass != static_cast<float>(species.mass);
}

}  // namespace

void Engine::check(const Boid& boid, std::size_t species, std::string_view noun,
                   std::size_t number) const {
  const Model& model = stage_.model;
  if (species >= model.species.size())
    fail("{} {}: there is no species {}, as the scene has {}", noun, number, species,
         model.species.size());
  const Vec3f position = flattened(boid.position, model.bounds);
  check_vector(position, kFarthest, "position", noun, number);
  check_vector(flattened(boid.velocity, model.bounds), kFarthest, "velocity", noun, number);
  if (boid.mass != 0 && !(boid.mass >= float{kSmallestValue} && boid.mass <= kLargestValue))
    fail("{} {}: its mass is {} (expected {} to {}, or 0 for its species')", noun, number,
         boid.mass, kSmallestValue, kLargestValue);
  if (const int k = model.bounds.wall_passed(position); k >= 0)
    fail("{} {}: {} = {} is outside the walls, which stand at {} and {}", noun, number,
         kAxisNames[k], position[k], model.bounds.low[k], model.bounds.high[k]);
  if (const auto solid = stage_.solids.holding(model.bounds.wrapped(position)))
    fail("{} {}: its position is inside {}", noun, number, model.obstacles[*solid].name);
}

void Engine::make_room(std::size_t more) {
  // A live and a spare id, position and velocity, and an entry in the roster and in the index.
  const int words = 2 * (1 + 2 * stage_.model.bounds.dimensions) + 2;
  check_memory_for(std::uint64_t{count()} + more, words * sizeof(float));
  roster_.reserve(more);
}

void Engine::make_room(std::span<const Boid> boids) {
  make_room(boids.size());
  std::vector<std::uint32_t> more(stage_.populations.size());
  for (const Boid& boid : boids) {
    ++more[boid.species];
    if (has_own_mass(boid, stage_.model.species[boid.species]))
      stage_.populations[boid.species].flock.keep(kMass);
  }
  for (std::size_t species = 0; species < more.size(); ++species) {
    Flock& flock = stage_.populations[species].flock;
    flock.reserve(flock.size() + more[species]);
  }
}

void Engine::write(const Boid& boid, Roster::Place place) {
  const Bounds& bounds = stage_.model.bounds;
  Flock& flock = stage_.populations[place.species].flock;
  const Vec3f position = bounds.wrapped(flattened(boid.position, bounds));
  if (position != flock.get(kPosition, place.slot)) flock.set(kLastPosition, place.slot, position);
  flock.set(kPosition, place.slot, position);
  flock.set(kVelocity, place.slot, boid.velocity);
  if (flock.keeps(kMass))
    flock[kMass][place.slot] =
        has_own_mass(boid, stage_.model.species[place.species]) ? boid.mass : 0;
  prepared_ = false;
}

void Engine::append(const Boid& boid, Id id) {
  Flock& flock = stage_.populations[boid.species].flock;
  const std::uint32_t slot = flock.size();
  flock.resize(slot + 1);
  flock.ids()[slot] = id;
  write(boid, {boid.species, slot});
  if (oriented_) reset_orientation(flock, slot, stage_.model.bounds.dimensions);
  roster_.add(id);
}

void Engine::start_from(std::span<const Boid> boids) {
  for (const Boid& boid : boids) check(boid, boid.species, "boid", boid.id);
  make_room(boids);
  std::vector<std::uint32_t> order(boids.size());
  std::iota(order.begin(), order.end(), 0U);
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return boids[a].id < boids[b].id; });
  for (const std::uint32_t i : order) {
    if (boids[i].id < roster_.next_id()) fail("two boids have the id {}", boids[i].id);
    append(boids[i], boids[i].id);
  }
}

Id Engine::add(std::span<const Boid> boids) {
  for (std::size_t i = 0; i < boids.size(); ++i) check(boids[i], boids[i].species, "new boid", i);
  make_room(boids);
  const auto first = static_cast<Id>(roster_.next_id());
  for (const Boid& boid : boids) append(boid, static_cast<Id>(roster_.next_id()));
  return first;
}

void Engine::remove(std::span<const Id> ids) {
  if (ids.empty()) return;
  std::vector<Id> sorted(ids.begin(), ids.end());
  std::sort(sorted.begin(), sorted.end());
  if (const auto twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end())
    fail("the id {} is listed twice for removal", *twice);
  std::vector<Roster::Place> places;
  places.reserve(sorted.size());
  for (const Id id : sorted) places.push_back(find(id));

  // From the back, so that no boid is moved into a gap before its own turn.
  std::sort(places.begin(), places.end(), [](auto a, auto b) { return a.slot > b.slot; });
  for (const auto [species, slot] : places) stage_.populations[species].flock.remove(slot);
  roster_.remove(sorted);
  prepared_ = false;
}

void Engine::update(std::span<const Boid> boids) {
  for (const Boid& boid : boids) {
    const std::uint32_t species = find(boid.id).species;
    check(boid, species, "boid", boid.id);
    if (has_own_mass(boid, stage_.model.species[species]))
      stage_.populations[species].flock.keep(kMass);
  }
  for (const Boid& boid : boids) write(boid, find(boid.id));
}

void Engine::set_forces(std::span<const Id> ids, std::span<const Vector> forces) {
  const Bounds& bounds = stage_.model.bounds;
  if (ids.size() != forces.size())
    fail("there are {} ids but {} forces", ids.size(), forces.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    check_vector(flattened(forces[i], bounds), kFarthest, "force", "boid", ids[i]);
    stage_.populations[find(ids[i]).species].flock.keep(kForce, bounds.dimensions);
  }
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const auto [species, slot] = find(ids[i]);
    stage_.populations[species].flock.set(kForce, slot, forces[i]);
  }
}

}  // namespace volery
