#pragma once

#include <memory>
#include <vector>

#include "draw/gl.hpp"
#include "draw/studio.hpp"

namespace volery::draw {

/// Paints the trails, which it uploads once a step. The vertex shader cuts them to the moment
/// shown.
class TrailPainter {
 public:
  TrailPainter();

  void paint(const Studio& studio);

 private:
  /// The segments of one species.
  struct Batch {
    Batch();

    Buffer segments;
    VertexArray array;
    int count = 0;
  };

  void upload(const Studio& studio);

  Program program_;
  std::vector<std::unique_ptr<Batch>> batches_;
  std::vector<Trails::Segment> segments_;
  std::uint64_t uploaded_ = 0;  ///< The `Studio::reads` that the batches are of.
};

}  // namespace volery::draw
