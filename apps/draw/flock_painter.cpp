#include "draw/flock_painter.hpp"

#include <utility>

#include "draw/air.hpp"

namespace volery::draw {
namespace {

constexpr float kSmallestBody = 3;  // pixels

constexpr const char* kBodyVertex = R"(
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_swing;
layout(location = 3) in vec4 a_paint;
layout(location = 4) in vec3 a_fold;
layout(location = 5) in vec3 a_step;
layout(location = 6) in vec3 a_at;
layout(location = 7) in vec4 a_rotation;
layout(location = 8) in vec4 a_color;
layout(location = 9) in vec4 a_limbs;  // the phase, and the shares of swing, fold and step
uniform float u_size, u_gloss, u_lift;
uniform float u_shadow;  // 1 for the body's outline in 2D, and 2 for a patch on the ground
out vec4 v_color;

vec3 turned(vec3 v) {
  return v + 2.0 * cross(a_rotation.xyz, cross(a_rotation.xyz, v) + a_rotation.w * v);
}

void main() {
  float angle = 6.2831853 * a_limbs.x;
  float beat = sin(angle - a_swing.w) * 2.0 * a_limbs.y;
  vec3 own = a_position + a_swing.xyz * beat + a_fold * a_limbs.z + a_step * sin(angle) * a_limbs.w;
  vec3 point = a_at + turned(own * u_size + vec3(0.0, u_lift * a_color.a, 0.0));
  vec3 outward = vec3(sign(a_position.x), 0.0, 0.0);
  float tucked = min(4.0 * abs(a_fold.x), 1.0) * a_limbs.z;
  vec3 normal = normalize(a_normal + outward * a_normal.y * (1.5 * tucked - a_swing.y * beat));
  vec3 color = lit(mix(a_color.rgb, a_paint.rgb, a_paint.a), turned(normal), point, u_gloss);
  v_color = vec4(hazy(color, point), 1.0);
  if (u_shadow == 1.0) point = vec3(point.xy - u_sun.xy * 0.22 * u_size, -u_size);
  if (u_shadow > 0.0) v_color = vec4(0.0, 0.02, 0.03, u_shadow == 1.0 ? 0.3 : a_paint.a * a_color.a);
  gl_Position = u_to_clip * vec4(point, 1.0);
})";

constexpr const char* kBodyFragment = R"(
in vec4 v_color;
out vec4 o_color;
void main() { o_color = v_color; })";

// A point covers about as much as the body would. One too small to draw fades instead.
constexpr const char* kPointVertex = R"(
layout(location = 0) in vec3 a_at;
layout(location = 1) in vec4 a_color;
uniform float u_pixels;
out vec4 v_color;
out float v_width;
void main() {
  gl_Position = u_to_clip * vec4(a_at, 1.0);
  float width = min(0.55 * u_pixels / gl_Position.w, 30.0);
  v_width = max(width, 1.0);
  gl_PointSize = v_width + 1.0;
  v_color = vec4(hazy(a_color.rgb, a_at), clamp(width, 0.3, 1.0));
})";

constexpr const char* kPointFragment = R"(
in vec4 v_color;
in float v_width;
out vec4 o_color;
void main() {
  float inside = (0.5 - length(gl_PointCoord - 0.5)) * (v_width + 1.0);
  o_color = vec4(v_color.rgb, v_color.a * clamp(inside, 0.0, 1.0));
})";

/// As the shader's `a_limbs`, with the swing halved so that it fits a byte.
vec4 limbs_of(const Gesture& gesture, const BodyMesh& mesh) {
  if (mesh.walks) return {gesture.phase, gesture.stride() / 2, 1 - gesture.stride(), 0};
  return {gesture.phase, gesture.beat() / 2, gesture.folded(), gesture.stride() * gesture.folded()};
}

}  // namespace

FlockPainter::ShapeKind::ShapeKind(BodyMesh body, const Buffer& instances) : mesh(std::move(body)) {
  vertices.fill(mesh.vertices);
  array.attach(vertices, {{3}, {3}, {4}, {4}, {3}, {3}});
  array.attach(instances, {{3}, {4}, {4, GL_UNSIGNED_BYTE}, {4, GL_UNSIGNED_BYTE}}, true);
  corners.fill(mesh.corners);
}

