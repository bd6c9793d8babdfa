#include "draw/overlays.hpp"

#include <algorithm>
#include <set>

#include "volery/debug.hpp"

namespace volery::draw {
namespace {

constexpr float kSmallestCell = 4;  // pixels; finer lines would be a wash
constexpr std::size_t kMaxBoxes = 4000;

/// Whether a box is in view, and large enough to make out.
bool shows(const Camera& camera, vec3 low, vec3 high) {
  const vec3 center = (low + high) / 2.0F;
  const float pixels = distance(low, high) / camera.pixel_at(center);
  const std::optional<vec2> pixel = camera.pixel_of(center);
  return pixel && pixels >= kSmallestCell &&
         all(lessThan(abs(*pixel - camera.size() / 2.0F), camera.size() / 2.0F + pixels));
}

void sketch_flat_grid(Sketch& sketch, const debug::SpatialIndex::Grid& grid, Pen pen) {
  const Camera& camera = sketch.camera();
  const vec2 per_length(to_glm(grid.cells_per_unit));
  const vec2 origin(to_glm(grid.origin));
  const vec2 seen_low = vec2(camera.point_at({0, camera.size().y}, {})) - origin;
  const vec2 seen_high = vec2(camera.point_at({camera.size().x, 0}, {})) - origin;
  const vec2 first = max(vec2(grid.first[0], grid.first[1]), floor(seen_low * per_length));
  const vec2 last = min(vec2(grid.last[0] + 1, grid.last[1] + 1), ceil(seen_high * per_length));
  if (!(per_length.x > 0 && per_length.y > 0)) return;
  // Rows are cut into cells that are far narrower than they are high. The lines that make squares
  // are bold, and those between them faint.
  const vec2 bold_every(std::max(std::round(per_length.x / per_length.y), 1.F), 1);
  const Pen faint{vec4(vec3(pen.color), pen.color.a / 5), pen.width};
  for (int k = 0; k < 2; ++k) {
    const float pixels = 1 / (per_length[k] * camera.pixel_at({}));
    if (pixels * bold_every[k] < kSmallestCell) continue;
    for (int line = 0; static_cast<float>(line) <= last[k] - first[k]; ++line) {
      vec2 from = first;
      vec2 to = last;
      from[k] = to[k] = first[k] + static_cast<float>(line);
      const bool is_bold = std::fmod(from[k], bold_every[k]) == 0;
      if (is_bold || pixels >= 3 * kSmallestCell)
        sketch.line(vec3(origin + from / per_length, 0), vec3(origin + to / per_length, 0),
                    is_bold ? pen : faint);
    }
  }
}

/// In 3D a whole grid would hide the flock, so only cells that hold a boid are drawn.
void sketch_filled_cells(Sketch& sketch, const Studio& studio,
                         const debug::SpatialIndex::Grid& grid, Pen pen) {
  const vec3 per_length = to_glm(grid.cells_per_unit);
  const vec3 origin = to_glm(grid.origin);
  std::set<Vector> drawn;
  for (const DrawnBoid& boid : studio.boids()) {
    if (boid.species != studio.species) continue;
    const vec3 cell = floor((to_glm(boid.position) - origin) * per_length);
    const vec3 low = origin + cell / per_length;
    const vec3 high = low + 1.0F / per_length;
    if (shows(sketch.camera(), low, high) && drawn.insert(from_glm(cell).at).second)
      sketch.box(low, high, pen);
    if (drawn.size() == kMaxBoxes) return;
  }
}

void sketch_tree(Sketch& sketch, std::vector<debug::Aabb> boxes, Pen pen) {
  std::erase_if(boxes, [&](const debug::Aabb& box) {
    return !shows(sketch.camera(), to_glm(box.low), to_glm(box.high));
  });
  std::stable_sort(boxes.begin(), boxes.end(), [](const debug::Aabb& a, const debug::Aabb& b) {
    return largest(Vec3f(a.high) - a.low) > largest(Vec3f(b.high) - b.low);
  });
  boxes.resize(std::min(boxes.size(), kMaxBoxes));
  for (const debug::Aabb& box : boxes) sketch.box(to_glm(box.low), to_glm(box.high), pen);
}

void sketch_index(Sketch& sketch, Studio& studio) {
  std::optional<debug::SpatialIndex> index = debug::spatial_index(studio.world(), studio.species);
  if (!index) return;
  const bool flat = sketch.camera().flat();
  const Pen pen{ink(studio.look(), flat ? 0.25F : 0.13F), boldness(sketch.camera())};
  if (index->kind == debug::SpatialIndex::Kind::kTree) {
    sketch_tree(sketch, std::move(index->nodes), pen);
  } else if (index->kind == debug::SpatialIndex::Kind::kBruteForce) {
    sketch.box(to_glm(index->bounds.low), to_glm(index->bounds.high),
               {ink(studio.look(), 0.5F), pen.width});
  } else if (flat) {
    sketch_flat_grid(sketch, index->grid, pen);
  } else {
    sketch_filled_cells(sketch, studio, index->grid, pen);
  }
}

/// Places for arrows, on the plane that faces the camera through the point that it looks at.
struct ArrowField {
  ArrowField(const Camera& camera, const WorldBounds& bounds, float rows) {
    const float gap = std::max(camera.size().y / rows, 16.0F);
    spacing = gap * camera.pixel_at(camera.viewpoint().at);
    const glm::ivec2 counts(camera.size() / gap + 1.0F);
    for (int i = 0; i < counts.x * counts.y; ++i) {
      const vec2 pixel = (vec2(i % counts.x, i / counts.x) + 0.5F) * gap;
      const vec3 point = camera.point_at(pixel, camera.viewpoint().at);
      if (bounds.confined(point) == point) points.push_back(from_glm(point).at);
    }
  }

