#include "world/behavior/goals.hpp"

#include "base/memory.hpp"
#include "base/text.hpp"
#include "scene/by_name.hpp"

namespace volery {
namespace {

/// A route serves all who are pulled, so it is for the widest of them.
double widest_body(const Model& model, const Goal& goal) {
  double radius = 0;
  for (const Species& species : model.species)
    for (const Role& role : species.roles())
      if (goal.species[role.index]) radius = std::max(radius, role.body.radius);
  return radius;
}

/// A route goes around any solid that stops some of those who are pulled. But a tank of only some
/// would leave the others no way at all.
SolidSet solids_on_route(SolidSet solids, const Model& model, const Goal& goal) {
  solids.species = goal.species;
  for (const Species& species : model.species)
    for (const Role& role : species.roles())
      solids.tank_species[role.index] = goal.species[role.index];
  return solids;
}

}  // namespace

Goals::Goals(const Model& model, std::vector<GoalState> states) {
  for (std::size_t i = 0; i < states.size(); ++i) {
    const Goal& goal = model.goals[i];
    auto& [progress, route] = states[i];
    if (!(std::abs(progress.since) < 1e30 && std::abs(progress.along) < 1e30))
      fail("{} is nowhere on its path", goal.name);
    if (progress != PathProgress{}) progress_[goal.name] = progress;
    if (route && goal.route)
      routes_.try_emplace(goal.name, RouteGrid(model.bounds, *goal.route), widest_body(model, goal),
                          std::move(*route));
  }
}

PathProgress Goals::progress(const Goal& goal) const {
  const auto found = progress_.find(goal.name);
  return found == progress_.end() ? PathProgress{} : found->second;
}

const Route* Goals::route(const Goal& goal) const {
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
    if (found == routes_.end() || !goal.route) continue;
    const RouteGrid grid(model.bounds, *goal.route);
    if (grid.counts == found->second.view().grid.counts) found->second.move_to(grid);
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
    const RouteGrid grid(model.bounds, *goal.route);
    const double radius = widest_body(model, goal);
    const Vec3d place = progress(goal).at(goal, time).position;
    if (route(goal)) routes_.at(goal.name).set_radius(radius);
    // Working on from an earlier route would make the result depend on when that was read.
    const bool is_new = !route(goal) || route(goal)->view().grid.counts != grid.counts ||
                        (at_once && !route(goal)->is_complete_for(place));
    if (!is_new) continue;
    const SolidSet stopping = solids_on_route(solids, model, goal);
    within_memory(goal.name, [&] {
      Route made(grid, radius, stopping, place, runner);
      if (undo) {
        const auto [saved, is_first] = undo->replaced.try_emplace(goal.name);
        if (is_first && route(goal)) saved->second = std::move(routes_.at(goal.name));
      }
      routes_.insert_or_assign(goal.name, std::move(made));
    });
  }
  routes_stale_ = false;
  ++version_;
}

void Goals::update_routes(const Model& model, const SolidSet& solids, double time,
                          std::size_t boids) {
  if (routes_.empty()) return;
  const auto work = static_cast<std::uint32_t>(std::max<std::size_t>(boids / 8, 1024));
  for (auto& [name, route] : routes_) {
    const Goal& goal = *find_named(model.goals, name);
    route.update(solids_on_route(solids, model, goal), progress(goal).at(goal, time).position,
                 work);
  }
}

GoalView Goals::view(const Goal& goal, double time) const {
  const auto [position, velocity] = progress(goal).at(goal, time);
  const Route* own = goal.route ? route(goal) : nullptr;
  return {Vec3f(position),
          Vec3f(velocity),
          static_cast<float>(goal.weight),
          squared(goal.radius),
          static_cast<float>(goal.arrive),
          goal.species,
          own ? own->view() : RouteView{}};
}

}  // namespace volery
