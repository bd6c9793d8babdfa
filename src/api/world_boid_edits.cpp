// The calls that change boids. While a step is under way, each is also recorded for its result.
#include "api/world_access.hpp"
#include "world/pipeline/replay.hpp"

namespace volery {

Id World::add(std::span<const Boid> boids) {
  const DefaultFloats floats;
  if (pipeline_) pipeline_->reserve_ids(*engine_);
  const Id first = add_boids(*engine_, boids);
  if (pipeline_) pipeline_->record(*engine_, boids.size(), [&] { return replay::add(boids); });
  return first;
}

void World::remove(std::span<const Id> ids) {
  remove_boids(*engine_, ids);
  if (pipeline_) pipeline_->record(*engine_, ids.size(), [&] { return replay::remove(ids); });
}

void World::update(std::span<const Boid> boids) {
  const DefaultFloats floats;
  if (!pipeline_) return update_boids(*engine_, boids, [](std::size_t /*index*/) { return false; });
  // A host that kicks a boid passes the position that it has read, which will be a step old.
  update_fields(boids.size(), [&](std::size_t i) {
    const auto& [id, species, position, velocity, mass] = boids[i];
    const bool is_kick =
        velocity != Vector{} && position == read_boid(engine_->unsettled(), id).position;
    return BoidUpdate{id, species, is_kick ? std::nullopt : std::optional(position), velocity,
                      mass};
  });
}

void World::update_fields(std::size_t count,
                          const std::function<BoidUpdate(std::size_t)>& update_at) {
  const DefaultFloats floats;
  if (!pipeline_) return volery::update_fields(*engine_, count, update_at);
  std::vector<BoidUpdate> updates;
  volery::update_fields(*engine_, count,
                        [&](std::size_t i) { return updates.emplace_back(update_at(i)); });
  pipeline_->record(*engine_, count, [&] { return replay::update_fields(std::move(updates)); });
}

void World::set_state(std::span<const Id> ids, std::string_view state) {
  const DefaultFloats floats;
  volery::set_state(*engine_, ids, state);
  if (pipeline_)
    pipeline_->record(*engine_, ids.size(), [&] { return replay::set_state(ids, state); });
}

void World::set_species(std::span<const Id> ids, std::uint32_t species) {
  const DefaultFloats floats;
  volery::set_species(*engine_, ids, species);
  if (pipeline_)
    pipeline_->record(*engine_, ids.size(), [&] { return replay::set_species(ids, species); });
}

void World::set_all_forces(std::span<const float> forces) {
  volery::set_all_forces(engine_->unsettled(), forces);
  if (pipeline_)
    pipeline_->record(*engine_, count(),
                      [&] { return replay::set_all_forces(engine_->unsettled(), forces); });
}

void World::set_forces(std::span<const Id> ids, std::span<const Vector> forces) {
  volery::set_forces(engine_->unsettled(), ids, forces);
  if (pipeline_)
    pipeline_->record(*engine_, ids.size(), [&] { return replay::set_forces(ids, forces); });
}

void World::set_trait(std::string_view key, std::span<const Id> ids,
                      std::span<const float> values) {
  const DefaultFloats floats;
  const Trait trait = trait_named(key);
  volery::set_trait(engine_->unsettled(), trait, ids, values);
  if (pipeline_)
    pipeline_->record(*engine_, ids.size(), [&] { return replay::set_trait(trait, ids, values); });
}

}  // namespace volery
