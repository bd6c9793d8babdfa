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

void FallbackPositions::fill(WorldState& world) {
  points_.resize(world.model.role_count());
  for (const Species& species : world.model.species) {
    const Flock& flock = world.boids.read()[species.index];
    std::optional<Vec3f> boid;
    for (const Role& role : species.roles()) {
      std::optional<Vec3f>& point = points_[role.index];
      if (flock.size() == 0) point.reset();
      if (flock.size() == 0 || point) continue;
      if (!boid) boid = position_of_oldest(flock);
      world.solids.update_index();
      // The boid may be in another state, with other solids.
      point = free_point(world.solids.set().stopping(role.index), *boid).value_or(*boid);
    }
  }
}

bool FallbackPositions::step_out_of(std::span<const PosedShape> shapes, WorldState& world) {
  const Bounds& bounds = world.model.bounds;
  std::vector<std::pair<Solid, SpeciesSet>> parts;
  for (const PosedShape& shape : shapes) {
    // Any velocity gives it all the images that it may have.
    const Images images(bounds, shape.extent(), Vec3d::splat(1));
    for (int part = 0; part < shape.parts(); ++part)
      for (std::size_t image = 0; image < images.count(); ++image)
        parts.emplace_back(shape.moved(images.shift(bounds, image)).solid(part), shape.species);
  }
  const auto container = [&](std::size_t role, Vec3f point) -> const Solid* {
    for (const auto& [solid, stopped] : parts)
      if (stopped[role] && solid.contains(Vec3d(point))) return &solid;
    return nullptr;
  };
  std::vector<std::optional<Vec3f>> moved = points_;
  for (std::size_t role = 0; role < moved.size(); ++role) {
    std::optional<Vec3f>& point = moved[role];
    const Solid* covering = point ? container(role, *point) : nullptr;
    if (!covering) continue;
    world.solids.update_index();
    const SolidSet others = world.solids.set().stopping(role);
    const Vec3d surface = exit_from(*covering, Vec3d(*point), 0);
    point = Vec3f(exit_from(*covering, Vec3d(*point), 4 * others.skin(surface)));
    if (bounds.confined(*point) != *point || container(role, *point) ||
        others.container(Vec3d(*point)))
      return false;
  }
  points_ = std::move(moved);
  return true;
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
