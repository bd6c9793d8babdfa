#pragma once

#include <deque>
#include <vector>

#include "draw/drawn_boid.hpp"
#include "draw/look.hpp"

namespace volery::draw {

/// Records boids' recent positions. Only a species' first `kMaxTrails` boids leave a trail.
class Trails {
 public:
  static constexpr std::size_t kMaxTrails = 5000;
  static constexpr double kSamples = 12;  ///< Samples per trail.

  /// A straight piece of a trail, which runs back in time.
  struct Segment {
    vec3 newer, older;
    vec2 ages;  ///< The seconds by which each of those precedes the end of the last step.
    Bytes color;
  };

  /// Takes a sample if one is due. The last step took `dt` and ended at `time`, both in seconds.
  /// `boids` are in id order, here and below.
  void record(double time, double dt, const Look& look, const WorldBounds& bounds,
              const std::vector<DrawnBoid>& boids);

  /// Replaces `segments` with a species' trails. They serve for any moment of the last step, once
  /// they are cut to the ages that are to be seen.
  void list(std::uint32_t species, const Look& look, const WorldBounds& bounds,
            const std::vector<DrawnBoid>& boids, std::vector<Segment>& segments) const;

 private:
  struct Mark {
    Id id;
    vec3 position;
  };
  struct Sample {
    double time;
    std::vector<Mark> marks;
  };

  std::vector<std::deque<Sample>> samples_;  ///< By species, the newest first.
  double time_ = 0, dt_ = 0;
};

}  // namespace volery::draw
