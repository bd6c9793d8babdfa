// The boid meshes. Each is about 1 unit long, and faces +Z with +Y up.
#pragma once

#include <cstdint>
#include <vector>

#include "draw/look.hpp"

namespace volery::draw {

struct BodyMesh {
  struct Vertex {
    vec3 position, normal;
    vec4 swing;   ///< xyz: the displacement by a wing or tail beat. w: its phase lag in radians.
    vec4 paint;   ///< rgb: a fixed color. a: its opacity over the boid's color.
    vec3 fold{};  ///< The displacement in the rest pose.
    vec3 step{};  ///< The displacement by the walk cycle, on a body that also has wings.
  };

  std::vector<Vertex> vertices;
  std::vector<std::uint16_t> corners;
  bool beats = true;
  float legs = 0.1F;   ///< The distance from the body's center down to its feet.
  float gloss = 0;     ///< From 0 to 1.
  bool walks = false;  ///< True for a quadruped, which also gets a shadow in 2D.
};

/// With `flat`, the body is shaped to be seen from above.
BodyMesh body_mesh(Body body, bool flat);

/// Returns a blob shadow: a soft, dark patch at y = 0.
BodyMesh shadow_mesh();

}  // namespace volery::draw