  /// `arrow` is in spacings.
  void draw(Sketch& sketch, std::size_t i, vec3 arrow, vec4 color) const {
    const vec3 half = arrow * (spacing / 2);
    sketch.arrow(to_glm(points[i]) - half, to_glm(points[i]) + half,
                 {color, 1.3F * boldness(sketch.camera())});
  }

  std::vector<Vector> points;
  float spacing;
};

void sketch_turbulence(Sketch& sketch, Studio& studio) {
  const float weight = std::abs(studio.cache().species[studio.species].turbulence);
  if (weight == 0) return;
  const ArrowField field(sketch.camera(), studio.cache().bounds, 22);
  const std::vector<Vector> pushes =
      debug::sample_turbulence(studio.world(), studio.species, field.points);
  for (std::size_t i = 0; i < pushes.size(); ++i)
    field.draw(sketch, i, to_glm(pushes[i]) * (1.1F / weight),
               vec4(color_of_share("turbulence"), 0.7F));
}

/// An arrow is faint where the goal is in sight, and there is none where no way leads to it.
void sketch_routes(Sketch& sketch, Studio& studio) {
  const ArrowField field(sketch.camera(), studio.cache().bounds, 32);
  for (const SceneCache::Goal& goal : studio.cache().goals) {
    if (!goal.has_route) continue;
    const std::vector<debug::RouteSample> samples =
        debug::sample_route(studio.world(), goal.path, studio.species, field.points);
    for (std::size_t i = 0; i < samples.size(); ++i)
      if (samples[i].direction != Vector{})
        field.draw(sketch, i, to_glm(samples[i].direction) * 0.7F,
                   vec4(color_of_share("goals"), samples[i].detour ? 0.8F : 0.3F));
  }
}

void sketch_ball(Sketch& sketch, const SceneCache::Sphere& ball, vec3 color) {
  sketch.disk(ball.center, ball.radius, vec4(color, 0.07F));
  sketch.ring(ball.center, ball.radius, {vec4(color, 0.5F), boldness(sketch.camera())});
}

void sketch_sites(Sketch& sketch, const Studio& studio) {
  constexpr std::size_t kMaxSpotsShown = 2000;
  const SceneCache& cache = studio.cache();
  const float width = boldness(sketch.camera());
  for (const SceneCache::Sphere& emitter : cache.emitters)
    sketch_ball(sketch, emitter, color_of_share("cohesion"));
  for (const SceneCache::Sphere& sink : cache.sinks)
    sketch_ball(sketch, sink, color_of_share("separation"));
  for (const SceneCache::Perch& perch : cache.perches) {
    if (perch.is_line)
      sketch.line(to_glm(perch.spots.front()), to_glm(perch.spots.back()),
                  {ink(studio.look(), 0.5F), width});
    for (std::size_t i = 0; !perch.is_line && i < std::min(perch.spots.size(), kMaxSpotsShown); ++i)
      sketch.disk(to_glm(perch.spots[i]),
                  1.5F * width * sketch.camera().pixel_at(to_glm(perch.spots[i])),
                  ink(studio.look(), 0.5F));
  }
}

/// The curve, with the tube's outline as the camera sees it.
void sketch_stream(Sketch& sketch, const SceneCache::Goal& goal, vec3 color) {
  const Camera& camera = sketch.camera();
  const std::size_t stride = goal.curve.size() / 512 + 1;
  if (goal.curve.empty()) return;
  std::array<vec3, 3> before{};
  for (std::size_t i = 0; i + 1 < goal.curve.size() + stride; i += stride) {
    const std::size_t at = std::min(i, goal.curve.size() - 1),
                      from = std::max<std::size_t>(at, 1) - 1;
    const vec3 point = to_glm(goal.curve[at]);
    const vec3 side =
        cross(to_glm(goal.curve[from + 1]) - to_glm(goal.curve[from]), camera.ahead());
    const vec3 edge = length(side) > 0 ? normalize(side) * (goal.width / 2) : vec3(0);
    const std::array<vec3, 3> now{point, point + edge, point - edge};
    for (std::size_t k = 0; i > 0 && k < now.size(); ++k)
      sketch.line(before[k], now[k], {vec4(color, k == 0 ? 0.4F : 0.12F), boldness(camera)});
    before = now;
  }
}

}  // namespace

vec3 marker_of(Studio& studio, const SceneCache::Goal& goal) {
  return to_glm(goal.curve.empty() ? debug::goal_position(studio.world(), goal.path)
                                   : goal.curve[0]);
}

void sketch_guides(Sketch& sketch, Studio& studio) {
  const Camera& camera = sketch.camera();
  const SceneCache& cache = studio.cache();
  const float width = boldness(camera);
  sketch.box(cache.bounds.low, cache.bounds.high, {ink(studio.look(), 0.16F), width});
  sketch_sites(sketch, studio);
  for (const SceneCache::Goal& goal : cache.goals) {
    const vec3 at = marker_of(studio, goal);
    const vec3 color = goal.repels ? vec3(1, 0.45F, 0.4F) : color_of_share("goals");
    const std::vector<Vec3d>& path = goal.waypoints;
    sketch_stream(sketch, goal, color);
    for (std::size_t k = 0; goal.curve.empty() && k + (goal.loops ? 0 : 1) < path.size(); ++k)
      sketch.line(to_glm(path[k]), to_glm(path[(k + 1) % path.size()]),
                  {vec4(color, 0.25F), width});
    sketch.disk(at, 3.5F * width * camera.pixel_at(at), vec4(color, 1));
    sketch.ring(at, 8 * width * camera.pixel_at(at), {vec4(color, 0.7F), 1.5F * width});
    if (std::isinf(goal.radius)) continue;
    sketch.disk(at, goal.radius, vec4(color, 0.05F));
    sketch.ring(at, goal.radius, {vec4(color, 0.25F), width});
  }
}

void sketch_overlays(Sketch& sketch, Studio& studio) {
  if (studio.look().guides) sketch_guides(sketch, studio);
  if (studio.show_index) sketch_index(sketch, studio);
  if (studio.show_turbulence) sketch_turbulence(sketch, studio);
  if (studio.show_routes) sketch_routes(sketch, studio);
  if (studio.selected && studio.explaining && !studio.selection_is_out_of_view())
    sketch_why(sketch, studio, *studio.selected);
}

}  // namespace volery::draw
