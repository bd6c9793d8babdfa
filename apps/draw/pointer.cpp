#include "draw/pointer.hpp"

#include <algorithm>

#include "api/world_access.hpp"
#include "base/text.hpp"
#include "draw/overlays.hpp"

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
const Obstacle* solid_at(const WorldState& world, const Camera& camera, vec2 pixel) {
  const vec3 point = camera.point_at(pixel, camera.viewpoint().at);
  const vec3 from = camera.flat() ? point : camera.eye();
  const Sweep ray{Vec3d(from_glm(from)), Vec3d(from_glm(point - from)) * 1000, 0};
  Box3d box{ray.from, ray.from};
  box.add(ray.at(1));
  const Obstacle* nearest = nullptr;
  double earliest = kInfinity;
  world.solids.set().for_each_in(box, [&](const SolidSet::Entry& entry, const Solid& solid) {
    const Obstacle& obstacle = world.model.obstacles[entry.obstacle];
    if (obstacle.inside || obstacle.shape == ShapeKind::kPlane ||
        obstacle.shape == ShapeKind::kTerrain)
      return;
    const std::optional<Hit> hit = solid.contains(ray.from) ? Hit{}
                                   : camera.flat()          ? std::nullopt
                                                            : solid.hit(ray);
    if (!hit || hit->time >= earliest) return;
    earliest = hit->time;
    nearest = &obstacle;
  });
  return nearest;
}

/// A point of the box, or no farther outside than it began. Open edges hold nothing back.
vec3 kept_in(const Bounds& bounds, vec3 from, vec3 to) {
  for (int k = 0; k < bounds.dimensions; ++k)
    if (bounds.edges[k] != Edge::kOpen)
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
  for (std::size_t i = 0; i < studio_.boids().size(); ++i) {
    const std::optional<vec2> at = studio_.camera.pixel_of(to_glm(studio_.poses()[i].position));
    if (!at || distance(*at, pixel) >= gap) continue;
    gap = distance(*at, pixel);
    nearest = studio_.boids()[i].id;
  }
  return nearest;
}

std::optional<Pointer::Grip> Pointer::item_at(vec2 pixel) const {
  Engine& engine = WorldAccess::engine(studio_.world());
  const std::span<const GoalView> goals = engine.view().goals;
  for (std::size_t i = 0; i < engine.model().goals.size(); ++i) {
    const std::optional<vec2> at = studio_.camera.pixel_of(to_glm(goals[i].position));
    if (at && distance(*at, pixel) < kGrasp)
      return Grip{engine.model().goals[i].name, to_glm(engine.model().goals[i].path.front())};
  }
  if (const Obstacle* solid = solid_at(engine.settled(), studio_.camera, pixel))
    return Grip{solid->name, to_glm(studio_.world().placement(solid->name).position)};
  return {};
}

vec3 Pointer::place_at(vec2 pixel) const {
  const vec3 point = studio_.camera.point_at(pixel, studio_.camera.viewpoint().at);
  return to_glm(studio_.model().bounds.confined(from_glm(point)));
}

float Pointer::reach() const {
  return studio_.camera.size().y * (using_ == Tool::kAttract ? 0.3F : 0.15F);
}

void Pointer::add_boids(vec2 pixel) {
  const WorldState& world = WorldAccess::state(studio_.world());
  const Species& species = world.model.species[studio_.species];
  const auto direction = [&] {
    const float z = studio_.camera.flat() ? 0 : 2 * scatter(draws_++) - 1;
    const float turn = kTurn * scatter(draws_++);
    return vec3(vec2(std::cos(turn), std::sin(turn)) * std::sqrt(1 - z * z), z);
  };
  const float spread = 2.5F * studio_.look().species[studio_.species].size;
  const vec3 velocity =
      direction() * static_cast<float>(species.speed.min + species.speed.max) / 2.0F;
  std::vector<Boid> boids;
  for (int i = 0; i < kBoidsPerClick; ++i) {
    const vec3 way = direction();
    const vec3 wanted = place_at(pixel) + way * spread * std::sqrt(scatter(draws_++));
    if (const auto free = free_point(world.solids.set().stopping(studio_.species),
                                     world.model.bounds.confined(from_glm(wanted))))
      boids.push_back({0, studio_.species, free->at, from_glm(velocity).at});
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
  const vec3 at = kept_in(studio_.model().bounds, grip_->at, grip_->at + move);
  const int dimensions = studio_.world().dimensions();
  Scene scene = studio_.world().scene();
  bool has_path = false;
  for (const Goal& goal : studio_.model().goals) {
    has_path = goal.name == grip_->path && goal.name.starts_with("goals.") &&
               !scene.get(goal.name + ".path").list().empty();
    if (!has_path) continue;
    Value::List corners;
    for (const Vec3d& corner : goal.path)
      corners.push_back(value_of(at + to_glm(corner - goal.path.front()), dimensions));
    scene.set(goal.name + ".path", corners);
    break;
  }
  if (!has_path) scene.set(grip_->path + ".at", value_of(at, dimensions));
  for (const Obstacle& solid : studio_.model().obstacles)
    if (solid.name == grip_->path &&
        (solid.shape == ShapeKind::kCapsule || solid.shape == ShapeKind::kCylinder))
      scene.set(solid.name + ".to", value_of(at + to_glm(solid.to - solid.at), dimensions));
  studio_.set_scene(scene);
}

/// Pulls the boids in reach toward the pointer's ray, at `pull` times their top speed per second.
void Pointer::push_boids(float pull) {
  const Camera& camera = studio_.camera;
  std::vector<Id> ids;
  std::vector<Id> pushed;
  std::vector<Vector> forces;
  for (const Boid& boid : studio_.boids()) {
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
  pushed_ = std::move(pushed);
}

}  // namespace volery::draw
