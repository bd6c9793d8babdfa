#include "draw/solid_painter.hpp"

#include <algorithm>

#include "draw/air.hpp"
#include "draw/solid_mesh.hpp"

namespace volery::draw {
namespace {

constexpr const char* kVertex = R"(
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
uniform float u_shadow;  // its length, or 0 for the solid itself
out vec3 v_position, v_normal;
void main() {
  v_position = a_position;
  if (u_shadow > 0.0) v_position = vec3(a_position.xy - u_sun.xy * u_shadow, -0.5 * u_eye.z);
  v_normal = a_normal;
  gl_Position = u_to_clip * vec4(v_position, 1.0);
})";

constexpr const char* kFragment = R"(
uniform vec3 u_color;
uniform float u_shadow, u_rough, u_grain, u_glass;
in vec3 v_position, v_normal;
out vec4 o_color;
void main() {
  vec3 normal = normalize(v_normal);
  vec2 spot = u_grain * (v_position.xz + v_position.y * vec2(0.43, 0.81));
  vec3 color = u_color * (1.0 + u_rough * (mottle(spot) - 0.5));
  color = lit(color, normal, v_position, u_rough > 0.0 ? 0.0 : 0.12);
  float rim = 1.0 - abs(dot(normal, normalize(v_position - u_eye)));
  o_color = vec4(hazy(color, v_position), u_glass > 0.0 ? 0.05 + 0.3 * rim * rim : 1.0);
  if (u_shadow > 0.0) o_color = vec4(0.0, 0.02, 0.03, 0.3);
})";

bool is_round(const Obstacle& obstacle) {
  return obstacle.shape == Shape::kSphere || obstacle.shape == Shape::kCapsule;
}

}  // namespace

SolidPainter::Piece::Piece(const Obstacle& source, const SolidLook& style, const Bounds& box)
    : obstacle(source), look(style), bounds(box) {
  const std::vector<SolidVertex> triangles = solid_mesh(obstacle, look.surface, bounds);
  if (bounds.dimensions == 2 && (obstacle.inside || obstacle.shape == Shape::kMesh)) {
    outline = outline_of(triangles);
    return;
  }
  count = static_cast<int>(triangles.size());
  vertices.fill(triangles);
  array.attach(vertices, {{3}, {3}});
}

SolidPainter::SolidPainter() : program_(in_air(kVertex), in_air(kFragment)) {}

void SolidPainter::update(const Studio& studio) {
  const Model& model = studio.model();
  pieces_.resize(model.obstacles.size());
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    const SolidLook& look = studio.look().solids[i];
    const auto fits = [&](const std::unique_ptr<Piece>& piece) {
      return piece && piece->obstacle == model.obstacles[i] && piece->look == look &&
             piece->bounds == model.bounds;
    };
    if (!fits(pieces_[i]))
      pieces_[i] = std::make_unique<Piece>(model.obstacles[i], look, model.bounds);
  }
}

void SolidPainter::draw(const Piece& piece, const Camera& camera, float shadow) const {
  if (piece.count == 0) return;
  const Obstacle& obstacle = piece.obstacle;
  const float size =
      is_round(obstacle) ? 2.5F * static_cast<float>(obstacle.radius) : camera.world_radius();
  program_.set("u_color", piece.look.color);
  program_.set("u_rough", piece.look.surface == Surface::kPlain ? 0 : 0.8F);
  program_.set("u_grain", 1 / size);
  program_.set("u_glass", obstacle.inside ? 1.0F : 0.0F);
  program_.set("u_shadow", shadow);
  piece.array.bind();
  glDrawArrays(GL_TRIANGLES, 0, piece.count);
}

void SolidPainter::paint(const Studio& studio, Sketch& sketch) {
  update(studio);
  const Camera& camera = studio.camera;
  use_in_air(program_, studio.look(), camera);
  for (const std::unique_ptr<Piece>& piece : pieces_) {
    const Obstacle& obstacle = piece->obstacle;
    for (std::size_t i = 0; i < piece->outline.size(); i += 2)
      sketch.line(piece->outline[i], piece->outline[i + 1], {vec4(piece->look.color, 1), 3});
    // A plane seen from its solid side would hide the whole world.
    const bool behind = obstacle.shape == Shape::kPlane && !camera.flat() &&
                        dot(camera.eye() - to_glm(obstacle.at), to_glm(obstacle.normal)) < 0;
    if (obstacle.inside || behind) continue;
    if (camera.flat() && is_round(obstacle))
      draw(*piece, camera, 0.5F * static_cast<float>(obstacle.radius));
    draw(*piece, camera, 0);
  }
}

void SolidPainter::paint_tanks(const Studio& studio) const {
  use_in_air(program_, studio.look(), studio.camera);
  glDepthMask(GL_FALSE);
  for (const std::unique_ptr<Piece>& piece : pieces_)
    if (piece->obstacle.inside) draw(*piece, studio.camera, 0);
  glDepthMask(GL_TRUE);
}

}  // namespace volery::draw
