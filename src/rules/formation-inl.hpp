// A formation steers each boid to its spot. docs/internals/equations.md states the equations.
#if defined(VOLERY_FORMATION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_FORMATION_INL
#undef VOLERY_FORMATION_INL
#else
#define VOLERY_FORMATION_INL
#endif

#include "base/functions-inl.hpp"
#include "rules/stream-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// The point that a boid is to be at.
template <int D>
struct MovingTarget {
  Vectors<D> position, velocity, acceleration;
};

/// The velocity of a point that spins about the origin, at `spin` radians per second.
template <int D>
VOLERY_INLINE Vectors<D> spun(Vec3f spin, const Vectors<D>& point) {
  const Vectors<3> w = broadcast<3>(spin);
  if constexpr (D == 2) {
    return {{Neg(w[2] * point[1]), w[2] * point[0]}};
  } else {
    return {{w[1] * point[2] - w[2] * point[1], w[2] * point[0] - w[0] * point[2],
             w[0] * point[1] - w[1] * point[0]}};
  }
}

template <int D>
VOLERY_INLINE MovingTarget<D> spot_on_shape(const FormationView& formation,
                                            const Vectors<D>& spot) {
  Vectors<D> offset = zeros<D>();
  for (int k = 0; k < D; ++k) offset = offset + broadcast<D>(formation.axes[k]) * spot[k];
  offset = clamp_each(offset, kFarthest);
  const Vectors<D> velocity = clamp_each(spun(formation.spin, offset), kFarthest);
  return {broadcast<D>(formation.at) + offset, velocity, spun(formation.spin, velocity)};
}

template <int D>
VOLERY_INLINE MovingTarget<D> spot_on_track(const FormationView& formation,
                                            const Vectors<D>& spot) {
  const Floats track_length = broadcast(formation.track.length);
  const Floats place =
      Min(spot[0] * broadcast(formation.spacing_back) / track_length, broadcast(1.F));
  const SplineSample<D> sample(formation.track, place);
  Vectors<D> side = zeros<D>();
  side[0] = sample.tangent[D - 1];
  side[D - 1] = Neg(sample.tangent[0]);
  const Vectors<D> aside =
      clamp_each(unit(side) * (spot[1] * broadcast(formation.spacing_side)), kFarthest);
  // The inside of a turn is slower than the leader, and the outside is faster.
  const Floats speed = broadcast(formation.leader_speed);
  const Floats own_speed =
      speed * clamp(broadcast(1.F) - dot(sample.curvature, aside), zero(), broadcast(2.F));
  return {sample.position + sample.offset_after((place - sample.place) * track_length) + aside,
          sample.tangent * Neg(own_speed), sample.curvature * (speed * own_speed)};
}

/// Adds the circle that each boid flies around its spot, and returns its next phase. The circle is
/// nearly level, and has a direction, a tilt and a rate of its own.
template <int D>
VOLERY_INLINE Floats add_orbit(const Packet<D>& packet, const FormationView& formation,
                               Floats phase, MovingTarget<D>& target) {
  constexpr double kTurn = 2 * std::numbers::pi, kMaxRadiansPerSecond = 8;
  const auto& speed = packet.species.speed;
  const double pace = std::max(speed.min * 1.2, speed.max / 2);
  const double radians = std::min({pace / std::max<double>(formation.circle, kSmallestValue),
                                   kMaxRadiansPerSecond, 0.5 / packet.world.dt});
  const Words drawn = random_word(formation.orbit_key, packet.id());
  const Floats start = signed_fraction(drawn), variation = signed_fraction(hash32(drawn));
  const Floats tilt = signed_fraction(hash32(hash32(drawn))) * broadcast(0.3F);
  Floats turns = broadcast(radians / kTurn) * (broadcast(0.8F) + Abs(variation) * broadcast(0.4F));
  // A whole number of circles in each turn of the formation lets the motion repeat.
  VOLERY_IF (formation.period > 0) {
    const Floats period = broadcast(formation.period);
    turns = Max(Floor(turns * period + broadcast(0.5F)), broadcast(1.F)) / period;
  }
  const Vectors<2> angle = cos_sin_pi(phase + phase + start);
  const Floats radius = broadcast(formation.circle);
  const Floats across = select(variation < zero(), Neg(radius), radius);
  const auto on_circle = [&](Floats cos, Floats sin) HWY_ATTR {
    Vectors<D> point = zeros<D>();
    point[0] = cos * radius;
    point[1] = sin * (tilt * radius);
    point[D - 1] = sin * across;
    return point;
  };
  const Floats rate = turns * broadcast(kTurn);
  const Vectors<D> offset = on_circle(angle[0], angle[1]);
  target.position = target.position + offset;
  target.velocity = target.velocity + on_circle(Neg(angle[1]), angle[0]) * rate;
  target.acceleration = target.acceleration - offset * (rate * rate);
  const Floats next = phase + turns * broadcast(packet.world.dt);
  return next - Floor(next);
}

