// A shorthand for `World::read`, for the project's own programs and tests.
#pragma once

#include <vector>

#include "volery/world.hpp"

namespace volery {

/// Where to draw a boid. The rotation turns a body that faces +Z, with +Y up, to its heading and
/// bank. In a 2D world the body's up is the world's +Z.
struct Pose {
  Vector position{};
  Quaternion rotation{};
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
