#pragma once

#include <cstdint>
#include <vector>

#include "volery/world.hpp"

namespace volery {

struct RandomScene {
  Scene scene;
  std::vector<Boid> boids;
};

/// Up to three species with any senses, rules, limits, edges and urges, spread out or in clumps.
/// With `drawn`, it also has what the reference leaves out: noise, spread, twins and solids.
RandomScene random_scene(std::uint64_t seed, std::uint32_t most_boids, bool drawn);

}  // namespace volery
