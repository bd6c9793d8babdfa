#include "world/edit/population.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "world/behavior/spawn.hpp"
#include "world/edit/boid_storage.hpp"

namespace volery {
namespace {

void list_newest(const Flock& flock, std::uint32_t count, std::vector<Id>& ids) {
  if (count == 0) return;
  std::vector<Id> all(flock.ids(), flock.ids() + flock.size());
  std::nth_element(all.begin(), all.begin() + count - 1, all.end(), std::greater<>());
  ids.insert(ids.end(), all.begin(), all.begin() + count);
}

}  // namespace

std::uint32_t wanted_size(const Flock& flock, const Species& before, const Species& after,
                          bool was_set) {
  return was_set || after.count != before.count ? after.count : flock.size();
}

PopulationChange plan_population(WorldState& world, std::span<const std::uint32_t> kept,
                                 const Model& model, const Solids& solids,
                                 std::span<const std::uint32_t> spawned) {
  PopulationChange change;
  const std::span<const Flock> flocks = world.boids.layout();
  for (std::size_t species = 0; species < flocks.size(); ++species)
    list_newest(flocks[species], flocks[species].size() - kept[species], change.leaving);
  std::sort(change.leaving.begin(), change.leaving.end());

  const std::size_t more = std::accumulate(spawned.begin(), spawned.end(), std::size_t{0});
  if (more > 0) world.boids.reserve_ids(more, model.bounds.dimensions);
  change.arriving.reserve(more);
  for (std::size_t species = 0; species < spawned.size(); ++species) {
    if (spawned[species] == 0) continue;
    const Spawner spawner(model, solids, species);
    for (std::uint32_t i = 0; i < spawned[species]; ++i)
      change.arriving.push_back(
          spawner.boid(static_cast<Id>(next_id(world) + change.arriving.size())));
  }
  return change;
}

}  // namespace volery
