// Puts a running world under a new model. All that can fail is worked out before anything changes.
#include <algorithm>
#include <cassert>
#include <functional>

#include "base/text.hpp"
#include "scene/by_name.hpp"
#include "world/behavior/spawn.hpp"
#include "world/engine.hpp"

namespace volery {
namespace {

std::optional<std::uint32_t> find_species(const Model& model, std::string_view name) {
  const Species* found = find_named(model.species, name);
  return found ? std::optional(found->index) : std::nullopt;
}

void list_newest(const Flock& flock, std::uint32_t count, std::vector<Id>& ids) {
  if (count == 0) return;
  std::vector<Id> all(flock.ids(), flock.ids() + flock.size());
  std::nth_element(all.begin(), all.begin() + count - 1, all.end(), std::greater<>());
  ids.insert(ids.end(), all.begin(), all.begin() + count);
}

}  // namespace

/// The boids that go and come with a new model.
struct Engine::Census {
  std::vector<Id> leaving;
  std::vector<Boid> arriving;
  bool needs_host = false;  ///< Whether the flocks can't stay on a GPU meanwhile.

  Census(Engine& engine, const Model& model, const Solids& solids, std::string_view recount) {
    std::vector<std::uint32_t> wanted;
    wanted.reserve(model.species.size());
    for (const Species& species : model.species) wanted.push_back(species.count);
    for (std::size_t before = 0; before < engine.flocks_.size(); ++before) {
      const Flock& flock = engine.flocks_[before];
      const Species& old = engine.model_.species[before];
      std::uint32_t staying = 0;
      if (const auto after = find_species(model, old.name)) {
        if (wanted[*after] == old.count && old.name != recount) wanted[*after] = flock.size();
        staying = std::min(flock.size(), wanted[*after]);
        wanted[*after] -= staying;
      }
      list_newest(flock, flock.size() - staying, leaving);
    }

    std::sort(leaving.begin(), leaving.end());

    std::size_t more = 0;
    for (const std::uint32_t count : wanted) more += count;
    engine.make_room(more);
    arriving.reserve(more);
    for (std::size_t species = 0; species < wanted.size(); ++species) {
      if (wanted[species] == 0) continue;
      const Spawner spawner(model, solids, species);
      for (std::uint32_t i = 0; i < wanted[species]; ++i)
        arriving.push_back(spawner.boid(static_cast<Id>(engine.next_id() + arriving.size())));
    }

    const std::vector<Species>& old = engine.model_.species;
    // Only the CPU runs a model with these, and they change a flock's columns.
    const auto has_life = [](const Species& species) {
      return !species.states.empty() || species.lands();
    };
    needs_host = !leaving.empty() || !arriving.empty() ||
                 !std::equal(old.begin(), old.end(), model.species.begin(), model.species.end(),
                             [](const Species& a, const Species& b) { return a.name == b.name; }) ||
                 std::any_of(model.species.begin(), model.species.end(), has_life);
  }
};

void Engine::spawn() {
  std::size_t total = 0;
  for (const Species& species : model_.species) total += species.count;
  make_room(total);
  for (std::size_t species = 0; species < flocks_.size(); ++species) {
    flocks_[species].reserve(model_.species[species].count);
    const Spawner spawner(model_, solids_, species);
    for (std::uint32_t i = 0; i < model_.species[species].count; ++i) {
      const Boid boid = spawner.boid(static_cast<Id>(next_id()));
      append(boid, boid.id);
    }
  }
  check_room();
}

void Engine::change(Model model, std::string_view recount) {
  if (model.bounds.dimensions != model_.bounds.dimensions)
    fail("a running {0}D world takes {0} numbers for world.size and for every place and direction",
         model_.bounds.dimensions);
  check_device_takes(model);
  Solids solids(model, solids_, clock_.step);
  const Displaced displaced = model.bounds != model_.bounds ? Displaced::kAny
                              : solids.has_changes()        ? Displaced::kByChangedSolids
                                                            : Displaced::kNone;
  const Census census(*this, model, solids, recount);
  // A GPU's fault throws, so the boids are fetched before anything changes.
  if (census.needs_host) fetch_to_change();
  if (census.needs_host || std::max(displaced, displaced_) != Displaced::kNone) {
    fetch();
    find_refuges();
    refuges_ = refuges_among(model, solids);
  }

  solids_ = std::move(solids);
  solids_stale_ = false;
  displaced_ = std::max(displaced_, displaced);
  handles_.follow(model);
  goals_.edit(model_, model, time());
  regroup(std::move(model), census);
}

void Engine::change_species(Model model, std::string_view recount) {
  assert(model.bounds == model_.bounds && model.seed == model_.seed &&
         model.species.size() == flocks_.size());
  check_device_takes(model);
  std::optional<Solids> rebuilt;
  const Census census(*this, model, edited_solids(rebuilt), recount);
  if (census.needs_host) fetch_to_change();
  if (rebuilt) solids_ = std::move(*rebuilt);
  solids_stale_ = false;
  goals_.note_change({});  // of no solid, but a body may have another size
  model.goals = std::move(model_.goals);
  model.obstacles = std::move(model_.obstacles);
  regroup(std::move(model), census);
}

void Engine::regroup(Model model, const Census& census) {
  erase_boids(census.leaving);
  std::vector<std::optional<std::uint32_t>> new_indices;
  new_indices.reserve(flocks_.size());
  for (const Species& old : model_.species) new_indices.push_back(find_species(model, old.name));
  events_.renumber_species(new_indices);
  std::vector<Flock> flocks;
  flocks.reserve(model.species.size());
  for (const Species& species : model.species) {
    const auto before = find_species(model_, species.name);
    flocks.push_back(before ? std::move(flocks_[*before]) : Flock(model.bounds.dimensions));
  }
  flocks_ = std::move(flocks);
  ids_.shuffled();
  follow_lives(adopt(std::move(model)));
  make_room(census.arriving);
  for (const Boid& boid : census.arriving) append(boid, boid.id);
}

}  // namespace volery
