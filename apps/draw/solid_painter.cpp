#include "draw/solid_painter.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "draw/air.hpp"
#include "draw/solid_mesh.hpp"
#include "volery/debug.hpp"

namespace volery::draw {
namespace {

constexpr const char* kVertex = R"(
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
uniform float u_shadow;  // its length, or 0 for the solid itself
uniform mat4 u_place;
out vec3 v_position, v_normal, v_own;
void main() {
  v_own = a_position;
  v_position = (u_place * vec4(a_position, 1.0)).xyz;
  if (u_shadow > 0.0) v_position = vec3(v_position.xy - u_sun.xy * u_shadow, -0.5 * u_eye.z);
  v_normal = mat3(u_place) * a_normal;
  gl_Position = u_to_clip * vec4(v_position, 1.0);
})";

constexpr const char* kFragment = R"(
uniform vec3 u_color;
uniform float u_shadow, u_rough, u_grain, u_glass;
in vec3 v_position, v_normal, v_own;
out vec4 o_color;
void main() {
  vec3 normal = normalize(v_normal);
  vec2 spot = u_grain * (v_own.xz + v_own.y * vec2(0.43, 0.81));
  vec3 color = u_color * (1.0 + u_rough * (mottle(spot) - 0.5));
  color = lit(color, normal, v_position, u_rough > 0.0 ? 0.0 : 0.12);
  float rim = 1.0 - abs(dot(normal, normalize(v_position - u_eye)));
  o_color = vec4(hazy(color, v_position), u_glass > 0.0 ? 0.05 + 0.3 * rim * rim : 1.0);
  if (u_shadow > 0.0) o_color = vec4(0.0, 0.02, 0.03, 0.3);
})";

mat4 matrix_of(const Placement& placement) {
  const auto [x, y, z, w] = placement.rotation;
  mat4 matrix = glm::mat4_cast(glm::quat(w, x, y, z));
  matrix[3] = vec4(to_glm(placement.position), 1);
  return matrix;
}

}  // namespace

SolidPainter::Piece::Piece(const Studio& studio, std::size_t solid)
    : form(studio.cache().solids[solid].form),
      surface(studio.look().solids[solid].surface),
      bounds(studio.cache().bounds) {
  const std::vector<SolidVertex> triangles =
      solid_mesh(studio.world(), studio.cache().solids[solid], surface, bounds);
  if (bounds.dimensions == 2 && (form.inside || form.shape == Shape::kMesh)) {
    outline = outline_of(triangles);
    return;
  }
  count = static_cast<int>(triangles.size());
  vertices.fill(triangles);
  array.attach(vertices, {{3}, {3}});
}

SolidPainter::SolidPainter() : program_(in_air(kVertex), in_air(kFragment)) {}

void SolidPainter::update(const Studio& studio) {
  const SceneCache& cache = studio.cache();
  pieces_.resize(cache.solids.size());
  instances_.clear();
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    if (!studio.look().solids[i].is_visible) continue;
    const SceneCache::Solid& solid = cache.solids[i];
    const mat4 place = matrix_of(studio.world().placement(solid.path));
    for (const Vector& offset : debug::periodic_images(studio.world(), solid.path)) {
      instances_.push_back({i, place});
      instances_.back().place[3] += vec4(to_glm(offset), 0);
    }
    const Surface surface = studio.look().solids[i].surface;
    const auto fits = [&](const std::shared_ptr<const Piece>& piece) {
      return piece && piece->form == solid.form && piece->surface == surface &&
             piece->bounds == cache.bounds;
    };
    if (fits(pieces_[i])) continue;
    const auto copy = std::find_if(pieces_.begin(), pieces_.end(), fits);
    pieces_[i] = copy != pieces_.end() ? *copy : std::make_shared<Piece>(studio, i);
  }
}

void SolidPainter::draw(const Instance& instance, const Studio& studio, float shadow) const {
  const std::size_t solid = instance.solid;
  const Piece& piece = *pieces_[solid];
  if (piece.count == 0) return;
  const bool grass = piece.surface == Surface::kGrass;
  const float size =
      piece.form.is_round() && !grass ? 2.5F * piece.form.radius : studio.camera.world_radius();
  program_.set("u_place", instance.place);
  program_.set("u_color", studio.look().solids[solid].color);
  program_.set("u_rough", piece.surface == Surface::kPlain ? 0 : 0.8F);
  program_.set("u_grain", 1 / size);
  program_.set("u_glass", piece.form.inside ? 1.0F : 0.0F);
  program_.set("u_shadow", shadow);
  piece.array.bind();
  glDrawArrays(GL_TRIANGLES, 0, piece.count);
}

void SolidPainter::paint(const Studio& studio, Sketch& sketch) {
  update(studio);
  const Camera& camera = studio.camera;
  use_in_air(program_, studio.look(), camera);
  for (const Instance& instance : instances_) {
    const std::size_t solid = instance.solid;
    const SolidForm& form = pieces_[solid]->form;
    const std::vector<vec3>& outline = pieces_[solid]->outline;
    const auto placed = [&](vec3 point) { return vec3(instance.place * vec4(point, 1)); };
    for (std::size_t i = 0; i < outline.size(); i += 2)
      sketch.line(placed(outline[i]), placed(outline[i + 1]),
                  {vec4(studio.look().solids[solid].color, 1), 3});
    // A plane seen from its solid side would hide the whole world.
    const bool behind = form.shape == Shape::kPlane && !camera.flat() &&
                        dot(camera.eye() - placed({}), placed(form.normal) - placed({})) < 0;
    if (form.inside || behind) continue;
    if (camera.flat() && form.is_round()) draw(instance, studio, 0.5F * form.radius);
    draw(instance, studio, 0);
  }
}

void SolidPainter::paint_tanks(const Studio& studio) const {
  use_in_air(program_, studio.look(), studio.camera);
  glDepthMask(GL_FALSE);
  for (const Instance& instance : instances_)
    if (pieces_[instance.solid]->form.inside) draw(instance, studio, 0);
  glDepthMask(GL_TRUE);
}

}  // namespace volery::draw
