#pragma once

#include <memory>
#include <vector>

#include "draw/gl.hpp"
#include "draw/sketch.hpp"
#include "draw/studio.hpp"

namespace volery::draw {

class SolidPainter {
 public:
  SolidPainter();

  /// Paints what hides boids. A 2D world's tanks and meshes go into the sketch, as outlines.
  void paint(const Studio& studio, Sketch& sketch);

  /// Paints a 3D world's tanks as glass, over what `paint` and the boids left.
  void paint_tanks(const Studio& studio) const;

 private:
  struct Piece {
    Piece(const Obstacle& source, const SolidLook& style, const Bounds& box);

    Obstacle obstacle;
    SolidLook look;
    Bounds bounds;
    std::vector<vec3> outline;
    Buffer vertices;
    VertexArray array;
    int count = 0;
  };

  void update(const Studio& studio);
  void draw(const Piece& piece, const Camera& camera, float shadow) const;

  Program program_;
  std::vector<std::unique_ptr<Piece>> pieces_;
};

}  // namespace volery::draw
