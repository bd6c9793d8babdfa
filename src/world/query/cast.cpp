// A host's shots and picks.
#include <set>

#include "base/text.hpp"
#include "world/checked.hpp"
#include "world/query/queries.hpp"

namespace volery {
namespace {

struct BoidHit {
  Hit hit;
  Id id;
};

/// Meets the bodies of one species, a piece of the way at a time, until no later piece can do
/// better.
void cast_at(const SpeciesView& species, int dimensions, const Scans& scans, const Sweep& ball,
             std::optional<BoidHit>& first) {
  double touch = 0;
  for (const SpeciesView& role : species.roles())
    touch = std::max(touch, ball.margin + role.body.radius);
  const Box3d bounds{Vec3d(species.index.bounds.low), Vec3d(species.index.bounds.high)};
  const Span inside = span_in(bounds, {ball.from, ball.move, touch});
  if (species.size == 0 || !inside.meets_move()) return;
  const double begin = std::max(inside.enter, 0.0), end = std::min(inside.leave, 1.0);
  const double piece = 4 * std::max({touch, double{species.index.spacing}, kSmallestValue});
  const int pieces = static_cast<int>(std::min(length(ball.move) * (end - begin) / piece,
                                               std::sqrt(species.size))) +
                     1;
  for (int i = 0; i < pieces; ++i) {
    const double from = begin + (end - begin) * i / pieces;
    if (first && first->hit.time < from) return;
    Box3f box;
    box.add(Vec3f(ball.at(from)));
    box.add(Vec3f(ball.at(begin + (end - begin) * (i + 1) / pieces)));
    const double rounding =
        1e-6 * (touch + largest(max_each(absolute(box.low), absolute(box.high))));
    scans.list_runs(species.index, dimensions, box, static_cast<float>(touch + rounding),
                    [&](Range run) {
                      for (std::uint32_t slot = run.begin; slot < run.end; ++slot) {
                        const Vec3d center(species.position_at(slot));
                        const std::optional<Hit> hit =
                            Segment{center, center}.hit(ball, species.role_at(slot).body.radius);
                        if (hit && (!first || std::pair(hit->time, species.ids[slot]) <
                                                  std::pair(first->hit.time, first->id)))
                          first = {*hit, species.ids[slot]};
                      }
                      return true;
                    });
  }
}

}  // namespace

std::optional<World::Hit> cast(Engine& engine, Vec3f from, Vec3f to, float radius, Targets targets,
                               std::span<const Handle> ignored) {
  from = checked_point(from, engine.model().bounds);
  to = checked_point(to, engine.model().bounds);
  if (!(radius >= 0 && radius <= kLargestValue))
    fail("the radius must be from 0 to {}, not {}", kLargestValue, radius);
  const Sweep ball{Vec3d(from), Vec3d(to) - Vec3d(from), radius};
  const auto described = [&](const Hit& hit, Handle obstacle, Id boid) {
    return World::Hit{obstacle, boid, static_cast<float>(hit.time * length(ball.move)),
                      Vec3f(ball.at(hit.time) - hit.normal * (hit.time > 0 ? ball.margin : 0)).at,
                      Vec3f(hit.normal).at};
  };
  const WorldState& world = engine.settled();
  std::set<std::string> skipped;
  for (const Handle item : ignored) skipped.insert(world.handles.path(item));
  std::optional<SolidSet::Contact> solid;
  if (targets != Targets::kBoids)
    solid = world.solids.set().cast(ball, [&](std::size_t obstacle) {
      return skipped.contains(world.model.obstacles[obstacle].name);
    });
  std::optional<BoidHit> boid;
  for (const Species& species : world.model.species)
    if (targets != Targets::kSolids &&
        (skipped.empty() || !skipped.contains("species." + species.name)))
      cast_at(engine.view().species[species.index], world.model.bounds.dimensions, world.scans,
              ball, boid);
  if (boid && (!solid || boid->hit.time < solid->hit.time))
    return described(boid->hit, 0, boid->id);
  if (!solid) return std::nullopt;
  const auto handle =
      world.handles.by_path().find(world.model.obstacles[solid->entry->obstacle].name);
  if (handle == world.handles.by_path().end())
    fail("this world has used up its handles, which are never reused");
  return described(solid->hit, handle->second, 0);
}

}  // namespace volery
