// The step of a packet whose boids differ in state, footing or level of detail. States that look
// for neighbors in the same way share one search, and then each one's lanes steer and move.
#if defined(VOLERY_STATES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_STATES_INL
#undef VOLERY_STATES_INL
#else
#define VOLERY_STATES_INL
#endif

#include "cpu/lane_states-inl.hpp"
#include "cpu/packed_pairs-inl.hpp"
#include "cpu/vision-inl.hpp"
#include "rules/step-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Gives each lane the radii and the cone of its own state.
template <int D>
VOLERY_INLINE void set_view_by_state(const Packet<D>& packet, FieldOfView<D>& view,
                                     SeparationParams& separation) {
  for_each_role(packet.species, packet.first, packet.used,
                [&](const SpeciesView& role, Mask lanes) VOLERY_INLINE_LAMBDA {
                  const SeparationParams own = SeparationParams::of(role);
                  separation = {select(lanes, own.radius2, separation.radius2),
                                select(lanes, own.epsilon, separation.epsilon),
                                select(lanes, own.epsilon2, separation.epsilon2),
                                std::max(own.reach2, separation.reach2)};
                  view.radius2 = select(lanes, broadcast(role.vision2), view.radius2);
                  view.reach2 = std::max(view.reach2, role.vision2);
                  view.cone =
                      select(AndNot(packet.resting(), lanes), broadcast(role.cone), view.cone);
                  view.has_cone = view.has_cone || role.cone != SpeciesConstants::kAllRound;
                });
  view.passes_halfway = view.reach2 > packet.world.torus.one_image2;
  view.general = view.general || view.passes_halfway;
}

/// Applies ground friction, and the easing into a new state's speed range, by adjusting this step's
/// speed limits.
template <int D>
VOLERY_INLINE void ease_limits(Packet<D>& packet, const Vectors<D>& acceleration) {
  const SpeciesView& role = packet.species;
  const double dt = packet.world.dt;
  if (role.walk.friction > 0) {
    const Vectors<D> desired = clamp_each(
        packet.velocity + clamp_each(acceleration, kMaxMagnitude) * broadcast(dt), kMaxMagnitude);
    const Floats braked = clamp(length(desired) - broadcast(role.walk.friction * dt),
                                packet.min_speed, packet.max_speed);
    packet.max_speed =
        select(lanes_with(role.footings, packet.first, kGrounded), braked, packet.max_speed);
  }
  const Floats change = broadcast(std::min<double>(role.speed.ease * dt, kMaxMagnitude));
  packet.max_speed = Max(packet.max_speed, packet.speed - change);
  packet.min_speed = Min(packet.min_speed, packet.speed + change);
}

/// Stores what the boids will coast with. The gains that keep drag stable depend on how long that
/// is, and so are applied now.
template <int D>
VOLERY_INLINE void hold_steering(const Packet<D>& packet, Vectors<D> acceleration) {
  const SpeciesView& role = packet.species;
  acceleration = clamp_each(acceleration, kMaxMagnitude);
  if (role.needs_drag_gain()) acceleration = after_drag(packet, acceleration);
  packet.put(acceleration, role.held_steering);
  packet.put(packet.min_speed, role.held_min_speeds);
  packet.put(packet.max_speed, role.held_max_speeds);
}

/// Integrates airborne boids, and walkers in 2D. For the others it writes the desired
/// velocity and, in place of a position, their route's direction. Their gait completes the step.
template <int D>
HWY_NOINLINE void move_by_footing(Packet<D>& packet, Vectors<D> acceleration) {
  if (packet.world.holds_steering) return hold_steering(packet, acceleration);
  const SpeciesView& role = packet.species;
  const bool walks = role.gait == Gait::kWalk;
  if (D == 3 && walks) acceleration[1] = zero();
  ease_limits(packet, acceleration);
  Mask integrated = lanes_with(role.entering_tank, packet.first, 0);
  if (D == 3 || !walks)
    integrated = And(integrated, lanes_with(role.footings, packet.first, kAirborne));
  const Mask by_gait = AndNot(integrated, packet.used);
  if (any(by_gait)) {
    const Vectors<D> desired = feasible_velocity(packet, acceleration);
    const Vectors<D> route = masked(packet.goal_pull.routed, packet.goal_pull.direction);
    for (int k = 0; k < D; ++k) {
      packet.put(desired[k], role.next_velocities[k]);
      packet.put(route[k], role.next_positions[k]);
    }
    packet.used = AndNot(by_gait, packet.used);
  }
  if (any(packet.used)) move_among_solids(packet, acceleration);
}

