#include "culler.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/errors.hpp"

namespace volery::godot {
namespace {

/// How far a camera or light may move before the boids are culled again, in the scene's units.
constexpr double kSlack = 3;

constexpr std::size_t kMostPlanes = 16;

std::vector<glm::dvec3> observers_of(const Scene& scene) {
  std::vector<glm::dvec3> places;
  for (const std::string& name : scene.names("observers")) {
    const auto [x, y, z] = scene.get("observers." + name + ".at").vector();
    places.emplace_back(x, y, z);
  }
  return places;
}

/// Finds a flock's box and whether it sleeps. That reads positions alone, and no poses.
void measure(World& world, DrawnFlock& flock, std::span<const glm::dvec3> observers,
             bool has_stepped) {
  const BoundingBox before = flock.box;
  const std::size_t count_before = flock.count;
  flock.count = world.read({.capacity = world.count(),
                            .only_species = flock.settings.species,
                            .interpolation = 1,
                            .any_order = true,
                            .bounds = &flock.box});
  if (has_stepped || count_before == 0) flock.last_box = count_before > 0 ? before : flock.box;
  const auto is_far = [&](const glm::dvec3& observer) {
    const glm::dvec3 nearest = glm::clamp(observer, to_glm(flock.box.low), to_glm(flock.box.high));
    return glm::distance(nearest, observer) > flock.lod_far;
  };
  const bool is_at_rest = has_stepped && flock.count == count_before &&
                          flock.box.low == before.low && flock.box.high == before.high &&
                          !observers.empty() &&
                          std::all_of(observers.begin(), observers.end(), is_far);
  flock.steps_at_rest = is_at_rest ? std::min(flock.steps_at_rest + 1, 2) : 0;
}

}  // namespace

void Culler::set_flocks(const World& world, std::span<const DrawSettings> flocks) {
  const std::vector<std::string> names = world.scene().names("species");
  flocks_.resize(flocks.size());
  for (std::size_t i = 0; i < flocks.size(); ++i) {
    flocks_[i].settings = flocks[i];
    flocks_[i].lod_far =
        world.scene().get("species." + names.at(flocks[i].species) + ".lod.far").number();
  }
}

DrawnFlock& Culler::flock(std::size_t index) {
  if (index >= flocks_.size()) fail("there is no flock {} to draw", index);
  return flocks_[index];
}

void Culler::set_sight(const std::optional<Sight>& sight) {
  constexpr std::size_t kCorners = Volume::kCorners;
  sees_all_ = !sight;
  cameras_.clear();
  volumes_.clear();
  if (!sight) return;
  cameras_.assign(sight->cameras.begin(), sight->cameras.end());
  for (std::size_t i = 0; i + kCorners <= cameras_.size(); i += kCorners)
    volumes_.emplace_back(sight->cameras.subspan(i), Vector{});
  for (std::size_t i = 0; i + kCorners < sight->shadows.size(); i += kCorners + 1)
    volumes_.emplace_back(sight->shadows.subspan(i), sight->shadows[i + kCorners]);
  for (Volume& volume : volumes_) volume.widen();
}

std::vector<glm::vec3> Culler::eyes() const {
  std::vector<glm::vec3> places;
  // A frustum's first corner is on its near plane.
  for (std::size_t i = 0; i < cameras_.size(); i += Volume::kCorners)
    places.emplace_back(to_glm(cameras_[i]));
  return places;
}

bool Culler::covers(std::span<const Vector> cameras) const {
  if (sees_all_) return true;
  if (cameras.size() != cameras_.size() || cameras.size() % Volume::kCorners != 0) return false;
  // Shadows end much nearer than the view, so a camera that moves ahead soon leaves their volumes.
  const bool has_shadows = volumes_.size() > cameras.size() / Volume::kCorners;
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    if (!volumes_[i / Volume::kCorners].touches({cameras[i], cameras[i]}, kSlack)) return false;
    if (has_shadows && i % Volume::kCorners == 0 &&
        glm::distance(to_glm(cameras[i]), to_glm(cameras_[i])) > kSlack)
      return false;
  }
  return true;
}

/// A read takes one convex volume, so each face is moved out until it has all volumes that the
/// flock touches on its inner side.
void Culler::find_planes(DrawnFlock& flock) {
  flock.planes.clear();
  flock.is_seen = !flock.settings.is_culled || (flock.settings.is_visible && sees_all_);
  if (flock.is_seen || !flock.settings.is_visible) return;

  BoundingBox swept = flock.box;
  for (std::size_t k = 0; k < 3; ++k) {
    swept.low[k] = std::min(swept.low[k], flock.last_box.low[k]);
    swept.high[k] = std::max(swept.high[k], flock.last_box.high[k]);
  }
  const double margin = kSlack + flock.settings.radius;
  const std::size_t volumes =
      flock.settings.casts_shadows ? volumes_.size() : cameras_.size() / Volume::kCorners;
  touched_.clear();
  for (std::size_t i = 0; i < volumes; ++i)
    if (volumes_[i].touches(swept, margin)) touched_.push_back(&volumes_[i]);
  flock.is_seen = !touched_.empty();
  // A flock that sleeps is written whole, so that it needn't be again when the camera turns.
  if (flock.is_asleep()) return;

  for (const Volume* volume : touched_) {
    for (const glm::dvec3& normal : volume->normals()) {
      double lowest = std::numeric_limits<double>::infinity();
      for (const Volume* each : touched_) lowest = std::min(lowest, each->lowest_along(normal));
      if (-highest_along(flock.box, -normal) >= lowest - margin) continue;
      const glm::vec4 plane(normal, margin - lowest);
      flock.planes.push_back({plane.x, plane.y, plane.z, plane.w});
      if (flock.planes.size() == kMostPlanes) return;
    }
  }
}

std::vector<std::int32_t> Culler::cull(World& world, Cause cause,
                                       const std::optional<Sight>& sight) {
  set_sight(sight);
  const bool may_sleep = std::any_of(flocks_.begin(), flocks_.end(), [](const DrawnFlock& flock) {
    return std::isfinite(flock.lod_far);
  });
  std::vector<glm::dvec3> observers;
  if (may_sleep && cause == Cause::kStep) observers = observers_of(world.scene());

  std::vector<std::int32_t> stale;
  for (std::size_t i = 0; i < flocks_.size(); ++i) {
    DrawnFlock& flock = flocks_[i];
    const bool was_asleep = flock.is_asleep();
    if (cause != Cause::kCamera) measure(world, flock, observers, cause == Cause::kStep);
    const bool is_unchanged = cause == Cause::kCamera ? flock.settings.far_distance == 0
                                                      : was_asleep && flock.is_asleep();
    if (is_unchanged && flock.written == flock.count) continue;
    find_planes(flock);
    if (flock.is_seen || flock.written > 0 || cause == Cause::kEdit)
      stale.push_back(static_cast<std::int32_t>(i));
  }
  return stale;
}

}  // namespace volery::godot
