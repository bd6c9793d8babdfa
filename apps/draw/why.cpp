// The "why it turns" overlay.
#include <algorithm>

#include "draw/item_keys.hpp"
#include "draw/overlays.hpp"

namespace volery::draw {
namespace {

/// A boid that follows the whole flock sees too many to mark.
constexpr std::size_t kMaxMarked = 300;
constexpr int kMaxIdleRules = 5;

void sketch_vision(Sketch& sketch, const Studio& studio, const SceneCache::State& state,
                   const DrawnBoid& boid) {
  if (std::isinf(state.vision_radius)) return;
  const float radius = state.vision_radius;
  const bool at_rest = boid.velocity == Vector{};
  const float angle = at_rest ? kTurn : glm::radians(state.vision_angle);
  const Pen pen{ink(studio.look(), 0.45F), boldness(sketch.camera())};
  const vec3 at = studio.position_of(boid);
  const vec3 facing = boid.facing_at(studio.interpolation());

  // The cone is cut along the plane through its axis that best faces the camera.
  vec3 side = cross(facing, sketch.camera().ahead());
  side = length(side) > 1e-3F ? normalize(side) : sketch.camera().right();
  sketch.sector(at, facing * radius, side * radius, angle, ink(studio.look(), 0.09F));
  sketch.arc(at, facing * radius, side * radius, angle, pen);
  if (angle > 0.999F * kTurn) return;
  const vec3 rim_center = at + facing * radius * std::cos(angle / 2);
  const vec3 rim = side * radius * std::sin(angle / 2);
  sketch.line(at, rim_center + rim, pen);
  sketch.line(at, rim_center - rim, pen);
  if (!sketch.camera().flat()) sketch.arc(rim_center, rim, cross(facing, rim), kTurn, pen);
}

/// The radii within the vision's at which a rule starts or stops.
void sketch_zones(Sketch& sketch, const Scene& scene, const SceneCache::State& state,
                  const Explanation& why, vec3 at) {
  const auto draw = [&](float radius, std::string_view rule) {
    const vec3 color = color_of_share(rule);
    sketch.disk(at, radius, vec4(color, 0.1F));
    sketch.ring(at, radius, {vec4(color, 0.7F), boldness(sketch.camera())});
  };
  if (state.alignment_radius > 0) draw(state.alignment_radius, "alignment");
  if (state.separation_radius > 0) draw(state.separation_radius, "separation");
  // The shares name the pair rules that act on the boid in its state.
  for (const Explanation::Share& share : why.shares)
    if (share.name.starts_with("pairs."))
      draw(ItemKeys{scene, state.path + '.' + share.name}.number("radius"), share.name);
}

void sketch_seen(Sketch& sketch, const Studio& studio, vec3 at, const std::vector<Id>& ids,
                 vec4 color) {
  const Camera& camera = sketch.camera();
  for (std::size_t i = 0; i < std::min(ids.size(), kMaxMarked); ++i) {
    const std::optional<std::size_t> place = studio.find(ids[i]);
    if (!place) continue;
    const vec3 other = studio.position_of(studio.boids()[*place]);
    const vec3 offset = studio.cache().bounds.nearest_image(other - at);
    const float size = studio.look().species[studio.boids()[*place].species].size;
    sketch.line(at, at + offset, {color * vec4(1, 1, 1, 0.3F), boldness(camera)});
    sketch.ring(other, std::max(0.6F * size, 3 * camera.pixel_at(other)),
                {color, boldness(camera)});
  }
}

/// All arrows share one scale, at which the longest takes up a fixed part of the picture.
void sketch_shares(Sketch& sketch, const Look& look, vec3 at, const Explanation& why) {
  const Camera& camera = sketch.camera();
  float longest = length(to_glm(why.acceleration));
  for (const Explanation::Share& share : why.shares)
    longest = std::max(longest, length(to_glm(share.acceleration)));
  const float scale = 0.27F * camera.size().y * camera.pixel_at(at) / longest;
  const auto draw = [&](const std::string& name, const Vector& push, vec3 color, float width) {
    const vec3 tip = at + to_glm(push) * scale;
    sketch.arrow(at, tip, {vec4(color, 1), width * boldness(camera)});
    sketch.label(at, tip, name, color);
  };
  const auto acts = [](const Explanation::Share& share) { return share.acceleration != Vector{}; };
  if (std::count_if(why.shares.begin(), why.shares.end(), acts) > 1)
    draw("sum", why.acceleration, vec3(ink(look, 1)), 1.5F);
  for (const Explanation::Share& share : why.shares)
    if (acts(share)) draw(share.name, share.acceleration, color_of_share(share.name), 3);

  // The rules that ask for nothing are named behind the boid.
  const vec3 behind =
      length(to_glm(why.acceleration)) > 0 ? -normalize(to_glm(why.acceleration)) : -camera.up();
  int idle = 0;
  for (const Explanation::Share& share : why.shares)
    if (!acts(share) && idle++ < kMaxIdleRules)
      sketch.label(at, at + behind * 14.0F * camera.pixel_at(at), share.name + ": 0",
                   color_of_share(share.name));
}

/// A line each, down the picture's left edge.
void sketch_state(Sketch& sketch, const World& world, Id id, vec3 at) {
  std::vector<std::string> lines = world.endings(id);
  if (const std::string state = world.state(id); !state.empty())
    lines.insert(lines.begin(), "state: " + state);
  const Camera& camera = sketch.camera();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const vec2 pixel(
        4, 0.16F * camera.size().y + static_cast<float>(i) * std::max(camera.size().y / 29, 25.0F));
    sketch.label(camera.point_at(pixel - vec2(4, 0), at), camera.point_at(pixel, at), lines[i],
                 i == 0 ? vec3(1, 0.9F, 0.6F) : vec3(0.85F));
  }
}

}  // namespace

