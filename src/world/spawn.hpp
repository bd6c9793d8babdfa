// Where and how a boid starts, as a function of the seed and its id.
#pragma once

#include <cstdint>

#include "scene/model.hpp"
#include "solid/solids.hpp"

namespace volery {

/// A free point of the species' spawn region. Throws if there is none to be found.
Vec3f start_position(const Model& model, const Solids& solids, const Species& species,
                     std::uint32_t id);

Vec3f start_velocity(const Model& model, const Species& species, std::uint32_t id);

}  // namespace volery
