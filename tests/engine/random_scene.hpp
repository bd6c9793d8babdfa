#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "volery/world.hpp"

namespace volery {

struct RandomScene {
  Scene scene;
  std::vector<Boid> boids;
  std::map<std::string, std::vector<float>> traits{};  ///< A value for each boid, or NaN.

  World world(const Options& options = {}) const;
};

/// Up to three species with any senses, rules, traits, limits, edges and urges, spread out or in
/// clumps. With `drawn`, it also has what the reference leaves out: noise, spread, twins and
/// solids.
RandomScene random_scene(std::uint64_t seed, std::uint32_t most_boids, bool drawn);

}  // namespace volery
