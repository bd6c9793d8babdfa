#include "world/behavior/spawn.hpp"

#include "base/errors.hpp"
#include "scene/by_name.hpp"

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

namespace {

Species::Spawn region_of(const Model& model, const Emitter& emitter) {
  Species::Spawn region = model.species[emitter.species].spawn;
  region.along.clear();
  region.at = emitter.at;
  region.radius = emitter.radius;
  if (emitter.heading) region.heading = emitter.heading;
  return region;
}

const Goal* stream_named(const Model& model, const std::string& path) {
  const Goal* goal = find_named(model.goals, path);
  return goal && goal->stream ? goal : nullptr;
}

}  // namespace

Spawner::Spawner(const Model& model, const Solids& solids, const Species& species,
                 const Species::Spawn& region)
    : model_(model),
      species_(species),
      role_(species.role(species.start)),
      region_(region),
      stream_(stream_named(model, region.along)),
      solids_(solids.set().stopping(role_.index)),
      home_(starts_on_ground(model, species) && !stream_ ? home_floor() : std::nullopt) {}

Spawner::Spawner(const Model& model, const Solids& solids, const Emitter& emitter)
    : Spawner(model, solids, model.species[emitter.species], region_of(model, emitter)) {}

// A region that is mostly indoors, as in a cave, is meant to be.
Spawner::Spawner(const Model& model, const Solids& solids, std::size_t species)
    : Spawner(model, solids, model.species[species], model.species[species].spawn) {
  const auto is_open_mesh = [](const SolidSet::Entry& entry) { return entry.is_open_mesh(); };
  if (stream_ || std::none_of(solids_.entries.begin(), solids_.entries.end(), is_open_mesh)) return;
  constexpr int kSamples = 64;
  RandomStream draws(0, 0);
  int lead = 0;
  for (int i = 0; i < kSamples; ++i)
    if (const Vec3f point = draw_position(draws); is_free(point))
      lead += solids_.is_indoors(Vec3d(point)) ? -1 : 1;
  outdoors_only_ = lead > 0;
}

Boid Spawner::boid(Id id) const {
  Vec3f velocity = velocity_from(model_, species_, region_, id);
  const Vec3f at = position(id, velocity);
  return {id, species_.index, at.at, velocity.at};
}

Vec3f Spawner::draw_in_stream(RandomStream& draws, Vec3f& velocity) const {
  const SplineView spline = stream_->stream->spline.view();
  const double place = draws.uniform() * spline.segments;
  const auto sample = static_cast<std::size_t>(place);
  const Vec3d from(spline.get(sample, SplineView::kPosition)),
      to(spline.get(sample + 1, SplineView::kPosition));
  const Vec3d tangent(spline.get(sample, SplineView::kTangent));
  velocity =
      Vec3f((starts_on_ground(model_, species_) ? level_part(tangent) : tangent) * stream_->speed);
  const Vec3d aside = across(draws.in_ball(model_.bounds.dimensions), tangent);
  return model_.bounds.wrapped(Vec3f(from + (to - from) * (place - std::floor(place)) +
                                     aside * (stream_->stream->width / 2)));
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

/// Returns the floor under the region's center, or the nearest one above it if that is buried. A
/// region that is the whole box has none.
std::optional<Foothold> Spawner::home_floor() const {
  if (!region_.radius) return std::nullopt;
  const Ground ground(solids_, Stature::of(role_, solids_, region_.at));
  // A center with round coordinates often lies on the seam of two tiles, where it is over neither.
  const Vec3d center = region_.at + Vec3d{23, 0, 37} * solids_.skin(region_.at);
  Ground::Floors floors;
  ground.find_floors(center, floors);
  const SolidSet::Entry* container = solids_.container(center + kSkyward * ground.body().step);
  std::optional<Foothold> home;
  for (const Foothold& floor : floors.list())
    if (!home || floor.at[1] <= region_.at[1] + ground.body().step) home = floor;
  if (!home || !container) return home;
  // The top of a hill counts, but not that of a post or a hut that happens to stand at the center.
  const Vec3d size(container->swept.size());
  if (std::max(size[0], size[2]) < 2 * *region_.radius) {
    const Support below = ground.column_at(center + kSkyward * ground.body().step, kInfinity).floor;
    return Foothold{{home->at[0], below.height, home->at[2]}, below.grade, below.entry};
  }
  return home;
}

/// Moves a point onto the floor that belongs with `home`. Without one, it goes straight down, or up
/// out of a terrain. False if a walker can't stand there.
bool Spawner::put_on_ground(Vec3f& point, const std::optional<Foothold>& home) const {
  const Ground ground(solids_, Stature::of(role_, solids_, Vec3d(point)));
  Support floor;
  if (home) {
    Ground::Floors floors;
    ground.find_floors(Vec3d(point), floors);
    const auto rise = [&](const Foothold& place) { return std::abs(place.at[1] - home->at[1]); };
    const std::span<const Foothold> all = floors.list();
    const auto nearest = std::min_element(all.begin(), all.end(),
                                          [&](auto& a, auto& b) { return rise(a) < rise(b); });
    if (nearest == all.end()) return false;
    if (nearest->entry != home->entry && rise(*nearest) > ground.body().step) {
      const Vec3d offset = model_.bounds.nearest_image(level_part(nearest->at - home->at));
      if (ground.walk(*home, unit(offset), length(offset)).barrier) return false;
    }
    floor = {{nearest->at[1], nearest->grade}};
  } else {
    if (const SolidSet::Entry* within = solids_.container(Vec3d(point));
        within && !within->solid.terrain())
      return false;
    floor = support_under(solids_, Vec3d(point));
  }
  const Vec3d feet = level_part(Vec3d(point)) + kSkyward * floor.height;
  point[1] = static_cast<float>(floor.height + lift_of(solids_, role_, feet));
  point = model_.bounds.wrapped(point);
  return !floor.is_steeper_than(ground.body().max_grade);
}

bool Spawner::is_free(Vec3f point) const {
  return model_.bounds.wall_passed(point) < 0 && !solids_.container(Vec3d(point)) &&
         !(outdoors_only_ && solids_.is_indoors(Vec3d(point)));
}

Vec3f Spawner::position(Id id, Vec3f& velocity) const {
  constexpr int kTries = 1000;
  RandomStream draws(random_key(model_.seed, Purpose::kPosition), id);
  const bool walks = starts_on_ground(model_, species_);
  Vec3f point;
  for (int i = 0; i < kTries; ++i) {
    point = stream_ ? draw_in_stream(draws, velocity) : draw_position(draws);
    if ((!walks || put_on_ground(point, i < kTries / 4 ? home_ : std::nullopt)) && is_free(point))
      return point;
  }
  // The region has next to no free room, so the boid starts at the nearest point that is free.
  if (const auto free = free_point(solids_, model_.bounds.confined(point))) return *free;
  fail_with({ErrorCode::kNoRoom, "species." + species_.name},
            "species.{} has no room to start: solids fill its spawn region and all around it",
            species_.name);
}

}  // namespace volery
