// The model as the manual states it, in plain double precision and O(N²). It shares no code with
// the kernels. Of what is drawn at random it has diffusion and the research models' noise, and of
// the solids it has the steering round spheres, capsules and planes. tests/solid judges the
// collisions.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "scene/model.hpp"
#include "volery/world.hpp"

namespace volery::reference {

struct Outcome {
  std::vector<Id> flockmates, strangers;
  Vec3d acceleration, velocity, position;

  /// How far floats may stray in the acceleration, and in the velocity.
  double acceleration_slack = 0, velocity_slack = 0;

  /// Some choice was too close to call, so floats may fairly have gone the other way.
  bool too_close = false;
};

/// One boid's traits by their keys. NaN is none.
using OwnValues = std::map<std::string, double>;

/// The step of `boids[index]` that follows `steps` others. The boids are in id order.
Outcome step(const Model& model, const std::vector<Boid>& boids, std::size_t index,
             std::uint64_t steps, const OwnValues& own = {});

}  // namespace volery::reference
