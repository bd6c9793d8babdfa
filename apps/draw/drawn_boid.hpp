// What the drawing knows of one boid. It is read once a step.
#pragma once

#include "draw/scene_cache.hpp"
#include "record/poses.hpp"

namespace volery::draw {

/// A boid at the end of the last step, and the way back to its start, as in `Buffers::motion`.
struct DrawnBoid {
  Id id = 0;
  std::uint32_t species = 0;
  Vector position{}, velocity{};
  Quaternion rotation{};
  Gesture gesture{};
  Vector travel{};
  float cycles = 0;
  Vector turn{};
  float effort_change = 0;

  std::uint32_t state() const { return static_cast<std::uint32_t>(gesture.state); }

  // These give what the vertex shader does, at `part` of the way through the step.
  vec3 position_at(float part, const WorldBounds& bounds) const;
  vec3 facing_at(float part) const;
};

/// An entry of `LifeBuffers::clips`.
using ClipMix = std::array<float, 8>;

/// Reads all boids, and their clips unless that is null. The vectors keep their memory from one
/// read to the next.
void read_drawn_boids(World& world, bool in_id_order, std::vector<DrawnBoid>& boids,
                      std::vector<ClipMix>* clips);

}  // namespace volery::draw
