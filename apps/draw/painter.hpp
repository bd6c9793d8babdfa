// The top-level renderer. The window, `volery render` and the browser all draw through it.
#pragma once

#include <vector>

#include "draw/air.hpp"
#include "draw/flock_painter.hpp"
#include "draw/pointer.hpp"
#include "draw/solid_painter.hpp"
#include "draw/trail_painter.hpp"

namespace volery::draw {

/// Needs a current OpenGL 3.3 or WebGL 2 context for as long as it lives.
class Painter {
 public:
  /// The default triangle budget per species per frame.
  static constexpr std::size_t kUsualTriangles = 4'000'000;

  explicit Painter(std::size_t max_triangles = kUsualTriangles);

  /// Draws the studio as of its last `look_again`. The bound framebuffer must have a depth buffer
  /// and the camera's size. Returns the text labels for the host to draw on top.
  std::vector<Label> paint(Studio& studio, const Pointer* pointer = nullptr);

 private:
  void paint_sketch(const Sketch& sketch) const;

  Backdrop backdrop_;
  SolidPainter solids_;
  TrailPainter trails_;
  FlockPainter flock_;
  Program sketch_program_;
  Buffer sketch_vertices_;
  VertexArray sketch_array_;
};

}  // namespace volery::draw
