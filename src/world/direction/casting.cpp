#include "world/direction/casting.hpp"

#include <algorithm>

namespace volery {
namespace {

bool is_directed(const Model& model, const Species& species, const Flock& flock) {
  const auto has_direction = [&](const Role& role) {
    return model.formation_of(role.index) ||
           std::any_of(model.goals.begin(), model.goals.end(),
                       [&](const Goal& goal) { return goal.stream && goal.species[role.index]; });
  };
  return flock.keeps(kStream) || flock.keeps(kFormation) ||
         std::any_of(species.roles().begin(), species.roles().end(), has_direction);
}

}  // namespace

void cast_boids(WorldState& world) {
  join_streams(world);
  deal_spots(world);
}

CastingPreview::CastingPreview(WorldState& world)
    : world_(world), formations_(world.formations), flocks_(world.model.species.size()) {
  for (const Species& species : world.model.species)
    if (const Flock& flock = world.boids.read()[species.index];
        is_directed(world.model, species, flock))
      flocks_[species.index] = flock;
  cast_boids(world);
}

// NOLINTNEXTLINE(bugprone-exception-escape): the boids are on the host, so nothing is downloaded.
CastingPreview::~CastingPreview() {
  world_.formations = std::move(formations_);
  for (std::size_t species = 0; species < flocks_.size(); ++species)
    if (std::optional<Flock>& saved = flocks_[species])
      world_.boids.write_in_place()[species] = std::move(*saved);
}

}  // namespace volery
