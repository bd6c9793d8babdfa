#pragma once

#include <memory>
#include <vector>

#include "draw/flock_batches.hpp"
#include "draw/model_painter.hpp"

namespace volery::draw {

/// Paints each boid as an instance of its body or model or, if that would be too small or slow, as
/// a point. It uploads them once a step, and the vertex shaders interpolate.
class FlockPainter {
 public:
  /// A species whose visible bodies total more than `max_triangles` is drawn as points.
  explicit FlockPainter(std::size_t max_triangles);

  void paint(const Studio& studio);

 private:
  /// A mesh on the GPU, which is drawn once for each entry of a buffer.
  struct InstancedMesh {
    InstancedMesh(const BodyMesh& body, const Buffer& instances);

    const BodyMesh& mesh;
    Buffer vertices, corners{GL_ELEMENT_ARRAY_BUFFER};
    VertexArray array;
  };

  /// A `FlockBatch` on the GPU.
  struct UploadedBatch {
    UploadedBatch(const BodyMesh& mesh, const BodyMesh& shadow_mesh);

    Buffer bodies, points;
    InstancedMesh body, shadow;
    VertexArray point_array;
    std::unique_ptr<ModelPainter::Instances> model;
  };

  void upload();
  void paint_bodies(const FlockBatch& batch, const UploadedBatch& uploaded, bool flat) const;

  Program body_program_, point_program_;
  ModelPainter models_;
  BodyMesh shadow_mesh_;
  FlockBatches batches_;
  std::vector<std::unique_ptr<UploadedBatch>> uploaded_;  ///< Null until a batch has a boid.
};

}  // namespace volery::draw
