#include "world/edit/fallback_positions.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "scene/by_name.hpp"
#include "world/behavior/triggers.hpp"

namespace volery {
namespace {

/// Unlike a slot, it doesn't depend on whether the flock has been sorted or restored.
Vec3f position_of_oldest(const Flock& flock) {
  const std::span ids(flock.ids(), flock.size());
  Id lowest = ids[0];
  for (const Id id : ids) lowest = std::min(lowest, id);
  return flock.get(kPosition, std::find(ids.begin(), ids.end(), lowest) - ids.begin());
}

}  // namespace

void FallbackPositions::fill(const WorldState& world) {
  points_.resize(world.model.role_count());
  for (const Species& species : world.model.species) {
    const Flock& flock = world.boids.read()[species.index];
    std::optional<Vec3f> boid;
    for (const Role& role : species.roles()) {
      std::optional<Vec3f>& point = points_[role.index];
      if (flock.size() == 0) point.reset();
      if (flock.size() == 0 || point) continue;
      if (!boid) boid = position_of_oldest(flock);
      // The boid may be in another state, with other solids.
      point = free_point(world.solids.set().stopping(role.index), *boid).value_or(*boid);
    }
  }
}

bool FallbackPositions::is_covered_by(const PosedShape& shape, const Bounds& bounds) const {
  const auto covers = [&](const Solid& solid) {
    for (std::size_t i = 0; i < points_.size(); ++i)
      if (const auto& point = points_[i];
          point && shape.species[i] && solid.contains(Vec3d(*point)))
        return true;
    return false;
  };
  // Any velocity gives it all the images that it may have.
  const Images images(bounds, shape.extent(), Vec3d::splat(1));
  for (int part = 0; part < shape.parts(); ++part)
    for (std::size_t image = 0; image < images.count(); ++image)
      if (covers(shape.moved(images.shift(bounds, image)).solid(part))) return true;
  return false;
}

FallbackPositions FallbackPositions::moved_into(const Model& before, const Model& after,
                                                const Solids& solids) const {
  FallbackPositions moved;
  moved.points_.resize(after.role_count());
  for (const Species& species : after.species) {
    const Species* old = find_named(before.species, species.name);
    if (!old || (old->count > 0 && species.count == 0)) continue;
    for (const Role& role : species.roles()) {
      const Role* namesake = find_named(old->states, role.name);
      const std::optional<Vec3f> from = of(namesake ? *namesake : old->role(0));
      if (!from) continue;
      moved.points_[role.index] =
          free_point(solids.set().stopping(role.index), after.bounds.confined(*from));
      if (!moved.points_[role.index])
        fail_with({.code = ErrorCode::kNoRoom, .path = "species." + species.name}, "{}",
                  no_room_for(species, role));
    }
  }
  return moved;
}

}  // namespace volery