FlockPainter::FlockPainter(std::size_t max_triangles)
    : max_triangles_(max_triangles),
      body_program_(in_air(kBodyVertex), kBodyFragment),
      point_program_(in_air(kPointVertex), kPointFragment),
      shadow_(shadow_mesh(), instances_) {
  point_array_.attach(points_, {{3}, {4, GL_UNSIGNED_BYTE}});
#ifndef __EMSCRIPTEN__
  glEnable(GL_PROGRAM_POINT_SIZE);  // WebGL has it always on
#endif
}

const FlockPainter::ShapeKind& FlockPainter::shape_of(Body body, bool flat) {
  std::unique_ptr<ShapeKind>& shape = shapes_[2 * static_cast<int>(body) + flat];
  if (!shape) shape = std::make_unique<ShapeKind>(body_mesh(body, flat), instances_);
  return *shape;
}

void FlockPainter::sort_out(const Studio& studio) {
  const Camera& camera = studio.camera;
  std::vector<std::size_t> firsts;  // each species' first batch
  std::size_t count = 0;
  for (const std::vector<SpeciesLook>& states : studio.look().states)
    firsts.push_back(std::exchange(count, count + states.size()));
  batches_.resize(count);
  count = 0;
  for (const std::vector<SpeciesLook>& states : studio.look().states) {
    for (const SpeciesLook& look : states) {
      Batch& batch = batches_[count++];
      batch.look = &look;
      batch.shape = &shape_of(look.body, camera.flat());
      batch.bodies.clear();
      batch.points.clear();
    }
  }

  const vec2 clip_per_length = 2 * camera.magnification() / camera.size();
  for (std::size_t i = 0; i < studio.boids().size(); ++i) {
    const Boid& boid = studio.boids()[i];
    const Pose& pose = studio.poses()[i];
    Batch& batch = batches_[firsts[boid.species] + studio.state_at(i)];
    const SpeciesLook& look = *batch.look;
    const vec4 clip = camera.to_clip() * vec4(to_glm(pose.position), 1);
    if (any(greaterThan(abs(vec2(clip)), clip.w + look.size * clip_per_length))) continue;
    const Gesture& gesture = studio.gestures()[i];
    const Bytes color = to_bytes(vec4(look.color_of(boid, pose), gesture.folded()));
    if (look.size * camera.magnification() < kSmallestBody * clip.w) {
      batch.points.push_back({pose.position, color});
    } else {
      batch.bodies.push_back({pose, color, to_bytes(limbs_of(gesture, batch.shape->mesh))});
    }
  }

  for (Batch& batch : batches_) {
    if (batch.bodies.size() * batch.shape->mesh.corners.size() / 3 <= max_triangles_) continue;
    for (const Instance& body : batch.bodies)
      batch.points.push_back({body.pose.position, body.color});
    batch.bodies.clear();
  }
}

void FlockPainter::paint_bodies(const Batch& batch, bool flat) {
  const SpeciesLook& look = *batch.look;
  const BodyMesh& mesh = batch.shape->mesh;
  const auto draw = [&](const ShapeKind& shape, float shadow, float lift) {
    body_program_.set("u_shadow", shadow);
    body_program_.set("u_lift", lift);
    shape.array.bind();
    glDrawElementsInstanced(GL_TRIANGLES, shape.mesh.corners.size(), GL_UNSIGNED_SHORT, nullptr,
                            batch.bodies.size());
  };
  body_program_.set("u_size", look.size);
  body_program_.set("u_gloss", mesh.gloss);
  instances_.fill(batch.bodies);
  if (flat && mesh.walks) draw(*batch.shape, 1, 0);
  // Whatever its size, a body's feet are where the ground is.
  draw(*batch.shape, 0, flat ? 0 : mesh.legs * look.size - look.radius);
  if (flat || !look.walks) return;
  glDepthMask(GL_FALSE);
  draw(shadow_, 2, 0.03F * look.size - look.radius);
  glDepthMask(GL_TRUE);
}

void FlockPainter::paint(const Studio& studio) {
  sort_out(studio);
  use_in_air(body_program_, studio.look(), studio.camera);
  for (const Batch& batch : batches_)
    if (!batch.bodies.empty()) paint_bodies(batch, studio.camera.flat());

  use_in_air(point_program_, studio.look(), studio.camera);
  point_array_.bind();
  glDepthMask(GL_FALSE);
  for (const Batch& batch : batches_) {
    if (batch.points.empty()) continue;
    point_program_.set("u_pixels", batch.look->size * studio.camera.magnification());
    points_.fill(batch.points);
    glDrawArrays(GL_POINTS, 0, batch.points.size());
  }
  glDepthMask(GL_TRUE);
}

}  // namespace volery::draw
