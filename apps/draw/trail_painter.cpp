#include "draw/trail_painter.hpp"

namespace volery::draw {
namespace {

// Each segment is a strip of four corners, which is widened on the screen as `Sketch::line` does.
constexpr const char* kTrailVertex = R"(
layout(location = 0) in vec3 a_newer;
layout(location = 1) in vec3 a_older;
layout(location = 2) in vec2 a_ages;
layout(location = 3) in vec4 a_color;
uniform mat4 u_to_clip;
uniform vec2 u_picture;   // in pixels
uniform vec2 u_ages;      // of the trail's head and its end, in seconds
uniform float u_nearest;  // the near plane's w
uniform float u_width;    // in pixels, where w is 1
out vec4 v_color;

void main() {
  vec2 ages = clamp(a_ages, u_ages.x, u_ages.y);
  vec2 shares = (ages - a_ages.x) / (a_ages.y - a_ages.x);
  vec4 a = u_to_clip * vec4(mix(a_newer, a_older, shares.x), 1.0);
  vec4 b = u_to_clip * vec4(mix(a_newer, a_older, shares.y), 1.0);
  v_color = vec4(0.0);
  gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
  if (ages.y <= ages.x || max(a.w, b.w) <= u_nearest) return;
  if (a.w < u_nearest) a = mix(a, b, (u_nearest - a.w) / (b.w - a.w));
  if (b.w < u_nearest) b = mix(b, a, (u_nearest - b.w) / (a.w - b.w));
  vec2 along = (b.xy / b.w - a.xy / a.w) * u_picture;
  if (dot(along, along) < 1e-12) return;

  bool is_older = gl_VertexID >= 2;
  vec4 end = is_older ? b : a;
  float faded = ((is_older ? ages.y : ages.x) - u_ages.x) / (u_ages.y - u_ages.x);
  float width = min(u_width / end.w, 12.0) * (1.0 - 0.6 * faded);
  vec2 side = normalize(vec2(-along.y, along.x)) / u_picture * (gl_VertexID % 2 == 0 ? 1.0 : -1.0);
  // A line under a pixel wide would break up, so it fades instead.
  gl_Position = end + vec4(side * max(width, 1.0) * end.w, 0.0, 0.0);
  v_color = vec4(a_color.rgb, 0.45 * (1.0 - faded) * min(width, 1.0));
})";

constexpr const char* kTrailFragment = R"(
in vec4 v_color;
out vec4 o_color;
void main() { o_color = v_color; })";

}  // namespace

TrailPainter::Batch::Batch() {
  array.attach(segments, {{3}, {3}, {2}, {4, GL_UNSIGNED_BYTE}}, true);
}

TrailPainter::TrailPainter() : program_(kTrailVertex, kTrailFragment) {}

void TrailPainter::upload(const Studio& studio) {
  batches_.resize(studio.look().species.size());
  for (std::uint32_t species = 0; species < batches_.size(); ++species) {
    studio.trails().list(species, studio.look(), studio.cache().bounds, studio.boids(), segments_);
    std::unique_ptr<Batch>& batch = batches_[species];
    if (segments_.empty()) {
      batch.reset();
      continue;
    }
    if (!batch) batch = std::make_unique<Batch>();
    batch->segments.fill(segments_);
    batch->count = static_cast<int>(segments_.size());
  }
  uploaded_ = studio.reads();
}

void TrailPainter::paint(const Studio& studio) {
  if (uploaded_ != studio.reads()) upload(studio);
  const Camera& camera = studio.camera;
  program_.use();
  program_.set("u_to_clip", camera.to_clip());
  program_.set("u_picture", camera.size());
  program_.set("u_nearest", camera.nearest());
  const float head = (1 - studio.interpolation()) * static_cast<float>(studio.cache().dt);
  for (std::size_t species = 0; species < batches_.size(); ++species) {
    if (!batches_[species]) continue;
    const SpeciesLook& look = studio.look().species[species];
    program_.set("u_ages", vec2(head, head + look.trail));
    program_.set("u_width", 0.22F * look.size * camera.magnification());
    batches_[species]->array.bind();
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, batches_[species]->count);
  }
}

}  // namespace volery::draw
