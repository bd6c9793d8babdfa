#include "world/pipeline/replay.hpp"

namespace volery::replay {
namespace {

template <class T>
std::vector<T> owned(std::span<const T> values) {
  return {values.begin(), values.end()};
}

/// The values of those boids that still live. The two lists run in parallel.
template <class T>
std::vector<T> of_living(const Engine& engine, const std::vector<Id>& ids,
                         const std::vector<T>& values) {
  std::vector<T> kept;
  kept.reserve(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i)
    if (engine.unsettled().boids.ids().contains(ids[i])) kept.push_back(values[i]);
  return kept;
}

std::vector<Id> living(const Engine& engine, const std::vector<Id>& ids) {
  return of_living(engine, ids, ids);
}

}  // namespace

Replay add(std::span<const Boid> boids) {
  return [all = owned(boids)](Engine& engine) { add_boids(engine, all); };
}

Replay remove(std::span<const Id> ids) {
  return [all = owned(ids)](Engine& engine) { remove_boids(engine, living(engine, all)); };
}

Replay update_fields(std::vector<BoidUpdate> updates) {
  return [all = std::move(updates)](Engine& engine) {
    std::vector<BoidUpdate> kept = all;
    std::erase_if(kept, [&](const BoidUpdate& update) {
      return !engine.unsettled().boids.ids().contains(update.id);
    });
    volery::update_fields(engine, kept.size(), [&](std::size_t i) { return kept[i]; });
  };
}

Replay set_state(std::span<const Id> ids, std::string_view state) {
  return [all = owned(ids), name = std::string(state)](Engine& engine) {
    volery::set_state(engine, living(engine, all), name);
  };
}

Replay set_species(std::span<const Id> ids, std::uint32_t species) {
  return [all = owned(ids), species](Engine& engine) {
    volery::set_species(engine, living(engine, all), species);
  };
}

Replay set_forces(std::span<const Id> ids, std::span<const Vector> forces) {
  return [all = owned(ids), given = owned(forces)](Engine& engine) {
    volery::set_forces(engine.unsettled(), living(engine, all), of_living(engine, all, given));
  };
}

Replay set_all_forces(const WorldState& world, std::span<const float> forces) {
  const std::size_t axes = world.model.bounds.dimensions;
  std::vector<Id> ids(world.boids.count());
  std::vector<Vector> vectors(ids.size());
  for (std::size_t row = 0; row < ids.size(); ++row) {
    ids[row] = world.boids.ids().at(row);
    std::copy_n(&forces[row * axes], axes, vectors[row].begin());
  }
  return set_forces(ids, vectors);
}

Replay set_trait(Trait trait, std::span<const Id> ids, std::span<const float> values) {
  return [trait, all = owned(ids), given = owned(values)](Engine& engine) {
    volery::set_trait(engine.unsettled(), trait, living(engine, all),
                      of_living(engine, all, given));
  };
}

}  // namespace volery::replay
