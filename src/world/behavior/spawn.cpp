#include "world/behavior/spawn.hpp"

#include "base/errors.hpp"
#include "gait/support.hpp"

namespace volery {

namespace {

bool starts_on_ground(const Model& model, const Species& species) {
  return model.bounds.dimensions == 3 && species.role(species.start).gait == Gait::kWalk;
}

Vec3f velocity_from(const Model& model, const Species& species, const Species::Spawn& spawn,
                    Id id) {
  const auto& speed = species.role(species.start).speed;
  RandomStream draws(random_key(model.seed, Purpose::kHeading), id);
  Vec3d heading = spawn.heading ? *spawn.heading : draws.direction(model.bounds.dimensions);
  if (starts_on_ground(model, species)) heading = unit(level_part(heading));
  const float drawn = signed_fraction(random_word(random_key(model.seed, Purpose::kSpread), id));
  const double middle = (speed.min + speed.max) / 2;
  return Vec3f(heading * spawn.speed.value_or(middle * (1 + speed.spread * drawn)));
}

}  // namespace

Vec3f start_velocity(const Model& model, const Species& species, Id id) {
  return velocity_from(model, species, species.spawn, id);
}

Spawner::Spawner(const Model& model, const Solids& solids, const Species& species,
                 const Species::Spawn& region)
    : model_(model),
      species_(species),
      role_(species.role(species.start)),
      region_(region),
      steepest_(starts_on_ground(model, species) ? steepest_grade(role_) : 0),
      solids_(solids.set().stopping(role_.index)) {}

Spawner::Spawner(const Model& model, const Solids& solids, const Emitter& emitter)
    : Spawner(model, solids, model.species[emitter.species], model.species[emitter.species].spawn) {
  region_.at = emitter.at;
  region_.radius = emitter.radius;
  if (emitter.heading) region_.heading = emitter.heading;
}

// A region that is mostly indoors, as in a cave, is meant to be.
Spawner::Spawner(const Model& model, const Solids& solids, std::size_t species)
    : Spawner(model, solids, model.species[species], model.species[species].spawn) {
  const auto is_open_mesh = [](const SolidSet::Entry& entry) { return entry.is_open_mesh(); };
  if (std::none_of(solids_.entries.begin(), solids_.entries.end(), is_open_mesh)) return;
  constexpr int kSamples = 64;
  RandomStream draws(0, 0);
  int lead = 0;
  for (int i = 0; i < kSamples; ++i)
    if (const Vec3f point = draw_position(draws); is_free(point))
      lead += solids_.is_indoors(Vec3d(point)) ? -1 : 1;
  outdoors_only_ = lead > 0;
}

Boid Spawner::boid(Id id) const {
  return {id, species_.index, position(id).at, velocity_from(model_, species_, region_, id).at};
}

Vec3f Spawner::draw_position(RandomStream& draws) const {
  const Bounds& bounds = model_.bounds;
  if (const auto radius = region_.radius)
    return bounds.wrapped(Vec3f(region_.at + draws.in_ball(bounds.dimensions) * *radius));
  Vec3d point;
  for (int k = 0; k < bounds.dimensions; ++k)
    point[k] = bounds.low[k] + draws.uniform() * (double{bounds.high[k]} - bounds.low[k]);
  return bounds.wrapped(Vec3f(point));
}

/// Moves a point straight down, or up out of a terrain. False if a walker can't stand there.
bool Spawner::put_on_ground(Vec3f& point) const {
  if (const SolidSet::Entry* within = solids_.container(Vec3d(point));
      within && !within->solid.terrain())
    return false;
  const Support ground = support_under(solids_, Vec3d(point));
  const Vec3d feet = level_part(Vec3d(point)) + kSkyward * ground.height;
  point[1] = static_cast<float>(ground.height + lift_of(solids_, role_, feet));
  point = model_.bounds.wrapped(point);
  return !ground.is_steeper_than(steepest_);
}

bool Spawner::is_free(Vec3f point) const {
  return model_.bounds.wall_passed(point) < 0 && !solids_.container(Vec3d(point)) &&
         !(outdoors_only_ && solids_.is_indoors(Vec3d(point)));
}

Vec3f Spawner::position(Id id) const {
  constexpr int kTries = 1000;
  RandomStream draws(random_key(model_.seed, Purpose::kPosition), id);
  Vec3f point;
  for (int i = 0; i < kTries; ++i) {
    point = draw_position(draws);
    if ((steepest_ == 0 || put_on_ground(point)) && is_free(point)) return point;
  }
  // The region has next to no free room, so the boid starts at the nearest point that is free.
  if (const auto free = free_point(solids_, model_.bounds.confined(point))) return *free;
  fail_with({ErrorCode::kNoRoom, "species." + species_.name},
            "species.{} has no room to start: solids fill its spawn region and all around it",
            species_.name);
}

}  // namespace volery
