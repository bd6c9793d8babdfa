#include "world/behavior/goals.hpp"

#include "base/memory.hpp"
#include "base/text.hpp"
#include "scene/by_name.hpp"

namespace volery {

Goals::Goals(const Model& model, std::vector<GoalState> states) {
  for (std::size_t i = 0; i < states.size(); ++i) {
    const Goal& goal = model.goals[i];
    auto& [progress, routes] = states[i];
    if (!(std::abs(progress.since) < 1e30 && std::abs(progress.along) < 1e30))
      fail("{} is nowhere on its path", goal.name);
    if (progress != PathProgress{}) progress_[goal.name] = progress;
    if (goal.route) routes_.try_emplace(goal.name, model, goal, std::move(routes));
  }
}

PathProgress Goals::progress(const Goal& goal) const {
  const auto found = progress_.find(goal.name);
  return found == progress_.end() ? PathProgress{} : found->second;
}

const GoalRoutes* Goals::routes(const Goal& goal) const {
  const auto found = routes_.find(goal.name);
  return found == routes_.end() ? nullptr : &found->second;
}

void Goals::edit(const Goal* before, const Goal& after, double time) {
  ++version_;
  if (const PathProgress next = progress(after).edited(before, after, time);
      next != progress(after))
    progress_[after.name] = next;
  if (!after.route && !(before && before->route)) return;
  if (!after.route || (before && before->species != after.species)) routes_.erase(after.name);
  routes_stale_ = true;
}

void Goals::erase(std::string_view name) {
  ++version_;
  const std::string key(name);
  progress_.erase(key);
  routes_.erase(key);
}

void Goals::edit(const Model& before, const Model& after, double time) {
  for (const Goal& goal : before.goals)
    if (!find_named(after.goals, goal.name)) erase(goal.name);
  for (const Goal& goal : after.goals) edit(find_named(before.goals, goal.name), goal, time);
  if (before.bounds != after.bounds) routes_.clear();
  // A tank that stopped everyone may not stop a new species or state.
  if (before.role_count() == after.role_count()) return;
  for (const Obstacle& solid : after.obstacles)
    if (solid.is_unbounded() && !solid.species.all()) invalidate_routes_in(kAllSpace);
}

void Goals::shift(const Model& model) {
  for (const Goal& goal : model.goals) {
    const auto found = routes_.find(goal.name);
    if (found != routes_.end()) found->second.shift(model, goal);
  }
  routes_stale_ = true;
}

void Goals::invalidate_routes_in(const Box3d& box) {
  for (auto& [name, route] : routes_) route.note_change(box);
  routes_stale_ = routes_stale_ || !routes_.empty();
}

void Goals::save(Undo& undo) const {
  undo.replaced.clear();
  undo.invalidations.clear();
  for (const auto& [name, route] : routes_) undo.invalidations.push_back(route.invalidation());
}

void Goals::revert(Undo& undo) {
  for (auto& [name, old] : std::exchange(undo.replaced, {})) {
    if (old) {
      routes_.at(name) = std::move(*old);
    } else {
      routes_.erase(name);
    }
  }
  auto saved = undo.invalidations.begin();
  for (auto& [name, route] : routes_) route.restore(*saved++);
  routes_stale_ = true;
  ++version_;
}

void Goals::prepare_routes(const Model& model, const SolidSet& solids, double time, bool at_once,
                           const Runner& runner, Undo* undo) {
  if (!routes_stale_) return;
  for (const Goal& goal : model.goals) {
    if (!goal.route) continue;
    const Vec3d position = progress(goal).at(goal, time).position;
    within_memory(goal.name, [&] {
      GoalRoutes none;
      const auto found = routes_.find(goal.name);
      const bool is_new = found == routes_.end();
      std::optional<GoalRoutes> made =
          (is_new ? none : found->second).prepare({model, goal, solids, position}, at_once, runner);
      if (!made && !is_new) return;
      if (undo) {
        const auto [saved, is_first] = undo->replaced.try_emplace(goal.name);
        if (is_first && !is_new) saved->second = std::move(found->second);
      }
      routes_.insert_or_assign(goal.name, made ? std::move(*made) : GoalRoutes());
    });
  }
  routes_stale_ = false;
  ++version_;
}

void Goals::update_routes(const Model& model, const SolidSet& solids, double time,
                          std::size_t boids) {
  for (auto& [name, routes] : routes_) {
    const Goal& goal = *find_named(model.goals, name);
    routes.update({model, goal, solids, progress(goal).at(goal, time).position}, boids);
  }
}

GoalView Goals::view(const Goal& goal, double time) const {
  const auto [position, velocity] = progress(goal).at(goal, time);
  const GoalRoutes* own = goal.route ? routes(goal) : nullptr;
  return {Vec3f(position),
          Vec3f(velocity),
          static_cast<float>(goal.weight),
          squared(goal.radius),
          squared(goal.inner_radius),
          static_cast<float>(goal.arrive),
          goal.stream ? SpeciesSet() : goal.species,
          own && own->air() ? own->air()->view() : RouteView{},
          own ? own->ground() : std::span<const GroundRoute>()};
}

}  // namespace volery
