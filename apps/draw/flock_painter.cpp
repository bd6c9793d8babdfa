#include "draw/flock_painter.hpp"

#include "draw/air.hpp"

namespace volery::draw {
namespace {

constexpr float kSmallestBody = 3;  // pixels

constexpr const char* kBodyVertex = R"(
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_swing;
layout(location = 3) in vec4 a_paint;
layout(location = 4) in vec3 a_at;
layout(location = 5) in vec4 a_rotation;
layout(location = 6) in vec4 a_color;
uniform float u_size, u_beats, u_gloss, u_upright, u_shadow;
out vec4 v_color;

vec3 turned(vec3 v) {
  return v + 2.0 * cross(a_rotation.xyz, cross(a_rotation.xyz, v) + a_rotation.w * v);
}

void main() {
  vec3 facing = turned(vec3(0.0, 0.0, 1.0));
  vec3 up = turned(vec3(0.0, 1.0, 0.0));
  vec3 zenith = vec3(0.0, 1.0 - u_flat, u_flat);
  up = normalize(mix(up, zenith - facing * dot(zenith, facing), 0.99 * u_upright));
  mat3 frame = mat3(cross(up, facing), up, facing);

  float beat = sin(6.2831853 * fract(u_beats * (0.85 + 0.3 * a_color.a) + 37.0 * a_color.a) -
                   a_swing.w);
  vec3 point = a_at + frame * (a_position + a_swing.xyz * beat) * u_size;
  vec3 normal = normalize(a_normal - vec3(sign(a_position.x), 0.0, 0.0) * a_swing.y * beat * a_normal.y);
  vec3 color = lit(mix(a_color.rgb, a_paint.rgb, a_paint.a), frame * normal, point, u_gloss);
  v_color = vec4(hazy(color, point), 1.0);
  if (u_shadow > 0.0) {
    point = vec3(point.xy - u_sun.xy * 0.22 * u_size, -u_size);
    v_color = vec4(0.0, 0.02, 0.03, 0.3);
  }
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

}  // namespace

FlockPainter::Shape::Shape(BodyMesh body, const Buffer& instances) : mesh(std::move(body)) {
  vertices.fill(mesh.vertices);
  array.attach(vertices, {{3}, {3}, {4}, {4}});
  array.attach(instances, {{3}, {4}, {4, GL_UNSIGNED_BYTE}}, true);
  corners.fill(mesh.corners);
}

FlockPainter::FlockPainter(std::size_t most_triangles)
    : most_triangles_(most_triangles),
      body_program_(in_air(kBodyVertex), kBodyFragment),
      point_program_(in_air(kPointVertex), kPointFragment) {
  point_array_.attach(points_, {{3}, {4, GL_UNSIGNED_BYTE}});
#ifndef __EMSCRIPTEN__
  glEnable(GL_PROGRAM_POINT_SIZE);  // WebGL has it always on
#endif
}

const FlockPainter::Shape& FlockPainter::shape_of(Body body, bool flat) {
  std::unique_ptr<Shape>& shape = shapes_[2 * static_cast<int>(body) + flat];
  if (!shape) shape = std::make_unique<Shape>(body_mesh(body, flat), instances_);
  return *shape;
}

void FlockPainter::sort_out(const Studio& studio) {
  const Camera& camera = studio.camera;
  const std::vector<SpeciesLook>& looks = studio.look().species;
  batches_.resize(looks.size());
  for (Batch& batch : batches_) {
    batch.bodies.clear();
    batch.points.clear();
  }
  const vec2 clip_per_length = 2 * camera.magnification() / camera.size();
  for (std::size_t i = 0; i < studio.boids().size(); ++i) {
    const Boid& boid = studio.boids()[i];
    const Pose& pose = studio.poses()[i];
    const SpeciesLook& look = looks[boid.species];
    const vec4 clip = camera.to_clip() * vec4(to_glm(pose.position), 1);
    if (any(greaterThan(abs(vec2(clip)), clip.w + look.size * clip_per_length))) continue;
    const Bytes color = to_bytes(vec4(look.color_of(boid, pose), scatter(boid.id)));
    if (look.size * camera.magnification() < kSmallestBody * clip.w) {
      batches_[boid.species].points.push_back({pose.position, color});
    } else {
      batches_[boid.species].bodies.push_back({pose, color});
    }
  }
  for (std::size_t species = 0; species < looks.size(); ++species) {
    Batch& batch = batches_[species];
    const BodyMesh& mesh = shape_of(looks[species].body, camera.flat()).mesh;
    if (batch.bodies.size() * mesh.corners.size() / 3 <= most_triangles_) continue;
    for (const Instance& body : batch.bodies)
      batch.points.push_back({body.pose.position, body.color});
    batch.bodies.clear();
  }
}

void FlockPainter::paint_bodies(const Studio& studio, const SpeciesLook& look, const Batch& batch) {
  const Shape& shape = shape_of(look.body, studio.camera.flat());
  // Floats would make the beat jerky after hours, so its clock starts over now and then.
  const double beats = std::fmod(studio.clock() * shape.mesh.beats, 4096);
  body_program_.set("u_size", look.size);
  body_program_.set("u_beats", static_cast<float>(beats));
  body_program_.set("u_gloss", shape.mesh.gloss);
  body_program_.set("u_upright", shape.mesh.walks ? 1.0F : 0.0F);
  instances_.fill(batch.bodies);
  shape.array.bind();
  for (int shadow = shape.mesh.walks && studio.camera.flat(); shadow >= 0; --shadow) {
    body_program_.set("u_shadow", static_cast<float>(shadow));
    glDrawElementsInstanced(GL_TRIANGLES, shape.mesh.corners.size(), GL_UNSIGNED_SHORT, nullptr,
                            batch.bodies.size());
  }
}

void FlockPainter::paint(const Studio& studio) {
  sort_out(studio);
  const std::vector<SpeciesLook>& looks = studio.look().species;
  use_in_air(body_program_, studio.look(), studio.camera);
  for (std::size_t species = 0; species < looks.size(); ++species)
    if (!batches_[species].bodies.empty()) paint_bodies(studio, looks[species], batches_[species]);

  use_in_air(point_program_, studio.look(), studio.camera);
  point_array_.bind();
  glDepthMask(GL_FALSE);
  for (std::size_t species = 0; species < looks.size(); ++species) {
    if (batches_[species].points.empty()) continue;
    point_program_.set("u_pixels", looks[species].size * studio.camera.magnification());
    points_.fill(batches_[species].points);
    glDrawArrays(GL_POINTS, 0, batches_[species].points.size());
  }
  glDepthMask(GL_TRUE);
}

}  // namespace volery::draw
