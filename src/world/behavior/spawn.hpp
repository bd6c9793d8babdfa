#pragma once

#include "base/random.hpp"
#include "ground/ground.hpp"
#include "solid/solids.hpp"
#include "volery/world.hpp"

namespace volery {

/// The velocity that a boid starts with, as a function of the seed and its id.
Vec3f start_velocity(const Model& model, const Species& species, Id id);

/// Where and how a species' boids start, as a function of the seed and their ids.
class Spawner {
 public:
  Spawner(const Model& model, const Solids& solids, std::size_t species);
  Spawner(const Model& model, const Solids& solids, const Emitter& emitter);

  /// At a free point of the spawn region. Throws if there is none to be found.
  Boid boid(Id id) const;

 private:
  Spawner(const Model& model, const Solids& solids, const Species& species,
          const Species::Spawn& region);

  Vec3f draw_position(RandomStream& draws) const;
  Vec3f draw_in_stream(RandomStream& draws, Vec3f& velocity) const;
  std::optional<Foothold> home_floor() const;
  bool put_on_ground(Vec3f& point, const std::optional<Foothold>& home) const;
  bool is_free(Vec3f point) const;
  /// In a stream, it also sets the velocity.
  Vec3f position(Id id, Vec3f& velocity) const;

  const Model& model_;
  const Species& species_;
  const Role& role_;
  Species::Spawn region_;
  const Goal* stream_;  ///< The region, unless it is null.
  SolidSet solids_;
  std::optional<Foothold> home_;  ///< The `home_floor`, if its boids start on the ground.
  bool outdoors_only_ = false;
};

}  // namespace volery