/// Steps lanes whose states can share one search for neighbors.
template <int D>
VOLERY_INLINE void step_with_shared_search(Packet<D>& packet) {
  const Vision<D> vision(packet, !packet.species.remembers());
  FieldOfView<D> view = vision.view();
  if (!has_rules(packet.species.steering)) {
    Packet<D> own = packet;
    Total<D> total{zeros<D>()};
    add_research_model(own, view, total);
    add_urges(own, zeros<D>(), total);
    return move_by_footing(own, total.sum);
  }
  SeparationParams separation = SeparationParams::of(packet.species);
  set_view_by_state(packet, view, separation);
  const FlockingTerms<D> rules = perceive<Total<D>>(packet, view, separation);
  const bool together = packet.species.states_move_alike && packet.world.solids.empty() &&
                        !packet.world.holds_steering;
  Vectors<D> acceleration = zeros<D>();
  for_each_role(packet.species, packet.first, packet.used,
                [&](const SpeciesView& role, Mask lanes) VOLERY_INLINE_LAMBDA {
                  Packet<D> own(packet, role, lanes);
                  Total<D> total{zeros<D>()};
                  const FlockingHold<D> hold = add_flocking(own, rules, total);
                  add_urges(own, hold.cohesion, total);
                  add_headway(own, hold, total);
                  if (!together) return move_by_footing(own, total.sum);
                  ease_limits(own, total.sum);
                  acceleration = select(lanes, total.sum, acceleration);
                  packet.min_speed = select(lanes, own.min_speed, packet.min_speed);
                  packet.max_speed = select(lanes, own.max_speed, packet.max_speed);
                });
  if (together) move(packet, acceleration);
}

/// Steps those of `lanes` that sleep or coast, and returns those that have to steer.
template <int D>
HWY_NOINLINE Mask step_low_detail(const StepView& world, const SpeciesView& species, Range slots,
                                  Mask lanes) {
  const Slot first = slots.begin;
  if (world.holds_steering) return And(lanes, lanes_with(species.lod_levels, first, kSteersAhead));
  // Everyone starts out unmoved, and those who move then overwrite their own lanes.
  for (int k = 0; k < D; ++k) {
    store(load(species.positions[k], first), species.next_positions[k], first);
    store(masked(lanes, load(species.velocities[k], first)), species.next_velocities[k], first);
  }
  const Mask full_rate = And(lanes, lanes_with(species.lod_levels, first, kFullRate));
  const Mask coasting = AndNot(Or(full_rate, sleeping_lanes(species, first)), lanes);
  for_each_role(species, first, coasting,
                [&](const SpeciesView& role, Mask own) VOLERY_INLINE_LAMBDA {
                  Packet<D> packet(world, role, slots, own);
                  packet.min_speed = load(species.held_min_speeds, first);
                  packet.max_speed = load(species.held_max_speeds, first);
                  Vectors<D> held;
                  for (int k = 0; k < D; ++k) held[k] = load(species.held_steering[k], first);
                  move_by_footing(packet, held);
                });
  return full_rate;
}

template <int D>
HWY_NOINLINE void step_by_state(const StepView& world, const SpeciesView& species, Range slots) {
  Mask left = first_lanes(slots.size());
  if (const Mask perched = lanes_with(species.footings, slots.begin, kPerched); any(perched)) {
    for (int k = 0; k < D; ++k) {
      store(load(species.positions[k], slots.begin), species.next_positions[k], slots.begin);
      store(zero(), species.next_velocities[k], slots.begin);
    }
    left = AndNot(perched, left);
  }
  if (species.lod_levels) left = step_low_detail<D>(world, species, slots, left);
  while (any(left)) {
    const SpeciesView& role = species.role_at(slots.begin + std::countr_zero(bits_of(left)));
    const Mask alike = And(left, lanes_in_states(species, slots.begin, role.senses_with));
    Packet<D> packet(world, role, slots, alike);
    step_with_shared_search(packet);
    left = AndNot(alike, left);
  }
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
