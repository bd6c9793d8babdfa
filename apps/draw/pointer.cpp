#include "draw/pointer.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "draw/overlays.hpp"
#include "volery/debug.hpp"

namespace volery::draw {
namespace {

// In pixels.
constexpr float kSlip = 4;    // a press that moves less is a click
constexpr float kGrasp = 14;  // how near a click must be to a small thing
constexpr float kAddEvery = 30, kStrokeEvery = 40;

constexpr float kBallRadius = 0.05F;  // as a share of the picture's height
constexpr std::string_view kGestureLabel = "pointer";

std::string unused_path(const Scene& scene, std::string_view section, std::string_view stem) {
  const std::vector<std::string> names = scene.names(section);
  for (int number = 1;; ++number) {
    const std::string name = fmt::format("{}{}", stem, number);
    if (std::find(names.begin(), names.end(), name) == names.end())
      return fmt::format("{}.{}", section, name);
  }
}

struct SolidHit {
  const SceneCache::Solid* solid;
  vec3 point;
};

/// The solids under a pixel, the nearest first. Tanks are left out, as the camera looks into them.
std::vector<SolidHit> solids_at(const Studio& studio, vec2 pixel) {
  const Camera& camera = studio.camera;
  const vec3 point = camera.point_at(pixel, camera.viewpoint().at);
  const vec3 from = camera.flat() ? point : camera.eye();
  const vec3 to = from + (point - from) * 1000.0F;
  std::vector<SolidHit> hits;
  for (const debug::RayHit& hit :
       debug::raycast_all(studio.world(), from_glm(from).at, from_glm(to).at)) {
    const SceneCache::Solid* solid = studio.cache().find_solid(studio.world().path(hit.obstacle));
    if (!studio.look().solids[solid - studio.cache().solids.data()].is_visible) continue;
    if (solid->form.inside || (hit.distance == 0 && !camera.flat())) continue;
    hits.push_back({solid, camera.flat() ? point : from + normalize(to - from) * hit.distance});
  }
  return hits;
}

/// The point of the first surface under a pixel of a 3D world, if that is within the world's edges.
std::optional<vec3> surface_at(const Studio& studio, vec2 pixel, std::string_view ignored = "") {
  if (studio.camera.flat()) return {};
  const WorldBounds& bounds = studio.cache().bounds;
  for (const auto& [solid, point] : solids_at(studio, pixel)) {
    if (solid->path == ignored) continue;
    // A floor lies on the box's own side, and so rounding may put its point outside.
    const vec3 inside = clamp(point, bounds.low, bounds.high);
    return distance(inside, point) < 1e-3F * length(bounds.size()) ? std::optional(inside)
                                                                   : std::nullopt;
  }
  return {};
}

/// A point of the box, or no farther outside than it began. Open edges hold nothing back.
vec3 kept_in(const WorldBounds& bounds, vec3 from, vec3 to) {
  for (int k = 0; k < bounds.dimensions; ++k)
    if (!bounds.open[k])
      to[k] =
          std::clamp(to[k], std::min(bounds.low[k], from[k]), std::max(bounds.high[k], from[k]));
  return to;
}

}  // namespace

void Pointer::press(vec2 pixel) {
  using_ = tool;
  pressed_at_ = last_ = pixel;
  dragged_ = false;
  grip_.reset();
  places_on_click_ = false;
  studio_.history().end_gesture();
  version_at_press_ = studio_.history().now().id;
  if (tool == Tool::kAdd) add_boids(pixel);
  if (tool == Tool::kStream) extend_stroke(pixel);
  if (tool == Tool::kObstacle || tool == Tool::kGoal) {
    grip_ = item_at(pixel);
    places_on_click_ = grip_ && !studio_.camera.flat() && studio_.cache().find_solid(grip_->path);
    if (!grip_) grip_ = place_item(pixel);
    grip_->ground = ground_under(*grip_);
  }
  if (tool == Tool::kDelete)
    if (const std::optional<Grip> item = item_at(pixel)) studio_.erase(item->path);
}

void Pointer::hold(vec2 pixel) {
  if (!using_) return;
  dragged_ = dragged_ || distance(pixel, pressed_at_) > kSlip;
  if (using_ == Tool::kAdd && distance(pixel, last_) < kAddEvery) return;
  if (using_ == Tool::kStream && distance(pixel, last_) < kStrokeEvery) return;
  const vec2 move = pixel - std::exchange(last_, pixel);
  if (using_ == Tool::kSelect && dragged_) studio_.camera.orbit(move);
  if (using_ == Tool::kAdd) add_boids(pixel);
  if (using_ == Tool::kStream) extend_stroke(pixel);
  if (using_ == Tool::kAttract) push_boids(3);
  if (using_ == Tool::kScatter) push_boids(-8);
  if (grip_ && dragged_ && move != vec2(0)) drag_item(pixel);
}

void Pointer::release() {
  if (std::exchange(using_, std::nullopt) == Tool::kSelect && !dragged_)
    studio_.select(boid_at(pressed_at_));
  if (!pushed_.empty()) push_boids(0);
  if (std::exchange(places_on_click_, false) && !dragged_) place_item(pressed_at_);
  if (!stroke_.empty()) place_stream();
}

void Pointer::cancel() {
  const bool was_down = down();
  dragged_ = true;
  stroke_.clear();
  release();
  History& history = studio_.history();
  while (was_down && history.now().id > version_at_press_ && !history.undoable().empty()) {
    studio_.undo();
    history.drop_redoable();
  }
}

void Pointer::sketch(Sketch& sketch) const {
  const bool edits = tool == Tool::kObstacle || tool == Tool::kGoal || tool == Tool::kDelete;
  if (edits && !studio_.look().guides) sketch_guides(sketch, studio_);
  for (std::size_t i = 1; i < stroke_.size(); ++i)
    sketch.line(stroke_[i - 1], stroke_[i], {vec4(color_of_share("goals"), 0.8F), 2.5F});
  if (using_ != Tool::kAttract && using_ != Tool::kScatter) return;
  const Camera& camera = studio_.camera;
  const vec3 at = camera.point_at(last_, camera.viewpoint().at);
  const vec3 color = color_of_share(using_ == Tool::kAttract ? "goals" : "flees");
  sketch.disk(at, reach() * camera.pixel_at(at), vec4(color, 0.06F));
  sketch.ring(at, reach() * camera.pixel_at(at), {vec4(color, 0.4F), 1.5F});
}

std::optional<Id> Pointer::boid_at(vec2 pixel) const {
  std::optional<Id> nearest;
  float gap = 3 * kGrasp;
  for (const DrawnBoid& boid : studio_.boids()) {
    const std::optional<vec2> at = studio_.camera.pixel_of(studio_.position_of(boid));
    if (!at || distance(*at, pixel) >= gap) continue;
    gap = distance(*at, pixel);
    nearest = boid.id;
  }
  return nearest;
}

std::optional<Pointer::Grip> Pointer::item_at(vec2 pixel) const {
  for (const SceneCache::Goal& goal : studio_.cache().goals) {
    if (tool != Tool::kDelete && goal.repels != (tool == Tool::kObstacle)) continue;
    const vec3 position = marker_of(studio_, goal);
    const std::optional<vec2> at = studio_.camera.pixel_of(position);
    if (at && distance(*at, pixel) < kGrasp) return Grip{goal.path, to_glm(goal.waypoints.front())};
  }
  if (tool == Tool::kGoal) return {};
  const std::vector<SolidHit> hits = solids_at(studio_, pixel);
  if (hits.empty()) return {};
  // The ground lies under every pixel, and hides what is below it.
  const SceneCache::Solid& solid = *hits.front().solid;
  if (solid.form.shape == Shape::kPlane || solid.form.shape == Shape::kTerrain) return {};
  return Grip{solid.path, to_glm(studio_.world().placement(solid.path).position)};
}

std::optional<vec3> Pointer::ground_under(const Grip& grip) const {
  const Camera& camera = studio_.camera;
  const std::optional<vec2> pixel = camera.pixel_of(grip.at);
  const std::optional<vec3> ground = pixel ? surface_at(studio_, *pixel, grip.path) : std::nullopt;
  const float reach = kBallRadius * camera.size().y * camera.pixel_at(grip.at);
  return ground && distance(*ground, grip.at) < reach ? ground : std::nullopt;
}

vec3 Pointer::place_at(vec2 pixel) const {
  if (const std::optional<vec3> surface = surface_at(studio_, pixel)) return *surface;
  const vec3 point = studio_.camera.point_at(pixel, studio_.camera.viewpoint().at);
  return studio_.cache().bounds.confined(point);
}

float Pointer::reach() const {
  return studio_.camera.size().y * (using_ == Tool::kAttract ? 0.3F : 0.15F);
}

void Pointer::add_boids(vec2 pixel) {
  const SceneCache::Species& species = studio_.cache().species[studio_.species];
  const auto direction = [&] {
    const float z = studio_.camera.flat() ? 0 : 2 * scatter(draws_++) - 1;
    const float turn = kTurn * scatter(draws_++);
    return vec3(vec2(std::cos(turn), std::sin(turn)) * std::sqrt(1 - z * z), z);
  };
  const float spread = 2.5F * studio_.look().species[studio_.species].size;
  const vec3 velocity = direction() * species.middle_speed;
  const vec3 center = place_at(pixel);
  std::vector<Boid> boids;
  for (int i = 0; i < kBoidsPerClick; ++i) {
    const vec3 way = direction();
    const vec3 wanted = center + way * spread * std::sqrt(scatter(draws_++));
    if (const auto free =
            debug::find_free_point(studio_.world(), studio_.species, from_glm(wanted).at))
      boids.push_back({0, studio_.species, *free, from_glm(velocity).at});
  }
  studio_.add_boids(boids, kGestureLabel);
}

Pointer::Grip Pointer::place_item(vec2 pixel) {
  Scene scene = studio_.document();
  const vec3 at = place_at(pixel);
  const bool goal = tool == Tool::kGoal;
  const std::string path = unused_path(scene, goal ? "goals" : "obstacles", goal ? "goal" : "ball");
  scene.set(path + ".at", value_of(at, studio_.world().dimensions()));
  if (goal && !studio_.look().guides)
    scene.set("world.look.guides", true);  // or it would be invisible
  if (!goal)
    scene.set(path + ".radius",
              rounded(kBallRadius * studio_.camera.size().y * studio_.camera.pixel_at(at)));
  studio_.set_scene(scene, kGestureLabel);
  return {path, at};
}

void Pointer::drag_item(vec2 pixel) {
  const Camera& camera = studio_.camera;
  vec3 move = camera.point_at(pixel, grip_->at) - camera.point_at(pressed_at_, grip_->at);
  if (const std::optional<vec3>& ground = grip_->ground) {
    const vec2 foot = camera.pixel_of(*ground).value_or(pressed_at_) + pixel - pressed_at_;
    if (const std::optional<vec3> surface = surface_at(studio_, foot, grip_->path))
      move = *surface - *ground;
  }
  const vec3 at = kept_in(studio_.cache().bounds, grip_->at, grip_->at + move);
  const int dimensions = studio_.world().dimensions();
  Scene scene = studio_.document();
  bool has_path = false;
  for (const SceneCache::Goal& goal : studio_.cache().goals) {
    has_path = goal.path == grip_->path && goal.has_path;
    if (!has_path) continue;
    Value::List corners;
    for (const Vec3d& corner : goal.waypoints)
      corners.push_back(value_of(at + to_glm(corner - goal.waypoints.front()), dimensions));
    scene.set(goal.path + ".path", corners);
    break;
  }
  if (!has_path) scene.set(grip_->path + ".at", value_of(at, dimensions));
  const SceneCache::Solid* solid = studio_.cache().find_solid(grip_->path);
  if (solid && solid->form.has_ends())
    scene.set(solid->path + ".to", value_of(at + solid->form.to, dimensions));
  studio_.set_scene(scene, kGestureLabel);
}

void Pointer::extend_stroke(vec2 pixel) {
  const WorldBounds& bounds = studio_.cache().bounds;
  const vec3 point = studio_.camera.point_at(pixel, studio_.camera.viewpoint().at);
  const vec3 inside = kept_in(bounds, bounds.low, point);
  if (stroke_.empty() || inside != stroke_.back()) stroke_.push_back(inside);
}

void Pointer::place_stream() {
  std::vector<vec3> points = std::exchange(stroke_, {});
  const Camera& camera = studio_.camera;
  const float pixel = camera.pixel_at(camera.viewpoint().at);
  // A loop that is drawn up to its start, or a little past that, would get a kink there.
  while (points.size() > 3 && distance(points.back(), points.front()) < 1.5F * kStrokeEvery * pixel)
    points.pop_back();
  if (points.size() < 3) return;
  Value::List path;
  for (const vec3& point : points) path.push_back(value_of(point, studio_.world().dimensions()));
  Scene scene = studio_.document();
  const std::string goal = unused_path(scene, "goals", "stream");
  scene.set(goal + ".path", path);
  scene.set(goal + ".width", rounded(2 * kBallRadius * camera.size().y * pixel, 3));
  scene.set(goal + ".species", studio_.cache().species[studio_.species].name);
  studio_.set_scene(scene, kGestureLabel);
}

/// Pulls the boids in reach toward the pointer's ray, at `pull` times their top speed per second.
void Pointer::push_boids(float pull) {
  const Camera& camera = studio_.camera;
  std::vector<Id> ids;
  std::vector<Id> pushed;
  std::vector<Vector> forces;
  for (const DrawnBoid& boid : studio_.boids()) {
    const vec2 offset = last_ - camera.pixel_of(to_glm(boid.position)).value_or(last_);
    vec3 force(0);
    if (pull != 0 && length(offset) > 0 && length(offset) < reach()) {
      force = normalize(camera.right() * offset.x - camera.up() * offset.y) * pull *
              studio_.look().species[boid.species].fastest;
      pushed.push_back(boid.id);
    } else if (!std::binary_search(pushed_.begin(), pushed_.end(), boid.id)) {
      continue;
    }
    ids.push_back(boid.id);
    forces.push_back(from_glm(force).at);
  }
  studio_.world().set_forces(ids, forces);
  std::sort(pushed.begin(), pushed.end());
  pushed_ = std::move(pushed);
}

}  // namespace volery::draw
