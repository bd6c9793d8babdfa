// Runs the step's own kernels for one boid or some points, to show what steers.
#include <algorithm>

#include "base/text.hpp"
#include "world/direction/casting.hpp"
#include "world/query/queries.hpp"

namespace volery {
namespace {

/// The storage that the logs of a `Trace` write to.
struct TraceStorage {
  std::vector<Trace::Share> shares;
  std::vector<Id> flockmates, strangers;
  std::vector<Vec3f> rays;

  Trace empty_trace() { return {{shares}, {flockmates}, {strangers}, {rays}, {}}; }

  /// Takes the sizes that a trace needed, and returns whether it had enough.
  bool fit(const Trace& trace) {
    bool enough = true;
    const auto resize = [&](auto& room, const auto& log) {
      enough = enough && log.count <= room.size();
      room.resize(log.count);
    };
    resize(shares, trace.shares);
    resize(flockmates, trace.flockmates);
    resize(strangers, trace.strangers);
    resize(rays, trace.rays);
    return enough;
  }
};

std::string name_of(Cause cause, const Model& model) {
  if (cause.goal != Cause::kNone) return model.goals[cause.goal].name;
  if (cause.formation != Cause::kNone)
    return "formations." + model.formations[cause.formation].name;
  if (cause.species == Cause::kNone) return cause.rule;
  return fmt::format("{}.{}", cause.rule, model.species[cause.species].name);
}

std::vector<Id> each_once(std::vector<Id> ids) {
  std::sort(ids.begin(), ids.end());
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace

Explanation explain(Engine& engine, Id id) {
  const WorldState& world = engine.unsettled();
  world.boids.check_alive(id);
  engine.view();  // This sorts the boids, which can't be done during the preview.
  const CastingPreview casting(engine.unsettled());
  const StepView& view = engine.view();
  const auto [species, slot] = world.boids.find(id);
  TraceStorage storage;
  Trace trace;
  do {
    trace = storage.empty_trace();
    world.kernels.explain(view, species, slot, trace);
  } while (!storage.fit(trace));

  Explanation why;
  why.flockmates = each_once(std::move(storage.flockmates));
  why.strangers = each_once(std::move(storage.strangers));
  for (const Vec3f ray : storage.rays) why.rays.push_back(ray.at);
  for (const auto& [cause, part] : storage.shares)
    why.shares.push_back({name_of(cause, world.model), part.at});
  why.acceleration = trace.acceleration.at;
  return why;
}

std::vector<Vec3f> turbulence_at(Engine& engine, std::size_t species,
                                 std::span<const Vec3f> points) {
  const StepView& view = engine.view();
  const Species& own = engine.model().species[species];
  std::vector<Vec3f> pushes;
  pushes.reserve(points.size());
  for (const Vec3f point : points)
    pushes.push_back(engine.unsettled().kernels.turbulence_at(view, own.role(own.start).index,
                                                              view.bounds.wrapped(point)));
  return pushes;
}

}  // namespace volery
