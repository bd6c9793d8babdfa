#include "world/step/step_cache.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numeric>

#include "scene/by_name.hpp"
#include "world/behavior/triggers.hpp"
#include "world/parts.hpp"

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
  if (a.remembers() || b.remembers()) return a.remembers() == b.remembers();
  return &a == &b ||
         (has_rules(a.steering) && has_rules(b.steering) && a.vision.rays == 0 &&
          b.vision.rays == 0 && a.flocks_with == b.flocks_with &&
          (a.cohesion.border > 0) == (b.cohesion.border > 0) &&
          a.alignment.match == b.alignment.match && a.separation.falloff == b.separation.falloff &&
          a.sees_whole_flock == b.sees_whole_flock && a.vision.nearest == b.vision.nearest &&
          (a.vision.nearest == 0 || same_view));
}

bool drag_alike(const SpeciesView& a, const SpeciesView& b) {
  if (a.drag_rate <= 0 && b.drag_rate <= 0) return true;
  constexpr std::size_t kCruise = index_of(Trait::kCruise);
  return a.euler_dt == b.euler_dt && a.has_inertia() == b.has_inertia() &&
         a.has_own_heading() == b.has_own_heading() && a.cruise.weight == b.cruise.weight &&
         a.cruise.speed == b.cruise.speed && a.level.weight == b.level.weight &&
         a.heeded_traits[kCruise] == b.heeded_traits[kCruise];
}

bool move_alike(const SpeciesView& a, const SpeciesView& b) {
  return a.gait == Gait::kFly && b.gait == Gait::kFly && !a.body.collides && !b.body.collides &&
         a.limits.force == b.limits.force && a.limits.turn == b.limits.turn &&
         a.update == b.update && a.negligible == b.negligible &&
         (a.speed.min > 0) == (b.speed.min > 0) && a.noise.diffusion == b.noise.diffusion &&
         drag_alike(a, b) &&
         a.heeded_traits[index_of(Trait::kDiffusion)] ==
             b.heeded_traits[index_of(Trait::kDiffusion)];
}

SpeciesSet hunted_species(const Model& model) {
  SpeciesSet hunted;
  for (const Species& species : model.species)
    for (const Role& role : species.roles())
      for (const Pursuit& chase : role.chases)
        if (chase.reach > 0) hunted.set(chase.other);
  return hunted;
}

bool anyone_follows(const Model& model) {
  return std::any_of(model.species.begin(), model.species.end(), [](const Species& species) {
    return std::any_of(species.triggers.begin(), species.triggers.end(),
                       [](const Trigger& trigger) { return trigger.follows > 0; });
  });
}