vec3 color_of_share(std::string_view name) {
  const std::string_view kind = name.substr(0, name.find('.'));
  if (kind == "separation") return {1, 0.42F, 0.36F};
  if (kind == "alignment") return {0.36F, 0.68F, 1};
  if (kind == "cohesion") return {0.42F, 0.88F, 0.52F};
  if (kind == "turbulence" || kind == "wander" || kind == "noise" || kind == "diffusion")
    return {0.78F, 0.6F, 1};
  if (kind == "goals" || kind == "formations" || kind == "chases" || kind == "prefers")
    return {1, 0.84F, 0.3F};
  if (kind == "flees") return {1, 0.5F, 0.8F};
  if (kind == "walls" || kind == "avoid" || kind == "obstacles") return {1, 0.64F, 0.25F};
  return {0.45F, 0.88F, 0.88F};
}

void sketch_why(Sketch& sketch, Studio& studio, Id id) {
  const Explanation why = studio.world().explain(id);
  const DrawnBoid& boid = studio.boids()[studio.find(id).value()];
  const vec3 at = studio.position_of(boid);
  const float width = boldness(sketch.camera());

  const SceneCache::State& state = studio.cache().species[boid.species].states[boid.state()];
  sketch_vision(sketch, studio, state, boid);
  sketch_zones(sketch, studio.world().scene(), state, why, at);
  const vec4 beam = studio.look().dark() ? vec4(1, 0.9F, 0.5F, 0.6F) : vec4(0.8F, 0.45F, 0, 0.8F);
  for (const Vector& ray : why.rays) sketch.line(at, at + to_glm(ray), {beam, width});
  sketch_seen(sketch, studio, at, why.flockmates, ink(studio.look(), 0.8F));
  sketch_seen(sketch, studio, at, why.strangers, vec4(color_of_share("separation"), 0.8F));
  sketch_shares(sketch, studio.look(), at, why);
  sketch_state(sketch, studio.world(), id, at);
  sketch.disk(at, 3.5F * width * sketch.camera().pixel_at(at), ink(studio.look(), 1));
}

}  // namespace volery::draw
