// Turns the model and the flocks into the flat view that the kernels read.
#include <algorithm>
#include <cassert>
#include <cmath>

#include "world/behavior/triggers.hpp"
#include "world/engine.hpp"
#include "world/parts.hpp"
#include "world/pose/orientation.hpp"

namespace volery {
namespace {

/// Whether a species for which `test` holds has this one among its flockmates.
template <class Test>
bool followed_by(std::span<const SpeciesView> all, std::size_t species, const Test& test) {
  return std::any_of(all.begin(), all.end(), [&](const SpeciesView& other) {
    return other.acts && other.flocks_with[species] && test(other);
  });
}

/// Own masses count only while there are any, so that the bits don't depend on a flock's past.
bool masses_differ(const Model& model, std::span<const Flock> flocks, const Species& species) {
  const double usual = species.role(0).mass;
  for (const Species& mate : model.species) {
    const auto follows = [&](const Role& role) { return role.flocks_with[mate.index]; };
    const auto differs = [&](const Role& role) { return role.mass != usual; };
    if (std::any_of(species.roles().begin(), species.roles().end(), follows) &&
        (std::any_of(mate.roles().begin(), mate.roles().end(), differs) ||
         flocks[mate.index].has_any(kOwnMass)))
      return true;
  }
  return false;
}

void find_masses(Flock& flock, const SpeciesView& species) {
  const float* own = flock.array(kOwnMass);
  float* masses = flock.array(kMass);
  for (std::uint32_t slot = 0; slot < flock.size(); ++slot)
    masses[slot] =
        own && own[slot] > 0 ? own[slot] : static_cast<float>(species.role_at(slot).mass);
}

/// Whether two states' boids can find their neighbors in one search. Radii and cones may differ.
bool sense_alike(const SpeciesView& a, const SpeciesView& b) {
  const bool same_view = a.vision2 == b.vision2 && a.cone == b.cone;
  return &a == &b ||
         (has_rules(a.steering) && has_rules(b.steering) && a.vision.rays == 0 &&
          b.vision.rays == 0 && a.flocks_with == b.flocks_with &&
          a.alignment.match == b.alignment.match && a.separation.falloff == b.separation.falloff &&
          a.sees_whole_flock == b.sees_whole_flock && a.vision.nearest == b.vision.nearest &&
          (a.vision.nearest == 0 || same_view));
}

bool drag_alike(const SpeciesView& a, const SpeciesView& b) {
  if (a.drag_rate <= 0 && b.drag_rate <= 0) return true;
  constexpr std::size_t kCruise = index_of(Trait::kCruise);
  return a.euler_dt == b.euler_dt && a.cruise.weight == b.cruise.weight &&
         a.cruise.speed == b.cruise.speed && a.level.weight == b.level.weight &&
         a.heeded_traits[kCruise] == b.heeded_traits[kCruise];
}

bool move_alike(const SpeciesView& a, const SpeciesView& b) {
  return a.gait == Gait::kFly && b.gait == Gait::kFly && a.limits.force == b.limits.force &&
         a.limits.turn == b.limits.turn && a.update == b.update && a.negligible == b.negligible &&
         (a.speed.min > 0) == (b.speed.min > 0) && a.noise.diffusion == b.noise.diffusion &&
         drag_alike(a, b) &&
         a.heeded_traits[index_of(Trait::kDiffusion)] ==
             b.heeded_traits[index_of(Trait::kDiffusion)];
}

bool is_hunted(const Model& model, const Species& prey) {
  for (const Species& species : model.species)
    for (const Role& role : species.roles())
      for (const Pursuit& chase : role.chases)
        if (chase.other == prey.index && chase.reach > 0) return true;
  return false;
}

bool anyone_follows(const Model& model) {
  return std::any_of(model.species.begin(), model.species.end(), [](const Species& species) {
    return std::any_of(species.triggers.begin(), species.triggers.end(),
                       [](const Trigger& trigger) { return trigger.follows > 0; });
  });
}

Vec3d vector_at(ConstAxes axes, std::uint32_t slot) {
  return {axes[0][slot], axes[1][slot], axes[2] ? axes[2][slot] : 0};
}

/// What holds between any two steps: each boid is in the box, and its velocity is finite.
[[maybe_unused]] bool is_sound(const Flock& flock, const Bounds& bounds) {
  for (std::uint32_t slot = 0; slot < flock.size(); ++slot) {
    const Vec3f position = flock.get(kPosition, slot);
    if (bounds.confined(position) != position ||
        !std::isfinite(length(Vec3d(flock.get(kVelocity, slot)))))
      return false;
  }
  return true;
}

}  // namespace

void Engine::view_roles(const Species& species) {
  const auto fill = [&](const Role& role) {
    SpeciesView& view = species_views_[role.index];
    static_cast<Behavior&>(view) = role;
    static_cast<SpeciesConstants&>(view) = SpeciesConstants(role, model_);
    view.acts = &role != &species || species.states.empty();
    view.flees = role.flees;
    view.chases = role.chases;
    pair_rules_[role.index].clear();
    for (const PairRule& rule : role.pairs)
      if (!rule.pull.empty() || !rule.align.empty()) pair_rules_[role.index].emplace_back(rule);
    view.pairs = pair_rules_[role.index];
    rays_[role.index] = ray_directions(role, model_.bounds.dimensions);
    view.rays = rays_[role.index].data();
    // A walker is always close to a solid, and feels its way instead.
    if (role.gait == Gait::kWalk && model_.bounds.dimensions == 3) view.avoid.weight = 0;
    if (role.vision.nearest > 0) flocks_[species.index].keep(kNearestHint);
  };
  fill(species);
  std::for_each(species.states.begin(), species.states.end(), fill);
  for (const Role& role : species.roles())
    for (std::uint32_t other = 0; other < species.roles().size(); ++other)
      if (sense_alike(species_views_[role.index], species_views_[species.role(other).index]))
        species_views_[role.index].senses_with |= 1U << other;

  SpeciesView& view = species_views_[species.index];
  view.species = species.index;
  view.state_views = &species_views_[species.role(0).index];
  view.state_count = static_cast<std::uint32_t>(species.states.size());
  view.triggers = trigger_views_[species.index] = view_triggers(model_, species);
  view.states_move_alike =
      std::all_of(view.state_views, view.state_views + species.roles().size(),
                  [&](const SpeciesView& role) { return move_alike(role, *view.state_views); });
  view.hunted = is_hunted(model_, species);
}

/// Takes a model whose species match the flocks, and returns the one before.
Model Engine::adopt(Model model) {
  if (model.dt != model_.dt) clock_ = {clock_.step, clock_.step, time(), clock_.left_over};
  std::swap(model_, model);
  solids_.set_dt(model_.dt);
  const std::size_t roles = model_.role_count();
  indexes_.resize(flocks_.size());
  trigger_views_.resize(flocks_.size());
  dead_slots_.resize(flocks_.size());
  rays_.resize(roles);
  pair_rules_.resize(roles);
  species_views_.assign(roles, {});
  for (const Species& species : model_.species) {
    Flock& flock = flocks_[species.index];
    view_roles(species);
    keep_life_columns(flock, species);
    if (oriented_) keep_orientations(flock);
    if (animated_) flock.keep(kAnimation);
  }
  view_.bounds = model_.bounds;
  view_.torus = Torus(model_.bounds);
  view_.wind = Vec3f(model_.wind);
  view_.dt = model_.dt;
  view_.seed = model_.seed;
  view_.species = {species_views_.data(), flocks_.size()};
  view_.event_queue = &event_queue_;
  unsort();
  goals_viewed_ = false;
  return model;
}

void Engine::view_scene() {
  view_.step = clock_.step;
  view_.time = time();
  solids_.sense_motion(model_, clock_.step);
  view_.solids = solids_.set();
  if (!goals_viewed_) view_goals();
}

void Engine::find_needs() {
  for (const Species& species : model_.species) {
    const bool weighs = masses_differ(model_, flocks_, species);
    species_views_[species.index].weighs_flockmates = weighs;
    for (const Role& state : species.states) species_views_[state.index].weighs_flockmates = weighs;
  }
  for (std::size_t i = 0; i < flocks_.size(); ++i) {
    const auto needed_by = [&](const auto& test) { return followed_by(species_views_, i, test); };
    SpeciesView& view = species_views_[i];
    view.needs_headings =
        needed_by([](auto& other) { return other.alignment.match == Match::kHeading; });
    view.needs_masses = needed_by([](auto& other) { return other.weighs_flockmates; });
    view.needs_totals = needed_by([](auto& other) { return other.sees_whole_flock; });
  }
}

const StepView& Engine::prepare() {
  sync();
  view_scene();
  if (sorted_) return view_;

  ids_.shuffled();
  find_needs();
  [[maybe_unused]] std::size_t boids = 0;
  for (std::size_t i = 0; i < flocks_.size(); ++i) {
    assert(is_sound(flocks_[i], model_.bounds));
    boids += flocks_[i].size();
    if (!unmoved_[i]) indexes_[i].sort(flocks_[i], search_plan(i), scans_, runner_);
    view_arrays(i);
  }
  assert(boids == ids_.size());
  sorted_ = true;
  return view_;
}

void Engine::view_goals() {
  goal_views_.clear();
  for (const Goal& goal : model_.goals) {
    goal_views_.push_back(goals_.view(goal, view_.time));
    if (goal.arrive == 0) continue;
    const auto handle = handles_.by_path().find(goal.name);
    goal_views_.back().handle = handle != handles_.by_path().end() ? handle->second : 1;
  }
  view_.goals = goal_views_;
  goals_viewed_ = true;
}

SearchPlan Engine::search_plan(std::size_t species) const {
  double radius = 0;
  for (const Role& role : model_.species[species].roles())
    radius = std::max(radius, species_views_[role.index].sees_whole_flock ? role.separation.radius
                                                                          : role.vision.radius);
  SearchPlan plan{model_.bounds, model_.index, static_cast<float>(radius)};
  plan.nearest = followed_by(species_views_, species,
                             [](const SpeciesView& other) { return other.vision.nearest > 0; });
  for (const Species& hunter : model_.species) {
    double reach = -1;
    for (const Role& role : hunter.roles())
      for (const Pursuit& chase : role.chases)
        if (chase.other == species && chase.weight != 0) reach = std::max(reach, chase.radius);
    if (reach >= 0) plan.hunters += flocks_[hunter.index].size();
    plan.hunting_radius = std::max(plan.hunting_radius, reach);
  }
  return plan;
}

void Engine::view_arrays(std::size_t species) {
  Flock& flock = flocks_[species];
  const Flock& state = flock;
  SpeciesView& view = species_views_[species];
  view.size = flock.size();
  view.index = indexes_[species].view();
  view.ids = flock.ids();
  view.positions = state.axes(kPosition);
  view.velocities = state.axes(kVelocity);
  view.forces = state.axes(kForce);
  view.next_positions = flock.back_axes(kPosition);
  view.next_velocities = flock.back_axes(kVelocity);
  view.nearest_hints = flock.array(kNearestHint);
  for (const Trait trait : kAllTraits) view.traits[index_of(trait)] = flock.words(column_of(trait));

  view.states = flock.words(kState);
  view.entered = flock.words(kEntered);
  view.next_states = flock.words(kNextState);
  view.waits = flock.words(kWait);
  view.age_offsets = flock.array(kAgeOffset);
  view.wait_roundings = flock.array(kWaitRounding);
  view.entering_tank = flock.words(kEnteringTank);
  view.recent_events = flock.words(kRecentEvents);
  view.footings = flock.words(kFooting);
  view.headcount = {};
  if (view.states && anyone_follows(model_))
    for (const std::uint32_t each : std::span(view.states, view.size)) ++view.headcount[each];

  view.headings = {};
  if (view.needs_headings) {
    flock.keep(kHeading);
    for_parts(runner_, flock.size(), 16384, [&](Range slots) {
      kernels_.find_headings(view.velocities, flock.axes(kHeading), slots);
    });
    view.headings = state.axes(kHeading);
  }
  view.masses = nullptr;
  if (view.needs_masses) {
    flock.keep(kMass);
    find_masses(flock, view);
    view.masses = flock.array(kMass);
  }
  if (view.needs_totals) view.totals = sum_up(view);
  for (const Role& role : model_.species[species].states)
    static_cast<FlockView&>(species_views_[role.index]) = view;
}

/// The pieces have a fixed size, so the sums don't depend on the number of threads.
Totals Engine::sum_up(const SpeciesView& species) {
  constexpr std::uint32_t kPiece = 8192;
  partial_totals_.resize((species.size + kPiece - 1) / kPiece);
  runner_.for_each(partial_totals_.size(), [&](std::size_t piece) {
    const auto begin = static_cast<std::uint32_t>(piece * kPiece);
    Totals sum;
    for (std::uint32_t slot = begin; slot < std::min(begin + kPiece, species.size); ++slot) {
      const double mass =
          species.masses ? species.masses[slot] : static_cast<float>(species.roles()[0].mass);
      sum.add({1, mass, vector_at(species.positions, slot) * mass,
               vector_at(species.velocities, slot),
               species.headings[0] ? vector_at(species.headings, slot) : Vec3d{}});
    }
    partial_totals_[piece] = sum;
  });
  Totals totals;
  for (const Totals& partial : partial_totals_) totals.add(partial);
  return totals;
}

}  // namespace volery
