#include "gait/support.hpp"

#include <algorithm>

#include "base/trig.hpp"

namespace volery {
namespace {

std::optional<HeightSample> sample_under(const SolidSet::Entry& entry, const Solid& solid,
                                         Vec3d point, double depth, double skin) {
  if (const TerrainSolid* terrain = solid.terrain()) return terrain->sample_at(point);
  // A shorter ray is more exact, and one of no width could slip between two triangles.
  depth = std::min(depth, point[1] - entry.swept.low[1] + skin);
  const std::optional<Hit> hit = solid.hit({point, kSkyward * -depth, skin / 1024});
  if (!hit) return std::nullopt;
  return HeightSample{point[1] - hit->time * depth,
                      level_part(hit->normal) / -std::max(hit->normal[1], 1e-6)};
}

}  // namespace

Support support_under(const SolidSet& solids, Vec3d point, double depth) {
  const double floor = solids.bounds.low[1];
  const bool bottomless = solids.bounds.edges[1] == Edge::kOpen;
  const double skin = solids.skin(point);
  depth =
      std::min(depth, std::max(point[1] - floor, 0.0) + (bottomless ? 100 * solids.scale : skin));
  Support best{{floor, {}}};
  solids.for_each_in(
      {point - kSkyward * depth, point}, [&](const SolidSet::Entry& entry, const Solid& solid) {
        const std::optional<HeightSample> sample = sample_under(entry, solid, point, depth, skin);
        if (sample && (best.entry ? sample->height > best.height
                                  : bottomless || sample->height >= floor - skin))
          best = {*sample, &entry};
      });
  return best;
}

double steepest_grade(const Behavior& role) {
  const CosSin slope = cos_sin(role.walk.slope);
  return slope.sin / slope.cos + 1e-6;
}

}  // namespace volery
