// A shorthand for `World::read`, for the project's own programs and tests.
#pragma once

#include <algorithm>
#include <vector>

#include "volery/world.hpp"

namespace volery {

/// Where to draw a boid. The rotation turns a body that faces +Z, with +Y up, to its heading and
/// bank. In a 2D world the body's up is the world's +Z.
struct Pose {
  Vector position{};
  Quaternion rotation{};
};

/// An entry of `LifeBuffers::animation`.
struct Gesture {
  float phase = 0, effort = 0, state = 0, own = 0;

  /// From 0 with its wings spread to 1 at rest.
  float folded() const { return std::clamp(3 - 10 * effort, 0.0F, 1.0F); }
  /// The share of their usual reach by which legs swing, and wings or fins.
  float stride() const { return std::min(12 * effort, 1.0F); }
  float beat() const { return std::clamp(3 * effort - 0.8F, 0.1F, 0.4F + effort) * (1 - folded()); }
};

/// In id order, and between the last two steps after `advance`.
inline std::vector<Pose> poses_of(World& world) {
  // With the spare entry, even an empty world is asked for rotations, and so starts to keep them.
  std::vector<Pose> poses(world.count() + 1);
  poses.resize(world.read({.capacity = poses.size(),
                           .positions = {poses[0].position.data(), sizeof(Pose)},
                           .rotations = {poses[0].rotation.data(), sizeof(Pose)}}));
  return poses;
}

}  // namespace volery
