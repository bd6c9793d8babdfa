// The pull of a goal. The manual's page on the model states the equations.
#if defined(VOLERY_GOAL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_GOAL_INL
#undef VOLERY_GOAL_INL
#else
#define VOLERY_GOAL_INL
#endif

#include "rules/long_step-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// From the boids to a goal.
template <int D>
struct Way {
  Vectors<D> direction;
  Floats length;
  Mask routed;
};

/// Slows the boids that are within `arrive`, and returns what is left of the pull.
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
      broadcast(std::min<double>(goal.weight / goal.arrive * dt * dt, kStrongest)) * gain);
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

/// To the nearest image of a goal.
template <int D>
VOLERY_INLINE Vectors<D> offset_to(const Packet<D>& packet, const GoalView& goal) {
  return nearest_image(packet.world.bounds, broadcast<D>(goal.position) - packet.position);
}

template <int D>
VOLERY_INLINE Way<D> way_to(const Packet<D>& packet, const GoalView& goal, const Vectors<D>& offset,
                            Mask lanes) {
  const Floats distance = length(offset);
  Way<D> way{offset * inverse(distance), distance, broadcast_flag(false)};
  if constexpr (!kRecorded)
    if (goal.route.signposts) follow_route(packet, goal, And(lanes, packet.used), way);
  return way;
}

template <int D>
VOLERY_INLINE Vectors<D> goal(Packet<D>& packet, const GoalView& goal) {
  const Vectors<D> d = offset_to(packet, goal);
  const Mask within = dot(d, d) < broadcast(goal.radius2);
  Vectors<D> pull = zeros<D>();
  VOLERY_IF (within) {
    const Way<D> way = way_to(packet, goal, d, within);
    pull = masked(within, way.direction * broadcast(goal.weight));
    if (!packet.world.solids.empty()) {
      auto& wish = packet.wish;
      const Mask stronger = And(within, broadcast(goal.weight) > wish.weight);
      wish = {select(stronger, way.direction, wish.direction),
              select(stronger, broadcast(goal.weight), wish.weight),
              Or(And(stronger, way.routed), AndNot(stronger, wish.routed))};
    }
    VOLERY_IF (goal.arrive > 0) {
      // A boid whose step is long beside `arrive` begins to slow from farther off, or it would
      // overshoot.
      const double rate = packet.species.speed.max * packet.species.euler_dt / goal.arrive;
      const Floats gain = damping_gain(broadcast(std::min<double>(rate, kStrongest)));
      const Floats far = way.length / broadcast(goal.arrive) * gain;
      const Mask near = And(within, far < broadcast(1.F));
      VOLERY_IF (near) pull = arrive(packet, goal, pull, far, near, gain);
    }
  }
  return pull;
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
