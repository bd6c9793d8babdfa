// Turns the last frame of a boid table into the boids that a world starts from.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tracks/table_reader.hpp"
#include "volery/world.hpp"

namespace volery {

struct Start {
  std::vector<Boid> boids;  ///< In id order.
  std::vector<std::string> warnings;
  std::map<std::string, std::vector<Id>> states{};  ///< Those who aren't in their species' `start`.

  std::map<Trait, std::vector<float>> traits{};  ///< A value for each of the boids.

  std::string summary{};  ///< Which column was taken for what.

  World world_of(const Scene& scene, const Options& options) const {
    World world(scene, boids, options);
    for (const auto& [name, ids] : states) world.set_state(ids, name);
    std::vector<Id> ids(traits.empty() ? 0 : boids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = boids[i].id;
    for (const auto& [trait, values] : traits) world.set_trait(key_of(trait), ids, values);
    return world;
  }
};

/// Holds two frames at most, whatever the table's length and order, unless it is resampled.
Start read_start(const std::filesystem::path& file, const Scene& scene, TableOptions options = {});

}  // namespace volery
