#include "world/behavior/emitters.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "world/behavior/spawn.hpp"
#include "world/edit/boid_storage.hpp"
#include "world/pose/poses.hpp"

namespace volery {
namespace {

/// How many boids an emitter owes from the start of time. The margin keeps whole numbers whole.
double due_by(const Emitter& emitter, double time) {
  return std::floor(emitter.rate * time * (1 + 1e-12));
}

}  // namespace

void run_emitters(WorldState& world, double time_before) {
  for (const Emitter& emitter : world.model.emitters) {
    const std::uint32_t size = world.boids.layout()[emitter.species].size();
    const double room = std::max(static_cast<double>(emitter.limit) - size, 0.0);
    const auto due = static_cast<std::uint32_t>(
        std::min(due_by(emitter, world.time()) - due_by(emitter, time_before), room));
    if (due == 0) continue;
    try {
      world.boids.reserve_ids(due, world.model.bounds.dimensions);
      world.boids.write()[emitter.species].reserve(size + due);
      const Spawner spawner(world.model, world.solids, emitter);
      for (std::uint32_t i = 0; i < due; ++i) {
        const Boid boid = spawner.boid(next_id(world));
        append_boid(world, boid, boid.id);
        extrapolate_birth(world, emitter.species);
        world.events.add(EventKind::kBorn, boid.id, emitter.species, boid.position, emitter.name);
      }
    } catch (const Error& error) {
      world.incidents.insert(
          fmt::format("emitters.{} can't spawn: {}", emitter.name, error.what()));
    }
  }
}

}  // namespace volery
