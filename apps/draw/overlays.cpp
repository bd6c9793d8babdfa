#include "draw/overlays.hpp"

#include <algorithm>
#include <set>

#include "api/world_access.hpp"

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

void sketch_flat_grid(Sketch& sketch, const Cells& cells, Pen pen) {
  const Camera& camera = sketch.camera();
  const vec2 per_length(cells.axes[0].per_length, cells.axes[1].per_length);
  const vec2 origin(cells.axes[0].origin, cells.axes[1].origin);
  const vec2 seen_low = vec2(camera.point_at({0, camera.size().y}, {})) - origin;
  const vec2 seen_high = vec2(camera.point_at({camera.size().x, 0}, {})) - origin;
  const vec2 first =
      max(vec2(cells.axes[0].first, cells.axes[1].first), floor(seen_low * per_length));
  const vec2 last =
      min(vec2(cells.axes[0].last + 1, cells.axes[1].last + 1), ceil(seen_high * per_length));
  for (int k = 0; k < 2; ++k) {
    if (!(per_length[1 - k] > 0) || per_length[k] * camera.pixel_at({}) * kSmallestCell > 1)
      continue;
    for (int line = 0; static_cast<float>(line) <= last[k] - first[k]; ++line) {
      vec2 from = first;
      vec2 to = last;
      from[k] = to[k] = first[k] + static_cast<float>(line);
      sketch.line(vec3(origin + from / per_length, 0), vec3(origin + to / per_length, 0), pen);
    }
  }
}

/// In 3D a whole grid would hide the flock, so only cells that hold a boid are drawn.
void sketch_filled_cells(Sketch& sketch, const Studio& studio, const Cells& cells, Pen pen) {
  const vec3 per_length(cells.axes[0].per_length, cells.axes[1].per_length,
                        cells.axes[2].per_length);
  const vec3 origin(cells.axes[0].origin, cells.axes[1].origin, cells.axes[2].origin);
  std::set<std::array<int, 3>> drawn;
  for (const Boid& boid : studio.boids()) {
    if (boid.species != studio.species) continue;
    std::array<int, 3> cell{};
    for (int k = 0; k < 3; ++k) cell[k] = cells.axes[k].coordinate(boid.position[k]);
    const vec3 low = origin + to_glm(cell) / per_length;
    const vec3 high = low + 1.0F / per_length;
    if (shows(sketch.camera(), low, high) && drawn.insert(cell).second) sketch.box(low, high, pen);
    if (drawn.size() == kMaxBoxes) return;
  }
}

void sketch_tree(Sketch& sketch, std::vector<Box3f> boxes, Pen pen) {
  std::erase_if(boxes, [&](const Box3f& box) {
    return !shows(sketch.camera(), to_glm(box.low), to_glm(box.high));
  });
  std::stable_sort(boxes.begin(), boxes.end(), [](const Box3f& a, const Box3f& b) {
    return largest(a.size()) > largest(b.size());
  });
  boxes.resize(std::min(boxes.size(), kMaxBoxes));
  for (const Box3f& box : boxes) sketch.box(to_glm(box.low), to_glm(box.high), pen);
}

void sketch_index(Sketch& sketch, Studio& studio) {
  Engine& engine = WorldAccess::engine(studio.world());
  const SpeciesView& species = engine.view().species[studio.species];
  if (species.size == 0) return;
  const IndexView& index = species.index;
  const bool flat = sketch.camera().flat();
  const Pen pen{ink(studio.look(), flat ? 0.25F : 0.13F), boldness(sketch.camera())};
  if (index.kind == IndexKind::kTree) {
    sketch_tree(sketch, engine.cache.index(studio.species).node_boxes(), pen);
  } else if (index.kind == IndexKind::kBrute) {
    sketch.box(to_glm(index.bounds.low), to_glm(index.bounds.high),
               {ink(studio.look(), 0.5F), pen.width});
  } else if (flat) {
    sketch_flat_grid(sketch, index.cells, pen);
  } else {
    sketch_filled_cells(sketch, studio, index.cells, pen);
  }
}

/// Places for arrows, on the plane that faces the camera through the point that it looks at.
struct ArrowField {
  ArrowField(const Camera& camera, const Bounds& bounds, float rows) {
    const float gap = std::max(camera.size().y / rows, 16.0F);
    spacing = gap * camera.pixel_at(camera.viewpoint().at);
    const glm::ivec2 counts(camera.size() / gap + 1.0F);
    for (int i = 0; i < counts.x * counts.y; ++i) {
      const vec2 pixel = (vec2(i % counts.x, i / counts.x) + 0.5F) * gap;
      const Vec3f point = from_glm(camera.point_at(pixel, camera.viewpoint().at));
      if (bounds.confined(point) == point) points.push_back(point);
    }
  }

  /// `arrow` is in spacings.
  void draw(Sketch& sketch, std::size_t i, Vec3f arrow, vec4 color) const {
    const Vec3f half = arrow * (spacing / 2);
    sketch.arrow(to_glm(points[i] - half), to_glm(points[i] + half),
                 {color, 1.3F * boldness(sketch.camera())});
  }

