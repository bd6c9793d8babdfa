#include "base/text.hpp"
#include "scene/by_name.hpp"
#include "world/query/queries.hpp"

namespace volery {

Transform transform_of(Engine& engine, std::string_view path) {
  const WorldState& world = engine.unsettled();
  const std::optional<std::size_t> solid = world.model.obstacles.index_of(path);
  if (!solid && !find_named(world.model.goals, path))
    fail("only a goal or obstacle has a placement, not {}", excerpt(path));
  engine.settled();
  const double lag =
      (1 - world.clock.left_over.value_or(1)) * (world.clock.step > 0 ? world.model.dt : 0);
  if (const Goal* goal = find_named(world.model.goals, path))
    return {world.goals.progress(*goal).at(*goal, world.time() - lag).position, {}};
  const Obstacle& obstacle = world.model.obstacles[solid.value()];
  const Transform& drift = world.solids.state(*solid).drift;
  const Transform own{obstacle.at, Quatd::of_angles(obstacle.rotation)};
  if (drift == Transform{}) return own;
  return {own.at + drift.at - obstacle.velocity * lag,
          Quatd::about(obstacle.spin * -lag) * drift.rotation * own.rotation};
}

}  // namespace volery
