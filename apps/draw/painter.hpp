// The whole picture. The window, `volery render` and the browser all draw through this.
#pragma once

#include <vector>

#include "draw/air.hpp"
#include "draw/flock_painter.hpp"
#include "draw/pointer.hpp"
#include "draw/solid_painter.hpp"

namespace volery::draw {

/// Needs a current OpenGL 3.3 or WebGL 2 context for as long as it lives.
class Painter {
 public:
  /// How many triangles a species' bodies may have in one picture.
  static constexpr std::size_t kUsualTriangles = 4'000'000;

  explicit Painter(std::size_t max_triangles = kUsualTriangles);

  /// Paints the studio as of its last `look_again` into the bound framebuffer, which has depth and
  /// the camera's size. Returns the words to set over the picture.
  std::vector<Label> paint(Studio& studio, const Pointer* pointer = nullptr);

 private:
  void paint_sketch(const Sketch& sketch) const;

  Backdrop backdrop_;
  SolidPainter solids_;
  FlockPainter flock_;
  Program sketch_program_;
  Buffer sketch_vertices_;
  VertexArray sketch_array_;
};

}  // namespace volery::draw
