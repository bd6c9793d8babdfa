#include "draw/flock_painter.hpp"

#include "draw/boid_shaders.hpp"

namespace volery::draw {
namespace {

constexpr const char* kBodyVertex = R"(
layout(location = 8) in vec3 a_position;
layout(location = 9) in vec3 a_normal;
layout(location = 10) in vec4 a_swing;
layout(location = 11) in vec4 a_paint;
layout(location = 12) in vec3 a_fold;
layout(location = 13) in vec3 a_step;
uniform float u_size, u_gloss, u_lift;
uniform float u_shadow;  // 1 for the body's outline in 2D, and 2 for a patch on the ground
out vec4 v_color;

void main() {
  vec4 rotation = rotation_now();
  vec4 paint = mix(a_last_color, a_first_color, u_back);
  vec4 limbs = mix(a_last_limbs, a_first_limbs, u_back);
  float angle = 6.2831853 * fract(a_turn.w - a_travel.w * u_back);
  float beat = sin(angle - a_swing.w) * 2.0 * limbs.x;
  vec3 own = a_position + a_swing.xyz * beat + a_fold * limbs.y + a_step * sin(angle) * limbs.z;
  vec3 offset = (own * u_size + vec3(0.0, u_lift * limbs.w, 0.0)) * paint.a;
  vec3 point = place_of(a_at, a_travel.xyz) + turned(rotation, offset);
  vec3 outward = vec3(sign(a_position.x), 0.0, 0.0);
  float tucked = min(4.0 * abs(a_fold.x), 1.0) * limbs.y;
  vec3 normal = normalize(a_normal + outward * a_normal.y * (1.5 * tucked - a_swing.y * beat));
  vec3 color = lit(mix(paint.rgb, a_paint.rgb, a_paint.a), turned(rotation, normal), point, u_gloss);
  v_color = vec4(hazy(color, point), 1.0);
  if (u_shadow == 1.0) point = vec3(point.xy - u_sun.xy * 0.22 * u_size, -u_size);
  if (u_shadow > 0.0) v_color = vec4(0.0, 0.02, 0.03, u_shadow == 1.0 ? 0.3 : a_paint.a * limbs.w);
  gl_Position = u_to_clip * vec4(point, 1.0);
})";

constexpr const char* kBodyFragment = R"(
in vec4 v_color;
out vec4 o_color;
void main() { o_color = v_color; })";

// A point covers about as much as the body would. One too small to draw fades instead.
constexpr const char* kPointVertex = R"(
layout(location = 0) in vec3 a_at;
layout(location = 1) in vec3 a_travel;
layout(location = 2) in vec4 a_first_color;
layout(location = 3) in vec4 a_last_color;
uniform float u_pixels;
out vec4 v_color;
out float v_width;
void main() {
  vec3 at = place_of(a_at, a_travel);
  vec4 paint = mix(a_last_color, a_first_color, u_back);
  gl_Position = u_to_clip * vec4(at, 1.0);
  float width = min(0.55 * u_pixels / gl_Position.w, 30.0);
  v_width = max(width, 1.0);
  gl_PointSize = v_width + 1.0;
  v_color = vec4(hazy(paint.rgb, at), paint.a * clamp(width, 0.3, 1.0));
})";

constexpr const char* kPointFragment = R"(
in vec4 v_color;
in float v_width;
out vec4 o_color;
void main() {
  float inside = (0.5 - length(gl_PointCoord - 0.5)) * (v_width + 1.0);
  o_color = vec4(v_color.rgb, v_color.a * clamp(inside, 0.0, 1.0));
})";

}  // namespace

FlockPainter::InstancedMesh::InstancedMesh(const BodyMesh& body, const Buffer& instances)
    : mesh(body) {
  vertices.fill(mesh.vertices);
  attach_instances(array, instances);
  array.attach(vertices, {{3}, {3}, {4}, {4}, {3}, {3}});
  corners.fill(mesh.corners);
}

