#pragma once

#include <array>
#include <memory>
#include <vector>

#include "draw/bodies.hpp"
#include "draw/gl.hpp"
#include "draw/studio.hpp"

namespace volery::draw {

/// Paints each boid as an instance of its body or, if that would be too small or slow, as a point.
class FlockPainter {
 public:
  /// A species whose visible bodies total more than `max_triangles` is drawn as points.
  explicit FlockPainter(std::size_t max_triangles);

  void paint(const Studio& studio);

 private:
  struct Instance {
    Pose pose;
    Bytes color;  ///< Alpha holds the blend weight of the rest pose.
    Bytes limbs;
  };
  struct Point {
    Vector position;
    Bytes color;
  };
  struct ShapeKind {
    ShapeKind(BodyMesh body, const Buffer& instances);

    BodyMesh mesh;
    Buffer vertices, corners{GL_ELEMENT_ARRAY_BUFFER};
    VertexArray array;
  };

  /// The boids of one species and state.
  struct Batch {
    const SpeciesLook* look = nullptr;
    const ShapeKind* shape = nullptr;
    std::vector<Instance> bodies;
    std::vector<Point> points;
  };

  const ShapeKind& shape_of(Body body, bool flat);
  void sort_out(const Studio& studio);
  void paint_bodies(const Batch& batch, bool flat);

  std::size_t max_triangles_;
  Program body_program_, point_program_;
  Buffer instances_, points_;
  VertexArray point_array_;
  std::array<std::unique_ptr<ShapeKind>, 2 * kBodies> shapes_;
  ShapeKind shadow_;
  std::vector<Batch> batches_;
};

}  // namespace volery::draw
