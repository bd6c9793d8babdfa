// Streams, formations and cues, as the model has them.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "scene/species_set.hpp"
#include "scene/spline.hpp"
#include "scene/spot_set.hpp"
#include "volery/value.hpp"

namespace volery {

/// What a goal has if it is a stream.
struct Stream {
  Spline spline;
  double width = 0, rate = 0;
  std::uint32_t tag = 0;  ///< Its boids hold this hash of its name, which isn't 0.
};

struct Formation {
  std::string name;
  SpeciesSet species;
  double weight = 0, rate = 0, circle = 0;
  /// Its boids hold this hash of its name and its spots, which isn't 0.
  std::uint32_t tag = 0;

  std::shared_ptr<const SpotSet> spots;  ///< It is null behind a leader.
  Vec3d at, rotation, scale, spin;

  std::string leader;  ///< The whole path of a species or a goal.
  double spacing_back = 0, spacing_side = 0;

  /// The seconds that one turn takes, or 0 if it doesn't spin.
  double period() const { return length(spin) > 0 ? 360 / length(spin) : 0; }
};

struct Cue {
  std::string name;
  double time = 0, over = 0;
  bool is_linear = false;
  std::vector<std::pair<std::string, Value>> keys;          ///< By their whole paths.
  std::vector<std::pair<std::string, std::string>> states;  ///< By the names of species.

  /// Whether one of the cues begins after this one and by the time
  /// `until`, and takes over a key from it.
  bool yields(const std::string& path, std::span<const Cue> cues, double until) const {
    return std::any_of(cues.begin(), cues.end(), [&](const Cue& other) {
      return std::tie(other.time, other.name) > std::tie(time, name) && other.time <= until &&
             std::any_of(other.keys.begin(), other.keys.end(),
                         [&](const auto& key) { return key.first == path; });
    });
  }
};

}  // namespace volery
