// Debug drawing of lines, shapes and text. A sketch only collects geometry, so it needs no OpenGL.
#pragma once

#include <string>
#include <vector>

#include "draw/camera.hpp"

namespace volery::draw {

/// A text label. The host renders it, because the host has the fonts.
struct Label {
  vec2 pixel;  ///< The anchor point.
  vec2 away;   ///< A unit vector from the anchor toward the text.
  std::string text;
  vec3 color;
};

/// Returns the top left corner of each label, placed to stay inside the viewport and not overlap.
/// `sizes` holds the size of each text, as measured by the host.
std::vector<vec2> place_labels(const std::vector<Label>& labels, const std::vector<vec2>& sizes,
                               vec2 picture);

struct Pen {
  vec4 color;
  float width = 1;  ///< In pixels.
};

class Sketch {
 public:
  struct Vertex {
    vec4 clip;
    Bytes color;
  };

  explicit Sketch(const Camera& camera) : camera_(camera) {}

  const Camera& camera() const { return camera_; }
  const std::vector<Vertex>& triangles() const { return triangles_; }
  const std::vector<Label>& labels() const { return labels_; }

  void line(vec3 from, vec3 to, Pen pen) { line(from, to, pen, pen); }
  void line(vec3 from, vec3 to, Pen first, Pen last);
  void arrow(vec3 from, vec3 to, Pen pen);
  void box(vec3 low, vec3 high, Pen pen);

  /// The arc `center + ahead·cos + side·sin` that is `angle` radians wide, about `ahead`.
  void arc(vec3 center, vec3 ahead, vec3 side, float angle, Pen pen);
  /// Fills the circular sector of the same arc as `arc` draws.
  void sector(vec3 center, vec3 ahead, vec3 side, float angle, vec4 color);

  // These face the camera.
  void ring(vec3 center, float radius, Pen pen);
  void disk(vec3 center, float radius, vec4 color);

  /// Adds a label at `to`, on the side away from `from`.
  void label(vec3 from, vec3 to, std::string text, vec3 color);

 private:
  vec4 clip(vec3 point) const { return camera_.to_clip() * vec4(point, 1); }

  const Camera& camera_;
  std::vector<Vertex> triangles_;
  std::vector<Label> labels_;
};

}  // namespace volery::draw