template <int D>
struct FormationPull {
  Vectors<D> acceleration;  ///< That of a critically damped spring.
  Floats settled;           ///< It rises from 0 to 1 as a boid nears its spot on a shape.
};

template <int D>
HWY_NOINLINE FormationPull<D> keep_formation(Packet<D>& packet, const FormationView& formation,
                                             Mask lanes, Floats& phase) {
  const Vectors<D> spot = load<D>(packet.species.direction.spots, packet.first);
  MovingTarget<D> target =
      formation.track.samples ? spot_on_track(formation, spot) : spot_on_shape(formation, spot);
  VOLERY_IF (formation.circle > 0) {
    phase = select(lanes, add_orbit(packet, formation, phase, target), phase);
  }
  const Vectors<D> velocity =
      clamp_each(target.velocity - broadcast<D>(packet.world.wind), kMaxMagnitude);
  // A boid that couldn't be as slow as its target would never settle.
  if (!picks_direction(packet.species.steering))
    packet.min_speed =
        select(lanes, Min(packet.min_speed, length(velocity) * broadcast(0.7F)), packet.min_speed);
  const Floats rate = stable_rate(formation.rate, packet.world.dt);
  const Vectors<D> error = nearest_image(packet.world.bounds, target.position - packet.position);
  const Vectors<D> acceleration =
      error * (rate * rate) + (velocity - packet.velocity) * (rate + rate) + target.acceleration;
  // A formation that is too weak to hold its boids doesn't take their flocking away either.
  const Floats weight = broadcast(formation.weight);
  const Floats pull_at_speed = packet.nominal_speed() * rate;
  const Floats braking_distances = length(within_reach(packet, clamp_each(error, kFarthest))) *
                                   rate * inverse(packet.nominal_speed());
  const Floats one = broadcast(1.F);
  const Floats settled = clamp(broadcast(2.F) - braking_distances, zero(), one) *
                         Min(weight * inverse(pull_at_speed), one);
  return {masked(lanes, cap(clamp_each(within_reach(packet, acceleration), kMaxMagnitude), weight)),
          masked(lanes, settled)};
}

template <int D, class Sum>
VOLERY_INLINE void add_formations(Packet<D>& packet, Sum& total) {
  const DirectionColumns& columns = packet.species.direction;
  const Words tag = load(columns.formations, packet.first);
  Floats phase = load(columns.orbit_phases, packet.first);
  for (const std::uint32_t i : EachIndex(packet.world.formations.size())) {
    const FormationView& formation = packet.world.formations[i];
    const Mask lanes = And(packet.used, equal(tag, broadcast_word(formation.tag)));
    VOLERY_IF (lanes) {
      const FormationPull<D> pull = keep_formation(packet, formation, lanes, phase);
      // Flocking is chaotic, so it would blur a shape and keep a spinning one from repeating.
      if (!formation.track.samples)
        total.add(clamp_each(total.sum, kMaxMagnitude) * Neg(pull.settled), {"settled"});
      total.add(pull.acceleration, {.formation = formation.formation});
    }
  }
  if constexpr (!Sum::kExplains) packet.put(phase, columns.next_orbit_phases);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
