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
constexpr float kAddEvery = 30;

std::string unused_path(const Scene& scene, std::string_view section, std::string_view stem) {
  const std::vector<std::string> names = scene.names(section);
  for (int number = 1;; ++number) {
    const std::string name = fmt::format("{}{}", stem, number);
    if (std::find(names.begin(), names.end(), name) == names.end())
      return fmt::format("{}.{}", section, name);
  }
}

/// The solid under a pixel. Tanks and the ground are left out, as they lie under every pixel.
const SceneCache::Solid* solid_at(const Studio& studio, vec2 pixel) {
  const Camera& camera = studio.camera;
  const vec3 point = camera.point_at(pixel, camera.viewpoint().at);
  const vec3 from = camera.flat() ? point : camera.eye();
  const vec3 to = from + (point - from) * 1000.0F;
  for (const debug::RayHit& hit :
       debug::raycast_all(studio.world(), from_glm(from).at, from_glm(to).at)) {
    const SceneCache::Solid* solid = studio.cache().find_solid(studio.world().path(hit.obstacle));
    const SolidForm& form = solid->form;
    if (!form.inside && form.shape != Shape::kPlane && form.shape != Shape::kTerrain) return solid;
  }
  return nullptr;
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
  if (tool == Tool::kAdd) add_boids(pixel);
  if (tool == Tool::kObstacle || tool == Tool::kGoal) {
    grip_ = item_at(pixel);
    if (!grip_) grip_ = place_item(pixel);
  }
  if (tool == Tool::kDelete)
    if (const std::optional<Grip> item = item_at(pixel)) studio_.erase(item->path);
}

void Pointer::hold(vec2 pixel) {
  if (!using_) return;
  dragged_ = dragged_ || distance(pixel, pressed_at_) > kSlip;
  if (using_ == Tool::kAdd && distance(pixel, last_) < kAddEvery) return;
  const vec2 move = pixel - std::exchange(last_, pixel);
  if (using_ == Tool::kSelect && dragged_) studio_.camera.orbit(move);
  if (using_ == Tool::kAdd) add_boids(pixel);
  if (using_ == Tool::kAttract) push_boids(3);
  if (using_ == Tool::kScatter) push_boids(-8);
  if (grip_ && dragged_ && move != vec2(0)) drag_item(pixel);
}

void Pointer::release() {
  if (std::exchange(using_, std::nullopt) == Tool::kSelect && !dragged_)
    studio_.select(boid_at(pressed_at_));
  if (!pushed_.empty()) push_boids(0);
}

void Pointer::cancel() {
  dragged_ = true;
  release();
}

void Pointer::sketch(Sketch& sketch) const {
  const bool edits = tool == Tool::kObstacle || tool == Tool::kGoal || tool == Tool::kDelete;
  if (edits && !studio_.look().guides) sketch_guides(sketch, studio_);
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
    const vec3 position = to_glm(debug::goal_position(studio_.world(), goal.path));
    const std::optional<vec2> at = studio_.camera.pixel_of(position);
    if (at && distance(*at, pixel) < kGrasp) return Grip{goal.path, to_glm(goal.waypoints.front())};
  }
  if (const SceneCache::Solid* solid = solid_at(studio_, pixel))
    return Grip{solid->path, to_glm(studio_.world().placement(solid->path).position)};
  return {};
}

vec3 Pointer::place_at(vec2 pixel) const {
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
  std::vector<Boid> boids;
  for (int i = 0; i < kBoidsPerClick; ++i) {
    const vec3 way = direction();
    const vec3 wanted = place_at(pixel) + way * spread * std::sqrt(scatter(draws_++));
    if (const auto free =
            debug::find_free_point(studio_.world(), studio_.species, from_glm(wanted).at))
      boids.push_back({0, studio_.species, *free, from_glm(velocity).at});
  }
  studio_.world().add(boids);
  // The scene keeps count, so that its slider and a saved file agree with the picture.
  studio_.set("species." + species.name + ".count", studio_.world().count(studio_.species));
}

Pointer::Grip Pointer::place_item(vec2 pixel) {
  Scene scene = studio_.world().scene();
  const vec3 at = place_at(pixel);
  const bool goal = tool == Tool::kGoal;
  const std::string path = unused_path(scene, goal ? "goals" : "obstacles", goal ? "goal" : "ball");
  scene.set(path + ".at", value_of(at, studio_.world().dimensions()));
  if (goal && !studio_.look().guides)
    scene.set("world.look.guides", true);  // or it would be invisible
  if (!goal)
    scene.set(path + ".radius",
              rounded(0.05F * studio_.camera.size().y * studio_.camera.pixel_at(at)));
  studio_.set_scene(scene);
  return {path, at};
}

void Pointer::drag_item(vec2 pixel) {
  const Camera& camera = studio_.camera;
  const vec3 move = camera.point_at(pixel, grip_->at) - camera.point_at(pressed_at_, grip_->at);
  const vec3 at = kept_in(studio_.cache().bounds, grip_->at, grip_->at + move);
  const int dimensions = studio_.world().dimensions();
  Scene scene = studio_.world().scene();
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
  studio_.set_scene(scene);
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
