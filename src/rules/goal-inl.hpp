// The pull of a goal. docs/internals/equations.md states the equations.
#if defined(VOLERY_GOAL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_GOAL_INL
#undef VOLERY_GOAL_INL
#else
#define VOLERY_GOAL_INL
#endif

#include "rules/long_step-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// The initial direction and the length of each boid's path to a goal.
template <int D>
struct PathToGoal {
  Vectors<D> direction;
  Floats length;
  Mask routed;
};

/// Slows the `near` lanes for arrival, and returns the pull with braking blended in. `far` is the
/// distance as a fraction of that at which slowing begins.
template <int D>
VOLERY_INLINE Vectors<D> arrive(Packet<D>& packet, const GoalView& goal, const Vectors<D>& pull,
                                Floats far, Mask near, Floats gain) {
  const Floats fastest =
      packet.nominal_speed() * Max(far, broadcast(0.05F) * gain) + broadcast(length(goal.velocity));
  const Floats slowest = packet.min_speed * Max(far * broadcast(4.F) - broadcast(3.F), zero());
  packet.max_speed = select(near, Min(packet.max_speed, fastest), packet.max_speed);
  packet.min_speed = select(near, Min(packet.max_speed, slowest), packet.min_speed);
  const double dt = packet.species.euler_dt;
  const Floats damping = Min(broadcast(2 * packet.species.speed.max / goal.arrive) * gain,
                             broadcast(1 / packet.world.dt));
  const Floats spring = stiffness_gain(
      broadcast(std::min<double>(goal.weight / goal.arrive * dt * dt, kMaxMagnitude)) * gain);
  const Vectors<D> drag = (broadcast<D>(goal.velocity) - packet.velocity) * damping;
  return select(near, pull * (far * spring) + drag * (broadcast(1.F) - far), pull);
}

/// The vector form of `Bounds::nearest_image`.
template <int D>
VOLERY_INLINE Vectors<D> nearest_image(const Bounds& world, Vectors<D> d) {
  for (int k = 0; k < D; ++k) {
    if (!world.wraps(k)) continue;
    const Floats periods = Floor(d[k] * broadcast(1.0 / world.size(k)) + broadcast(0.5F));
    d[k] = d[k] - periods * broadcast(world.size(k));
  }
  return d;
}

/// Returns the offset to the nearest image of a goal.
template <int D>
VOLERY_INLINE Vectors<D> offset_to(const Packet<D>& packet, const GoalView& goal) {
  return nearest_image(packet.world.bounds, broadcast<D>(goal.position) - packet.position);
}

template <int D>
VOLERY_INLINE PathToGoal<D> path_to(const Packet<D>& packet, const GoalView& goal,
                                    const Vectors<D>& offset, Mask lanes) {
  const Floats distance = length(offset);
  PathToGoal<D> path{offset * inverse(distance), distance, broadcast_flag(false)};
  if constexpr (!kRecorded)
    if (goal.route.signposts || !goal.ground_routes.empty())
      follow_route(packet, goal, And(lanes, packet.used), path);
  return path;
}

template <int D>
VOLERY_INLINE Vectors<D> goal(Packet<D>& packet, const GoalView& goal) {
  const Vectors<D> d = offset_to(packet, goal);
  const Floats distance2 = dot(d, d);
  const Mask within =
      AndNot(distance2 < broadcast(goal.inner_radius2), distance2 < broadcast(goal.radius2));
  Vectors<D> pull = zeros<D>();
  VOLERY_IF (within) {
    const PathToGoal<D> path = path_to(packet, goal, d, within);
    pull = masked(within, path.direction * broadcast(goal.weight));
    const bool walks = !kRecorded && packet.species.gait == Gait::kWalk;
    if (!packet.world.solids.empty() || walks) {
      auto& goal_pull = packet.goal_pull;
      const Mask stronger = And(within, broadcast(goal.weight) > goal_pull.weight);
      goal_pull = {select(stronger, path.direction, goal_pull.direction),
                   select(stronger, broadcast(goal.weight), goal_pull.weight),
                   Or(And(stronger, path.routed), AndNot(stronger, goal_pull.routed))};
      if (walks) {
        const Mask detours = path.length > length(d) * broadcast(1.0001F);
        const Mask travels = path.length > broadcast(goal.arrive);
        packet.detours = Or(And(stronger, detours), AndNot(stronger, packet.detours));
        packet.travels = Or(And(stronger, travels), AndNot(stronger, packet.travels));
      }
    }
    VOLERY_IF (goal.arrive > 0) {
      // A boid whose step is long beside `arrive` begins to slow from farther off, or it would
      // overshoot.
      const double rate = packet.species.speed.max * packet.species.euler_dt / goal.arrive;
      const Floats gain = damping_gain(broadcast(std::min<double>(rate, kMaxMagnitude)));
      const Floats far = path.length / broadcast(goal.arrive) * gain;
      const Mask near = And(within, far < broadcast(1.F));
      VOLERY_IF (near) pull = arrive(packet, goal, pull, far, near, gain);
    }
  }
  return pull;
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