FlockPainter::UploadedBatch::UploadedBatch(const BodyMesh& mesh, const BodyMesh& shadow_mesh)
    : body(mesh, bodies), shadow(shadow_mesh, bodies) {
  point_array.attach(points, {{3}, {3}, kFourBytes, kFourBytes});
}

FlockPainter::FlockPainter(std::size_t max_triangles)
    : body_program_(instanced(kBodyVertex), kBodyFragment),
      point_program_(interpolating(kPointVertex), kPointFragment),
      shadow_mesh_(shadow_mesh()),
      batches_(max_triangles) {
#ifndef __EMSCRIPTEN__
  glEnable(GL_PROGRAM_POINT_SIZE);  // WebGL has it always on
#endif
}

void FlockPainter::upload() {
  uploaded_.resize(batches_.all().size());
  for (std::size_t i = 0; i < uploaded_.size(); ++i) {
    const FlockBatch& batch = batches_.all()[i];
    if (uploaded_[i] && !batch.look->model) uploaded_[i]->model.reset();
    if (batch.bodies.empty() && batch.points.empty()) continue;
    if (!uploaded_[i] || &uploaded_[i]->body.mesh != batch.mesh)
      uploaded_[i] = std::make_unique<UploadedBatch>(*batch.mesh, shadow_mesh_);
    uploaded_[i]->bodies.fill(batch.bodies);
    uploaded_[i]->points.fill(batch.points);
    if (batch.look->model) models_.upload(batch, uploaded_[i]->bodies, uploaded_[i]->model);
  }
}

void FlockPainter::paint_bodies(const FlockBatch& batch, const UploadedBatch& uploaded,
                                bool flat) const {
  const SpeciesLook& look = *batch.look;
  const BodyMesh& mesh = *batch.mesh;
  const auto draw = [&](const InstancedMesh& shape, float shadow, float lift) {
    body_program_.set("u_shadow", shadow);
    body_program_.set("u_lift", lift);
    shape.array.bind();
    glDrawElementsInstanced(GL_TRIANGLES, shape.mesh.corners.size(), GL_UNSIGNED_SHORT, nullptr,
                            batch.bodies.size());
  };
  body_program_.set("u_size", look.size);
  body_program_.set("u_gloss", mesh.gloss);
  if (flat && mesh.walks && !look.model) draw(uploaded.body, 1, 0);
  // Whatever its size, a body's feet are where the ground is.
  if (!look.model) draw(uploaded.body, 0, flat ? 0 : mesh.legs * look.size - look.radius);
  if (flat || !look.walks) return;
  glDepthMask(GL_FALSE);
  draw(uploaded.shadow, 2, 0.03F * look.size - look.radius);
  glDepthMask(GL_TRUE);
}

void FlockPainter::paint(const Studio& studio) {
  if (batches_.update(studio)) upload();
  const std::vector<FlockBatch>& batches = batches_.all();
  use_interpolating(body_program_, studio);
  for (std::size_t i = 0; i < batches.size(); ++i)
    if (!batches[i].bodies.empty()) paint_bodies(batches[i], *uploaded_[i], studio.camera.flat());
  // What shows through is painted last.
  for (const bool blended : {false, true})
    for (std::size_t i = 0; i < batches.size(); ++i)
      if (!batches[i].clips.empty())
        models_.paint(studio, batches[i], *uploaded_[i]->model, blended);

  use_interpolating(point_program_, studio);
  glDepthMask(GL_FALSE);
  for (std::size_t i = 0; i < batches.size(); ++i) {
    if (batches[i].points.empty()) continue;
    point_program_.set("u_pixels", batches[i].look->size * studio.camera.magnification());
    uploaded_[i]->point_array.bind();
    glDrawArrays(GL_POINTS, 0, batches[i].points.size());
  }
  glDepthMask(GL_TRUE);
}

}  // namespace volery::draw
