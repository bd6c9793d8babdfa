// A host's questions about who is near a point, answered by the indexes that the next step uses.
#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "world/checked.hpp"
#include "world/query/queries.hpp"

namespace volery {
namespace {

using Neighbor = World::Neighbor;

/// No two points of a world are this far apart.
constexpr float kEverywhere = 4 * kFarthest;

constexpr auto kCloser = [](const Neighbor& a, const Neighbor& b) {
  return a.distance < b.distance || (a.distance == b.distance && a.id < b.id);
};

/// The boids round one point.
struct Search {
  const StepView& world;
  const Scans& scans;
  Vec3f point;
  std::vector<Neighbor>& found;

  /// Adds the boids within the radius for which `point + shift` is the point's nearest image.
  void gather_image(const SpeciesView& species, Vec3d shift, float radius) const {
    const Vec3f image(Vec3d(point) + shift);
    const float reach = radius + 1e-6F * (radius + largest(absolute(image)));  // covers rounding
    if (species.index.bounds.distance2(image) > reach * reach) return;
    const int dimensions = world.bounds.dimensions;
    scans.list_runs(species.index, dimensions, {image, image}, reach, [&](Range run) {
      for (std::uint32_t slot = run.begin; slot < run.end; ++slot) {
        Vec3d direct;
        for (int k = 0; k < dimensions; ++k)
          direct[k] = double{species.positions[k][slot]} - point[k];
        const Vec3d offset = direct - shift;
        const auto distance = static_cast<float>(length(offset));
        if (distance < radius && world.bounds.nearest_image(direct) == offset)
          found.push_back({species.ids[slot], distance});
      }
      return true;
    });
  }

  void gather(float radius) const {
    found.clear();
    for (const SpeciesView& species : world.species)
      if (species.size > 0)
        world.bounds.for_each_shift(
            [&](Vec3d shift) { gather_image(species, shift, std::min(radius, kEverywhere)); });
  }
};

/// About the distance between neighbors in the densest flock.
float min_spacing(const StepView& world) {
  float spacing = largest(world.bounds.high - world.bounds.low);
  for (const SpeciesView& species : world.species)
    if (species.index.spacing > 0) spacing = std::min(spacing, species.index.spacing);
  return std::max(spacing, static_cast<float>(kSmallestValue));
}

}  // namespace

void find_within(Engine& engine, Vec3f point, float radius, std::vector<Neighbor>& found) {
  point = engine.model().bounds.wrapped(checked_point(point, engine.model().bounds));
  if (!(radius >= 0)) fail("the radius must be 0 or more, not {}", radius);
  Search{engine.view(), engine.unsettled().scans, point, found}.gather(radius);
  std::sort(found.begin(), found.end(), kCloser);
}

void find_nearest(Engine& engine, Vec3f point, std::size_t k, std::vector<Neighbor>& found) {
  point = engine.model().bounds.wrapped(checked_point(point, engine.model().bounds));
  k = std::min(k, engine.unsettled().boids.count());
  const Search search{engine.view(), engine.unsettled().scans, point, found};
  found.clear();
  for (float radius = min_spacing(search.world); found.size() < k; radius *= 2) {
    search.gather(radius);
    if (radius >= kEverywhere) k = std::min(k, found.size());
  }
  const auto last = found.begin() + static_cast<std::ptrdiff_t>(k);
  std::partial_sort(found.begin(), last, found.end(), kCloser);
  found.resize(k);
}

}  // namespace volery
