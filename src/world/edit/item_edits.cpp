// Edits of goals and obstacles, at a cost that doesn't grow with the scene or the flock.
#include "base/text.hpp"
#include "scene/by_name.hpp"
#include "world/engine.hpp"

namespace volery {

// An obstacle is among the goals while it is a point, so each `put` clears the other list.
void Engine::put(Goal goal) {
  check_device_takes(goal);
  const std::string name = goal.name;
  goals_.edit(find_named(model_.goals, name), goal, time());
  goals_viewed_ = false;
  if (!put_in(model_.goals, std::move(goal))) return;
  erase_solid(name);
  handles_.add(name);
}

void Engine::put(Obstacle obstacle, SolidEdit edit) {
  check_device_takes(obstacle);
  fetch();
  find_refuges();
  if (covers_refuge(solids_.foresee(obstacle, edit, clock_.step))) {
    Model trial = model_;
    put_in(trial.obstacles, obstacle);
    Solids solids(trial, solids_, clock_.step);
    solids.replace(obstacle, edit, clock_.step);  // The edit may also end its drift.
    refuges_ = refuges_among(trial, solids);
  }
  displaced_ = std::max(displaced_, Displaced::kByChangedSolids);
  if (!solids_.replace(obstacle, edit, clock_.step)) solids_stale_ = true;
  const std::string name = obstacle.name;
  if (!put_in(model_.obstacles, std::move(obstacle))) return;
  solids_stale_ = true;
  erase_goal(name);
  handles_.add(name);
}

void Engine::erase(std::string_view path) {
  erase_goal(path);
  erase_solid(path);
  handles_.remove(path);
}

void Engine::erase_goal(std::string_view path) {
  if (!erase_from(model_.goals, path)) return;
  goals_.erase(path);
  goals_viewed_ = false;
}

void Engine::erase_solid(std::string_view path) {
  if (!erase_from(model_.obstacles, path)) return;
  solids_stale_ = true;
  // Another of this name may come before the next step, and has no past.
  if (const auto old = solids_.find(path)) solids_.set_state(*old, {.teleports = true});
}

Transform Engine::transform_of(std::string_view path) {
  if (!find_named(model_.goals, path) && !find_named(model_.obstacles, path))
    fail("only a goal or obstacle has a placement, not {}", excerpt(path));
  apply_edits();
  const double lag = (1 - clock_.left_over.value_or(1)) * (clock_.step > 0 ? model_.dt : 0);
  if (const Goal* goal = find_named(model_.goals, path))
    return {goals_.progress(*goal).at(*goal, time() - lag).position, {}};
  const Obstacle& obstacle = *find_named(model_.obstacles, path);
  const Transform& drift = solids_.state(&obstacle - model_.obstacles.data()).drift;
  const Transform own{obstacle.at, Quatd::of_angles(obstacle.rotation)};
  if (drift == Transform{}) return own;
  return {own.at + drift.at - obstacle.velocity * lag,
          Quatd::about(obstacle.spin * -lag) * drift.rotation * own.rotation};
}

void Engine::shift(Model model, Vec3d by) {
  fetch_to_change();
  apply_edits();
  Solids solids(model, solids_, clock_.step);
  for (std::size_t i = 0; i < model.obstacles.size(); ++i) {
    SolidState state = solids_.state(i);
    if (state.move) state.move->from.at += by;
    solids.set_state(i, state);
  }
  solids.settle();
  solids_ = std::move(solids);
  for (Flock& flock : flocks_)
    for (const Column column : {kPosition, kLastPosition})
      for (std::uint32_t slot = 0; flock.keeps(column) && slot < flock.size(); ++slot)
        flock.set(column, slot,
                  Box3f{{}, {}}.grown(kFarthest).clamp(Vec3f(Vec3d(flock.get(column, slot)) + by)));
  view_.shift += by;
  goals_.shift(model);
  const Model before = adopt(std::move(model));
  if (!model_.perches.empty()) follow_perches(before, false);
  // Rounding may have put a boid past a wall or into a solid.
  displace(Displaced::kAny);
}

}  // namespace volery
