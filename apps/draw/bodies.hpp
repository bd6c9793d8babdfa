// The shapes of boids. Each is about 1 long, and faces +Z with +Y up.
#pragma once

#include <cstdint>
#include <vector>

#include "draw/look.hpp"

namespace volery::draw {

struct BodyMesh {
  struct Vertex {
    vec3 position, normal;
    vec4 swing;  ///< How far a beat moves it, and by how many radians it lags.
    vec4 paint;  ///< A color, and how much of the boid's color it covers.
  };

  std::vector<Vertex> vertices;
  std::vector<std::uint16_t> corners;
  float beats = 0;     ///< Per second.
  float gloss = 0;     ///< From 0 to 1.
  bool walks = false;  ///< It stays upright in turns, and in 2D has a shadow.
};

/// With `flat`, the body is shaped to be seen from above.
BodyMesh body_mesh(Body body, bool flat);

}  // namespace volery::draw