  std::vector<Vec3f> points;
  float spacing;
};

void sketch_turbulence(Sketch& sketch, Studio& studio) {
  const Species& species = studio.model().species[studio.species];
  const auto weight = static_cast<float>(std::abs(species.role(species.start).turbulence.weight));
  if (weight == 0) return;
  const ArrowField field(sketch.camera(), studio.model().bounds, 22);
  const std::vector<Vec3f> pushes =
      turbulence_at(WorldAccess::engine(studio.world()), studio.species, field.points);
  for (std::size_t i = 0; i < pushes.size(); ++i)
    field.draw(sketch, i, pushes[i] * (1.1F / weight), vec4(color_of_share("turbulence"), 0.7F));
}

/// An arrow is faint where the goal is in sight, and there is none where no way leads to it.
void sketch_routes(Sketch& sketch, Studio& studio) {
  const StepView& world = WorldAccess::engine(studio.world()).view();
  const ArrowField field(sketch.camera(), world.bounds, 32);

  for (const GoalView& goal : world.goals) {
    const auto roles = studio.model().species[studio.species].roles();
    const auto pulled = std::find_if(roles.begin(), roles.end(),
                                     [&](const Role& role) { return goal.species[role.index]; });
    if (!goal.route.signposts || pulled == roles.end()) continue;
    const SolidSet solids = world.solids.stopping(pulled->index);
    for (std::size_t i = 0; i < field.points.size(); ++i) {
      const RouteView::Advice advice = goal.route.advice_at(Vec3d(field.points[i]), solids);
      const Vec3f straight(
          unit(world.bounds.nearest_image(Vec3d(goal.position - field.points[i]))));
      const vec3 color = color_of_share("goals");
      if (advice.kind == RouteView::Advice::kDetour)
        field.draw(sketch, i, advice.direction * 0.7F, vec4(color, 0.8F));
      if (advice.kind == RouteView::Advice::kStraight)
        field.draw(sketch, i, straight * 0.7F, vec4(color, 0.3F));
    }
  }
}

void sketch_ball(Sketch& sketch, vec3 at, double radius, vec3 color) {
  sketch.disk(at, static_cast<float>(radius), vec4(color, 0.07F));
  sketch.ring(at, static_cast<float>(radius), {vec4(color, 0.5F), boldness(sketch.camera())});
}

void sketch_sites(Sketch& sketch, const Studio& studio) {
  constexpr std::size_t kMaxSpotsShown = 2000;
  const Model& model = studio.model();
  const float width = boldness(sketch.camera());
  for (const Emitter& emitter : model.emitters)
    sketch_ball(sketch, to_glm(emitter.at), emitter.radius, color_of_share("cohesion"));
  for (const Sink& sink : model.sinks)
    sketch_ball(sketch, to_glm(sink.at), sink.radius, color_of_share("separation"));
  for (const Perch& perch : model.perches) {
    if (perch.along != Vec3f{})
      sketch.line(to_glm(perch.spots.front()), to_glm(perch.spots.back()),
                  {ink(studio.look(), 0.5F), width});
    for (std::size_t i = 0;
         perch.along == Vec3f{} && i < std::min(perch.spots.size(), kMaxSpotsShown); ++i)
      sketch.disk(to_glm(perch.spots[i]),
                  1.5F * width * sketch.camera().pixel_at(to_glm(perch.spots[i])),
                  ink(studio.look(), 0.5F));
  }
}

}  // namespace

void sketch_guides(Sketch& sketch, Studio& studio) {
  const Camera& camera = sketch.camera();
  const Model& model = studio.model();
  const float width = boldness(camera);
  sketch.box(to_glm(model.bounds.low), to_glm(model.bounds.high),
             {ink(studio.look(), 0.16F), width});
  sketch_sites(sketch, studio);
  if (model.goals.empty()) return;
  const std::span<const GoalView> goals = WorldAccess::engine(studio.world()).view().goals;
  for (std::size_t i = 0; i < model.goals.size(); ++i) {
    const Goal& goal = model.goals[i];
    const vec3 at = to_glm(goals[i].position);
    const vec3 color = goal.weight < 0 ? vec3(1, 0.45F, 0.4F) : color_of_share("goals");
    for (std::size_t k = 0; k + (goal.loop ? 0 : 1) < goal.path.size(); ++k)
      sketch.line(to_glm(goal.path[k]), to_glm(goal.path[(k + 1) % goal.path.size()]),
                  {vec4(color, 0.25F), width});
    sketch.disk(at, 3.5F * width * camera.pixel_at(at), vec4(color, 1));
    sketch.ring(at, 8 * width * camera.pixel_at(at), {vec4(color, 0.7F), 1.5F * width});
    if (std::isinf(goal.radius)) continue;
    sketch.disk(at, static_cast<float>(goal.radius), vec4(color, 0.05F));
    sketch.ring(at, static_cast<float>(goal.radius), {vec4(color, 0.25F), width});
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
