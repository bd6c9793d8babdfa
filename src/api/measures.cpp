#include "volery/measures.hpp"

#include "api/scene_access.hpp"
#include "api/world_access.hpp"
#include "base/limits.hpp"
#include "measure/measures.hpp"

namespace volery {
namespace {

Arena arena_of(const Model& model) {
  Arena arena;
  for (int k = 0; k < model.bounds.dimensions; ++k)
    if (model.bounds.wraps(k)) arena.wrap[k] = model.bounds.size(k);
  double radius = 0;
  for (const Species& species : model.species) radius = std::max(radius, species.vision.radius);
  if (radius >= kSmallestValue && radius < kUnlimited) arena.link = radius;
  return arena;
}

/// In id order, as in a boid table, so that a world and its table give the same bits.
Sample sample_of(const World& world, std::string_view species) {
  const std::uint32_t index = species.empty() ? 0 : world.scene().species_index(species);
  std::vector<Boid> boids = world.boids();
  if (!species.empty())
    std::erase_if(boids, [&](const Boid& boid) { return boid.species != index; });
  return sample_of(boids, arena_of(WorldAccess::model(world)));
}

}  // namespace

Arena Arena::of(const Scene& scene) {
  const DefaultFloats floats;
  return arena_of(SceneAccess::model(scene));
}

Measures measure(const World& world, std::string_view species, std::optional<double> link) {
  const DefaultFloats floats;
  check_link(link);  // A refused call must not apply the edits that are waiting.
  const Sample sample = sample_of(world, species);
  return measures_of(sample, link ? link : arena_of(WorldAccess::model(world)).link,
                     WorldAccess::state(world).runner);
}

Measures measure(const Frame& frame, const Arena& arena, const Options& options) {
  const DefaultFloats floats;
  return measures_of(sample_of(frame, arena), arena.link, Runner(options.jobs, options.threads));
}

Correlation correlation(const World& world, std::string_view species, int bins) {
  const DefaultFloats floats;
  check_bins(bins);
  return correlation_of(sample_of(world, species), bins);
}

Correlation correlation(const Frame& frame, const Arena& arena, int bins) {
  const DefaultFloats floats;
  return correlation_of(sample_of(frame, arena), bins);
}

Structure structure(const Frame& frame, const Arena& arena, const Options& options) {
  const DefaultFloats floats;
  return structure_of(frame, arena, Runner(options.jobs, options.threads));
}

Mixing mixing(const Frame& frame, const Arena& arena, const Options& options) {
  const DefaultFloats floats;
  return mixing_of(frame, arena, Runner(options.jobs, options.threads));
}

}  // namespace volery
