#include "world/device/support.hpp"

#include "base/text.hpp"
#include "gpu/flocks.hpp"
#include "rules/step_view.hpp"

namespace volery {
namespace {

Unsupported cpu_only(const std::string& path) { return {path, path + " can't run on a GPU"}; }

std::optional<Unsupported> unsupported_in(const Species& species, const Model& model) {
  const auto path = [&](std::string_view key) {
    return fmt::format("species.{}.{}", species.name, key);
  };
  if (!species.states.empty()) return cpu_only(path("states"));
  if (species.gait != Gait::kFly) return cpu_only(path("gait"));
  if (species.body.collides) return cpu_only(path("body.collides"));
  if (!species.place_pursuits.empty()) {
    const std::string rule = path(species.place_pursuits.front().name);
    return Unsupported{rule, rule + " names a goal or an obstacle, which can't run on a GPU"};
  }
  for (const Pursuit& chase : species.chases)
    if (chase.reach > 0)
      return cpu_only(path("chases." + model.species[chase.other].name + ".catch"));
  if (species.has_lod()) return cpu_only(path(species.may_coast() ? "lod.near" : "lod.far"));
  if (species.vision.rays > 0) return cpu_only(path("vision.rays"));
  if (species.count > gpu::kMaxBoids)
    return Unsupported{path("count"), fmt::format("{} is above the {} that can run on a GPU",
                                                  path("count"), gpu::kMaxBoids)};
  if (SpeciesConstants(species, model, model.dt).negligible < kUsuallyNegligible)
    return Unsupported{path("speed.max"),
                       fmt::format("world.size, or {} times world.dt, is too small for the same "
                                   "bits on a GPU; use smaller units",
                                   path("speed.max"))};
  return {};
}

}  // namespace

std::optional<Unsupported> unsupported_on_gpu(const Obstacle& obstacle) {
  const auto triangles = [&](std::string_view what) {
    const std::string path = obstacle.name + ".shape";
    return Unsupported{path, fmt::format("{} is {}, which can't run on a GPU", path, what)};
  };
  switch (obstacle.shape) {
    case ShapeKind::kSphere:
    case ShapeKind::kBox:
    case ShapeKind::kCapsule:
    case ShapeKind::kCylinder:
    case ShapeKind::kPlane:
    case ShapeKind::kPoint: break;
    case ShapeKind::kMesh: return triangles("a mesh");
    case ShapeKind::kTerrain: return triangles("a terrain");
    case ShapeKind::kHull: return triangles("a hull");
  }
  return {};
}

std::optional<Unsupported> unsupported_on_gpu(const Goal& goal) {
  return goal.route ? std::optional(cpu_only(goal.name + ".route")) : std::nullopt;
}

std::optional<Unsupported> unsupported_besides_places(const Model& model) {
  // This names every member of the model, so a new one doesn't compile until it is judged here.
  [[maybe_unused]] const auto& [bounds, dt, seed, wind, index, all_species, goals, obstacles,
                                perches, emitters, sinks, observers, formations, cues] = model;
  for (const Formation& formation : formations)
    if (!formation.leader.empty()) return cpu_only("formations." + formation.name + ".behind");
  if (!emitters.empty()) return cpu_only("emitters." + emitters[0].name);
  if (!sinks.empty()) return cpu_only("sinks." + sinks[0].name);
  for (const Species& species : all_species)
    if (std::optional<Unsupported> found = unsupported_in(species, model)) return found;
  return {};
}

std::optional<Unsupported> unsupported_on_gpu(const Model& model) {
  if (std::optional<Unsupported> found = unsupported_besides_places(model)) return found;
  for (const Obstacle& obstacle : model.obstacles)
    if (std::optional<Unsupported> found = unsupported_on_gpu(obstacle)) return found;
  for (const Goal& goal : model.goals)
    if (std::optional<Unsupported> found = unsupported_on_gpu(goal)) return found;
  return {};
}

}  // namespace volery
