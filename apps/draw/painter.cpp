#include "draw/painter.hpp"

#include "draw/overlays.hpp"

namespace volery::draw {
namespace {

constexpr const char* kSketchVertex = R"(
layout(location = 0) in vec4 a_clip;
layout(location = 1) in vec4 a_color;
out vec4 v_color;
void main() {
  gl_Position = a_clip;
  v_color = a_color;
})";

constexpr const char* kSketchFragment = R"(
in vec4 v_color;
out vec4 o_color;
void main() { o_color = v_color; })";

}  // namespace

Painter::Painter(std::size_t max_triangles)
    : flock_(max_triangles), sketch_program_(kSketchVertex, kSketchFragment) {
  sketch_array_.attach(sketch_vertices_, {{4}, {4, GL_UNSIGNED_BYTE}});
}

std::vector<Label> Painter::paint(Studio& studio, const Pointer* pointer) {
  Sketch overlays(studio.camera);

  glClear(GL_DEPTH_BUFFER_BIT);
  glDisable(GL_BLEND);
  glDisable(GL_DEPTH_TEST);
  backdrop_.paint(studio.look(), studio.camera);

  // The picture stays opaque, so that a page behind it never shows through.
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glEnable(GL_DEPTH_TEST);
  solids_.paint(studio, overlays);
  glDepthMask(GL_FALSE);
  trails_.paint(studio);
  glDepthMask(GL_TRUE);
  flock_.paint(studio);
  solids_.paint_tanks(studio);

  glDisable(GL_DEPTH_TEST);
  sketch_overlays(overlays, studio);
  if (pointer) pointer->sketch(overlays);
  paint_sketch(overlays);
  return overlays.labels();
}

void Painter::paint_sketch(const Sketch& sketch) const {
  if (sketch.triangles().empty()) return;
  sketch_program_.use();
  sketch_array_.bind();
  sketch_vertices_.fill(sketch.triangles());
  glDrawArrays(GL_TRIANGLES, 0, sketch.triangles().size());
}

}  // namespace volery::draw
