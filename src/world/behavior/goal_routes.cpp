#include "world/behavior/goal_routes.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace volery {
namespace {

bool flies_in_3d(const Model& model, const Role& role) {
  return model.bounds.dimensions == 3 && role.gait != Gait::kWalk;
}

/// The fliers share one route, which is for the widest of them.
struct Fliers {
  SpeciesSet roles;
  double radius = 0;
};

Fliers fliers_of(const Model& model, const Goal& goal) {
  Fliers fliers;
  for (const Species& species : model.species) {
    for (const Role& role : species.roles()) {
      if (!goal.species[role.index] || !flies_in_3d(model, role)) continue;
      fliers.roles.set(role.index);
      fliers.radius = std::max(fliers.radius, role.body.radius);
    }
  }
  return fliers;
}

RouteGrid air_grid(const Model& model, const Goal& goal) {
  return {model.bounds, goal.route.value_or(0)};
}

std::vector<GroundRoutePlan> ground_plans(const Model& model, const Goal& goal) {
  // The least size of a body follows the box's size here, so that a shift of the origin keeps it.
  SolidSet no_solids;
  no_solids.scale = largest(model.bounds.high - model.bounds.low);
  std::vector<GroundRoutePlan> plans;
  for (const Species& species : model.species) {
    for (const Role& role : species.roles()) {
      if (!goal.species[role.index] || flies_in_3d(model, role)) continue;
      Stature body = Stature::of(role, no_solids, {});
      if (model.bounds.dimensions == 2) body = {body.radius};
      auto plan = std::find_if(plans.begin(), plans.end(),
                               [&](const GroundRoutePlan& known) { return known.body == body; });
      if (plan == plans.end())
        plan = plans.insert(plan, {{}, body, {model.bounds, body.radius, goal.ground_resolution}});
      plan->roles.set(role.index);
    }
  }
  return plans;
}

/// A route goes around any solid that stops some of those who follow it. But a tank of only some
/// would leave the others no way at all.
SolidSet solids_of(SolidSet solids, const SpeciesSet& roles) {
  solids.species = solids.tank_species = roles;
  return solids;
}

}  // namespace

// A checkpoint before version 3 has a route of the fliers' kind for every goal.
GoalRoutes::GoalRoutes(const Model& model, const Goal& goal, GoalRoutesState state) {
  if (const Fliers fliers = fliers_of(model, goal); state.air && fliers.roles.any())
    air_.emplace(air_grid(model, goal), fliers.radius, std::move(*state.air));
  const std::vector<GroundRoutePlan> plans = ground_plans(model, goal);
  if (state.ground.size() > plans.size()) fail("{} has routes that no boid follows", goal.name);
  for (std::size_t i = 0; i < state.ground.size(); ++i)
    ground_.emplace_back(plans[i], std::move(state.ground[i]));
}

// The cells' size may round differently now. A restored checkpoint would search with the new size,
// so the ground routes are searched again to match.
void GoalRoutes::shift(const Model& model, const Goal& goal) {
  if (const RouteGrid grid = air_grid(model, goal); air_ && grid.counts == air_->view().grid.counts)
    air_->move_to(grid);
  std::vector<GroundRoute> shifted;
  for (const GroundRoutePlan& plan : ground_plans(model, goal))
    for (const GroundRoute& route : ground_)
      if (route.fits(plan)) shifted.emplace_back(plan, route.state());
  ground_ = std::move(shifted);
}

void GoalRoutes::note_change(const Box3d& box) {
  if (air_) air_->note_change(box);
  for (GroundRoute& route : ground_) route.note_change(box);
}

GoalRoutes::Invalidation GoalRoutes::invalidation() const {
  Invalidation saved;
  if (air_) saved.air = air_->invalidation();
  for (const GroundRoute& route : ground_) saved.ground.push_back(route.stale_tiles());
  return saved;
}

void GoalRoutes::restore(const Invalidation& saved) {
  if (air_) air_->restore(saved.air);
  for (std::size_t i = 0; i < ground_.size(); ++i) ground_[i].restore_stale_tiles(saved.ground[i]);
}

std::optional<GoalRoutes> GoalRoutes::prepare(const Setting& setting, bool at_once,
                                              const Runner& runner) {
  const auto& [model, goal, solids, position] = setting;
  const Fliers fliers = fliers_of(model, goal);
  const std::vector<GroundRoutePlan> plans = ground_plans(model, goal);
  if (air_) air_->set_radius(fliers.radius);
  // Working on from an earlier route would make the result depend on when that was read.
  const bool keeps_air = air_ && fliers.roles.any() &&
                         air_->view().grid.counts == air_grid(model, goal).counts &&
                         (!at_once || air_->is_complete_for(setting.position));
  const auto keeps = [&](const GroundRoute& route, const GroundRoutePlan& plan) {
    return route.fits(plan) && (!at_once || route.is_complete_for(setting.position));
  };
  if ((keeps_air || (!air_ && fliers.roles.none())) &&
      std::equal(ground_.begin(), ground_.end(), plans.begin(), plans.end(), keeps))
    return std::nullopt;

  GoalRoutes made;
  if (keeps_air) {
    made.air_ = air_;
  } else if (fliers.roles.any()) {
    made.air_.emplace(air_grid(model, goal), fliers.radius, solids_of(solids, fliers.roles),
                      position, runner);
  }
  for (const GroundRoutePlan& plan : plans) {
    const SolidSet stopping = solids_of(solids, plan.roles);
    const auto old = std::find_if(ground_.begin(), ground_.end(),
                                  [&](const GroundRoute& route) { return route.fits(plan); });
    GroundRoute& route = old == ground_.end()
                             ? made.ground_.emplace_back(plan, stopping, position, runner)
                             : made.ground_.emplace_back(*old);
    if (!keeps(route, plan)) route.complete(stopping, position, runner);
  }
  return made;
}

void GoalRoutes::update(const Setting& setting, std::size_t boids) {
  const auto& [model, goal, solids, position] = setting;
  if (air_)
    air_->update(solids_of(solids, fliers_of(model, goal).roles), position,
                 static_cast<std::uint32_t>(std::max<std::size_t>(boids / 8, 1024)));
  for (GroundRoute& route : ground_)
    route.update(solids_of(solids, route.roles()), position, boids);
}

RouteView::Advice GoalRoutes::advice_at(std::size_t role, Vec3d point, Vec3d goal,
                                        const SolidSet& solids) const {
  for (const GroundRoute& route : ground_)
    if (route.roles()[role]) return route.field().advice_at(point, goal, solids);
  if (!air_) return {};
  const RouteView view = air_->view();
  RouteView::Advice advice = view.advice_at(point, solids);
  if (advice.kind == RouteView::Advice::kStraight)
    advice.direction = Vec3f(unit(view.grid.bounds.nearest_image(goal - point)));
  return advice;
}

}  // namespace volery
