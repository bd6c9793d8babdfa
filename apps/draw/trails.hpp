#pragma once

#include <deque>
#include <vector>

#include "draw/sketch.hpp"

namespace volery::draw {

/// Records boids' recent positions. Only a species' first `kMaxTrails` boids leave a trail.
class Trails {
 public:
  static constexpr std::size_t kMaxTrails = 5000;
  static constexpr double kSamples = 12;  ///< Samples per trail.

  /// Takes a sample if one is due. `boids` and `poses` are in id order, here and below.
  void record(double clock, const Look& look, const std::vector<Boid>& boids,
              const std::vector<Pose>& poses);

  void draw(Sketch& sketch, double clock, const Look& look, const WorldBounds& bounds,
            const std::vector<Boid>& boids, const std::vector<Pose>& poses) const;

 private:
  struct Mark {
    Id id;
    vec3 position;
  };
  struct Sample {
    double clock;
    std::vector<Mark> marks;
  };

  std::vector<std::deque<Sample>> samples_;  ///< By species, the newest first.
};

}  // namespace volery::draw
