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

  /// Draws the opaque solids. In a 2D world, tanks and meshes are added to the sketch as outlines.
  void paint(const Studio& studio, Sketch& sketch);

  /// Draws a 3D world's tanks as transparent glass. Call it after drawing the solids and the boids.
  void paint_tanks(const Studio& studio) const;

 private:
  struct Piece {
    Piece(const Studio& studio, std::size_t solid);

    SolidForm form;
    Surface surface;
    WorldBounds bounds;
    std::vector<vec3> outline;
    Buffer vertices;
    VertexArray array;
    int count = 0;
  };

  /// A solid, or its periodic image across a wrapped edge.
  struct Instance {
    std::size_t solid;
    mat4 place;
  };

  void update(const Studio& studio);
  void draw(const Instance& instance, const Studio& studio, float shadow) const;

  Program program_;

  std::vector<std::shared_ptr<const Piece>> pieces_;  ///< By obstacle.
  std::vector<Instance> instances_;
};

}  // namespace volery::draw