/// Returns, for each species, the longest radius of a trigger whose `near` or `far` names it.
std::array<float, kMaxSpecies> trigger_radii(const Model& model) {
  std::array<float, kMaxSpecies> radii{};
  for (const Species& species : model.species)
    for (const Trigger& trigger : species.triggers)
      for (const std::string* path : {&trigger.near_to, &trigger.far_from})
        if (const Subject subject = subject_in(model, *path); subject.kind == Subject::kSpecies)
          radii[subject.index] = std::max(radii[subject.index], static_cast<float>(trigger.radius));
  return radii;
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

void StepCache::view_roles(const Model& model, const Species& species) {
  const auto fill = [&](const Role& role) {
    SpeciesView& view = species_views_[role.index];
    view = {};
    static_cast<Behavior&>(view) = role;
    static_cast<SpeciesConstants&>(view) = SpeciesConstants(role, model, model.dt);
    view.acts = &role != &species || species.states.empty();
    view.flees = role.flees;
    view.chases = role.chases;
    pair_rules_[role.index].clear();
    for (const PairRule& rule : role.pairs)
      if (!rule.pull.empty() || !rule.align.empty()) pair_rules_[role.index].emplace_back(rule);
    view.pairs = pair_rules_[role.index];
    rays_[role.index] = ray_directions(role, model.bounds.dimensions);
    view.rays = rays_[role.index].data();
  };
  fill(species);
  std::for_each(species.states.begin(), species.states.end(), fill);
  for (const Role& role : species.roles())
    for (std::uint32_t other = 0; other < species.roles().size(); ++other)
      if (sense_alike(species_views_[role.index], species_views_[species.role(other).index]))
        species_views_[role.index].senses_with |= 1U << other;

  SpeciesView& view = species_views_[species.index];
  view.species = species.index;
  for (const Role& role : species.roles())
    if (role.body.collides)
      view.collision_radius = std::max(view.collision_radius, static_cast<float>(role.body.radius));
  view.state_views = &species_views_[species.role(0).index];
  view.state_count = static_cast<std::uint32_t>(species.states.size());
  view.triggers = trigger_views_[species.index] = view_triggers(model, species);
  view.states_move_alike =
      std::all_of(view.state_views, view.state_views + species.roles().size(),
                  [&](const SpeciesView& role) { return move_alike(role, *view.state_views); });
}

void StepCache::set_model(const WorldState& world) {
  const Model& model = world.model;
  const std::size_t roles = model.role_count();
  indexes_.resize(model.species.size());
  trigger_views_.resize(model.species.size());
  rays_.resize(roles);
  pair_rules_.resize(roles);
  place_pursuits_.resize(roles);
  species_views_.resize(roles);
  view_.bounds = model.bounds;
  view_.torus = Torus(model.bounds);
  view_.seed = model.seed;
  view_.species = {species_views_.data(), model.species.size()};
  view_.event_queue = &event_queue_;
  goals_time_ = -1;
  std::vector<std::uint32_t> all(model.species.size());
  std::iota(all.begin(), all.end(), 0U);
  set_species(world, all);
}

void StepCache::set_species(const WorldState& world, std::span<const std::uint32_t> indices) {
  for (const std::uint32_t index : indices) view_roles(world.model, world.model.species[index]);
  const SpeciesSet hunted = hunted_species(world.model);
  for (std::size_t i = 0; i < view_.species.size(); ++i) species_views_[i].hunted = hunted[i];
  boids_version_ = 0;
}

void StepCache::view_scene(WorldState& world) {
  view_.steering_ahead = nullptr;
  view_.dt = world.model.dt;
  view_.wind = Vec3f(world.model.wind);
  view_.shift = world.origin_shift;
  view_.step = world.clock.step;
  view_.time = world.time();
  world.solids.sense_motion(world.model, world.clock.step);
  view_.solids = world.solids.set();
  view_place_pursuits(world.model);
  view_direction(world);
  if (goals_version_ != world.goals.version() || goals_time_ != view_.time ||
      goals_step_ != view_.step)
    view_goals(world);
}

const StepView& StepCache::view(WorldState& world) {
  world.boids.read();  // A fault of the GPU may set the clock back, so this comes first.
  view_scene(world);
  if (boids_version_ == world.boids.version()) return view_;
  find_needs(world);
  const auto radii = trigger_radii(world.model);
  world.boids.sort([&](std::size_t species, Flock& flock, bool is_sorted) {
    assert(is_sound(flock, world.model.bounds));
    if (!is_sorted)
      indexes_[species].sort(flock, search_plan(world, species), world.scans, world.runner);
    indexes_[species].prepare_proximity(flock, radii[species], world.runner);
    view_arrays(world, species, flock);
  });
  boids_version_ = world.boids.version();
  return view_;
}

const StepView& StepCache::view(WorldState& world, const LodPlan& lod) {
  view_scene(world);
  find_needs(world);
  const auto radii = trigger_radii(world.model);
  world.boids.sort([&](std::size_t species, Flock& flock, bool /*is_sorted*/) {
    flock.with_first(lod.indexed[species], [&] {
      indexes_[species].sort(flock, search_plan(world, species), world.scans, world.runner);
      indexes_[species].prepare_proximity(flock, radii[species], world.runner);
      view_arrays(world, species, flock);
    });
  });
  world.boids.edit_layout();  // A query needs all boids in the index, and has to sort them again.
  if (lod.steer_ahead.any()) view_steering_ahead(world.model, lod.steer_ahead);
  return view_;
}

void StepCache::view_steering_ahead(const Model& model, SpeciesSet steering) {
  steering_ahead_views_ = species_views_;
  steering_ahead_ = view_;
  steering_ahead_.species = {steering_ahead_views_.data(), model.species.size()};
  steering_ahead_.dt = model.dt * coasting_interval(model.dt);
  steering_ahead_.holds_steering = true;
  for (SpeciesView& view : steering_ahead_views_) {
    view.state_views = &steering_ahead_views_[view.state_views - species_views_.data()];
    if (steering[view.species])
      static_cast<SpeciesConstants&>(view) = SpeciesConstants(view, model, steering_ahead_.dt);
  }
  view_.steering_ahead = &steering_ahead_;
}

const StepView& StepCache::view_without_boids(WorldState& world) {
  view_scene(world);
  find_needs(world);
  return view_;
}

std::span<const SearchPlan> StepCache::search_plans(const WorldState& world) {
  plans_.clear();
  for (std::size_t i = 0; i < view_.species.size(); ++i) plans_.push_back(search_plan(world, i));
  return plans_;
}

const StepView& StepCache::view_of_moves(WorldState& world, bool measures_moves) {
  // A GPU keeps the order that the host has sorted the flocks into.
  const std::span<Flock> flocks = world.boids.write_in_place();
  for (std::size_t i = 0; i < flocks.size(); ++i) {
    SpeciesView& view = species_views_[i];
    assert(std::equal(view.ids, view.ids + view.size, flocks[i].ids()));
    view.arrivals = flocks[i].words(kArrival);
    if (measures_moves) view.max_displacement = world.kernels.max_displacement(view_, i);
  }
  return view_;
}

void StepCache::find_trigger_subjects(const Model& model) {
  for (const Species& species : model.species) {
    for (std::size_t i = 0; i < species.triggers.size(); ++i) {
      trigger_views_[species.index][i].near_to = subject_in(model, species.triggers[i].near_to);
      trigger_views_[species.index][i].far_from = subject_in(model, species.triggers[i].far_from);
    }
  }
}

// Goals and obstacles come and go without an edit of the species, so the names are looked up anew.
void StepCache::view_place_pursuits(const Model& model) {
  for (const Species& species : model.species) {
    for (const Role& role : species.roles()) {
      if (role.place_pursuits.empty()) continue;
      std::vector<PlacePursuitView>& views = place_pursuits_[role.index];
      views.clear();
      for (const PlacePursuit& pursuit : role.place_pursuits) {
        // The model keeps point obstacles among its goals.
        const bool is_obstacle =
            model.obstacles.index_of(pursuit.obstacle) || find_named(model.goals, pursuit.obstacle);
        views.push_back({pursuit.name.c_str(),
                         subject_in(model, is_obstacle ? pursuit.obstacle : pursuit.goal),
                         static_cast<float>(pursuit.weight), static_cast<float>(pursuit.radius),
                         static_cast<float>(pursuit.lead), pursuit.chases});
      }
      species_views_[role.index].place_pursuits = views;
    }
  }
}

void StepCache::view_goals(const WorldState& world) {
  goal_views_.clear();
  for (const Goal& goal : world.model.goals) {
    goal_views_.push_back(world.goals.view(goal, view_.time));
    if (goal.arrive == 0) continue;
    const auto handle = world.handles.by_path().find(goal.name);
    goal_views_.back().handle = handle != world.handles.by_path().end() ? handle->second : 1;
  }
  view_.goals = goal_views_;
  goals_version_ = world.goals.version();
  goals_time_ = view_.time;
  goals_step_ = view_.step;
}

void StepCache::view_direction(const WorldState& world) {
  // Separation pushes a crowd out past where the pull begins, so that is well inside the tube.
  constexpr double kCoreShare = 0.6;
  const Model& model = world.model;
  stream_views_.clear();
  for (const Goal& goal : model.goals)
    if (const Stream* stream = goal.stream.get(); stream && goal.weight > 0)
      stream_views_.push_back({stream->tag, static_cast<std::uint32_t>(&goal - model.goals.data()),
                               stream->spline.view(), static_cast<float>(goal.weight),
                               static_cast<float>(stream->rate), static_cast<float>(goal.speed),
                               static_cast<float>(kCoreShare * stream->width / 2)});
  view_.streams = stream_views_;
  formation_views_.clear();
  for (const Formation& formation : model.formations)
    if (formation.weight > 0) formation_views_.push_back(world.formations.view(model, formation));
  view_.formations = formation_views_;
  for (std::size_t role = 0; role < species_views_.size(); ++role)
    species_views_[role].loop_period = model.loop_period(role);
}

SearchPlan StepCache::search_plan(const WorldState& world, std::size_t species) const {
  double radius = 0;
  for (const Role& role : world.model.species[species].roles())
    radius = std::max(radius, species_views_[role.index].sees_whole_flock ? role.separation.radius
                                                                          : role.vision.radius);
  SearchPlan plan{world.model.bounds, world.model.index, static_cast<float>(radius)};
  plan.nearest = followed_by(species_views_, species,
                             [](const SpeciesView& other) { return other.vision.nearest > 0; });
  for (const Species& hunter : world.model.species) {
    double reach = -1;
    for (const Role& role : hunter.roles())
      for (const Pursuit& chase : role.chases)
        if (chase.other == species && chase.weight != 0) reach = std::max(reach, chase.radius);
    if (reach >= 0) plan.hunters += world.boids.layout()[hunter.index].size();
    plan.hunting_radius = std::max(plan.hunting_radius, reach);
  }
  return plan;
}

void StepCache::view_arrays(const WorldState& world, std::size_t species, Flock& flock) {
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
  view.lod_levels = flock.words(kLodLevel);
  view.held_steering = flock.axes(kHeldSteering);
  view.held_min_speeds = flock.array(kHeldMinSpeed);
  view.held_max_speeds = flock.array(kHeldMaxSpeed);
  view.direction = {flock.words(kStream),     flock.words(kFormation),    flock.array(kStreamPlace),
                    flock.array(kOrbitPhase), state.axes(kFormationSpot), flock.array(kStreamPlace),
                    flock.array(kOrbitPhase)};
  view.flight = FlightColumns::of([&](Column column) {
    return CarriedColumn{state.axes(column), flock.axes(column)};
  });
  view.headcount = {};
  if (view.states && anyone_follows(world.model))
    for (const std::uint32_t each : std::span(view.states, view.size)) ++view.headcount[each];

  view.headings = {};
  if (view.needs_headings) {
    flock.keep(kHeading);
    for_parts(world.runner, flock.size(), 16384, [&](Range slots) {
      world.kernels.find_headings(view.velocities, flock.axes(kHeading), slots);
    });
    view.headings = state.axes(kHeading);
  }
  view.masses = nullptr;
  if (view.needs_masses) {
    flock.keep(kMass);
    find_masses(flock, view);
    view.masses = flock.array(kMass);
  }
  if (view.needs_totals) view.totals = sum_up(view, world.runner);
  for (const Role& role : world.model.species[species].states)
    static_cast<FlockView&>(species_views_[role.index]) = view;
}

/// The pieces have a fixed size, so the sums don't depend on the number of threads.
Totals StepCache::sum_up(const SpeciesView& species, const Runner& runner) {
  constexpr std::uint32_t kPiece = 8192;
  partial_totals_.resize((species.size + kPiece - 1) / kPiece);
  runner.for_each(partial_totals_.size(), [&](std::size_t piece) {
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

void StepCache::find_needs(const WorldState& world) {
  for (const Species& species : world.model.species) {
    const bool weighs = masses_differ(world.model, world.boids.layout(), species);
    species_views_[species.index].weighs_flockmates = weighs;
    for (const Role& state : species.states) species_views_[state.index].weighs_flockmates = weighs;
  }
  for (std::size_t i = 0; i < world.boids.layout().size(); ++i) {
    const auto needed_by = [&](const auto& test) { return followed_by(species_views_, i, test); };
    SpeciesView& view = species_views_[i];
    view.needs_headings =
        needed_by([](auto& other) { return other.alignment.match == Match::kHeading; });
    view.needs_masses = needed_by([](auto& other) { return other.weighs_flockmates; });
    view.needs_totals = needed_by([](auto& other) { return other.sees_whole_flock; });
  }
}

}  // namespace volery
