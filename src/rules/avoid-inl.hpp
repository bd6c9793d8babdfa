// The `avoid` urge, which steers around solids. docs/internals/equations.md states the basic
// equations, whose terms for each solid are called `turn` and `push` here.
//
// Alone, those terms would seal any door that is narrower than `avoid.distance`. So a boid with
// solids on both sides drops the turn and the braking of those that it will pass. It tries two
// courses u: its heading, and the way to the strongest goal that pulls it.
//
//   gap     = max(d − body.radius, body.radius)
//   ahead   = p + u · min(gap / −u·n, 4 (avoid.distance + body.radius))
//   miss    = clamp(16 (d(ahead) − body.radius) / gap, 0, 1), but 1 if u·n ≥ 0 and 0 for a plane
//   side    = c · (n − (n·u) u)
//   flanked = min(2 (1 − |Σ side| / Σ |side|), 1)
//   guide   = cap(4 (u − (u·h) h), 1) · min(Σ miss · c · max(0, −h·n), 1)
//   relief  = flanked · (Σ miss · (turn + u · min(0, u·push)) − guide)
//
// It takes the course with the larger flanked · Σ miss · c · max(0, −u·n), and subtracts
// `avoid.weight` times its relief. One mesh flanks a boid if the point `avoid.distance` across the
// course from its nearest point has less than three quarters of that clearance. A route is known to
// be clear, so on one, `miss` and `flanked` are 1 for all still solids.
#if defined(VOLERY_AVOID_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_AVOID_INL
#undef VOLERY_AVOID_INL
#else
#define VOLERY_AVOID_INL
#endif

#include "rules/clearance-inl.hpp"
#include "rules/jitter-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Returns a push perpendicular to the heading and toward `away`. It grows with how directly the
/// heading opposes `away`.
template <int D>
VOLERY_INLINE Vectors<D> turn_from(const Packet<D>& packet, const Vectors<D>& heading,
                                   const Vectors<D>& away) {
  // Within this many radians of head-on, a boid picks a random side.
  constexpr float kHeadOn = 1e-3F;
  const Floats opposed = Neg(dot(heading, away));
  Vectors<D> turn = zeros<D>();
  VOLERY_IF (opposed > zero()) {
    const Vectors<D> aside = away + heading * opposed;
    const Floats sideways = length(aside);
    Vectors<D> side = aside * inverse(sideways);
    const Mask head_on = sideways < broadcast(kHeadOn) * opposed;
    VOLERY_IF (head_on) {
      side = select(head_on, random_side(packet, heading, packet.world.solids.dodge_key), side);
    }
    turn = masked(opposed > zero(), side * opposed);
  }
  return turn;
}

template <int D>
VOLERY_INLINE Vectors<D> velocity_of(const Motion& motion, const Vectors<D>& point) {
  const Vectors<D> arm = point - broadcast<D>(motion.pivot);
  const Vectors<3> spin = broadcast<3>(motion.spin);
  Vectors<D> swing;
  if constexpr (D == 2) {
    swing = {Neg(spin[2] * arm[1]), spin[2] * arm[0]};
  } else {
    for (int k = 0; k < D; ++k)
      swing[k] = spin[(k + 1) % 3] * arm[(k + 2) % 3] - spin[(k + 2) % 3] * arm[(k + 1) % 3];
  }
  return clamp_each(broadcast<D>(motion.velocity) + swing, kFarthest);
}

VOLERY_INLINE Floats saturated(Floats x) { return clamp(x, zero(), broadcast(1.F)); }

/// The terms that one nearby solid contributes.
template <int D>
struct NearbySolid {
  const SolidSet::Entry& entry;
  Clearance<D> clearance;
  Vectors<D> away;  ///< The normal times the closeness.
  Floats cube;      ///< The closeness cubed. Closeness is 1 at contact and 0 at `avoid.distance`.
  Floats opposed;   ///< The heading's component against `away`, or 0 if that is negative.
  Vectors<D> turn;
};

/// Tests whether a direction leads through an opening between solids. If so, the solids that a boid
/// will pass shouldn't turn or brake it, so this sums the steering to cancel.
template <int D>
class OpeningProbe {
 public:
  VOLERY_INLINE explicit OpeningProbe(const Packet<D>& packet)
      : packet_(packet),
        radius_(broadcast(packet.species.body.radius)),
        reach_(broadcast(packet.species.avoid.distance + packet.species.body.radius)) {}

  /// Adds a solid. The `free` lanes are known to pass it, and the `look` lanes probe ahead to find
  /// out.
  VOLERY_INLINE void add(const NearbySolid<D>& solid, const Vectors<D>& direction, Mask free,
                         Mask look) {
    const Floats along = dot(direction, solid.away);
    const Vectors<D> side = solid.away - direction * along;
    net_side_ = net_side_ + side;
    sides_ = sides_ + length(side);

    const Mask facing = And(look, along < zero());
    Floats miss = masked(Or(free, look), broadcast(1.F));
    VOLERY_IF (facing) miss = select(facing, look_ahead(solid, direction, facing), miss);
    const Floats against = Max(Neg(along), zero());
    excess_steering_ = excess_steering_ + (solid.turn - direction * (against * solid.cube)) * miss;
    passed_ = passed_ + against * miss;
    urgency_ = urgency_ + solid.opposed * miss;
  }

  /// Returns how far there are solids on opposite sides of the direction, from 0 to 1.
  VOLERY_INLINE Floats flanked() const {
    const Floats opposition = (sides_ - length(net_side_)) * inverse(sides_);
    return Max(saturated(opposition * broadcast(2.F)), enclosed_);
  }

  VOLERY_INLINE const Vectors<D>& excess_steering() const { return excess_steering_; }
  VOLERY_INLINE Floats passed() const { return passed_; }
  VOLERY_INLINE Floats urgency() const { return Min(urgency_, broadcast(1.F)); }

 private:
  /// Returns the confidence that a boid passes a solid, from 0 to 1. It samples the clearance where
  /// the boid would hit the solid if that were flat.
  VOLERY_INLINE Floats look_ahead(const NearbySolid<D>& solid, const Vectors<D>& direction,
                                  Mask lanes) {
    const Floats gap = Max(solid.clearance.distance - radius_, radius_);
    const Floats probe_distance = Min(gap * inverse(Neg(dot(direction, solid.clearance.normal))),
                                      reach_ * broadcast(kMaxForesight));
    const Vectors<D> ahead = packet_.position + direction * probe_distance;
    const Clearance<D> there = clearance_from(solid.entry, ahead, lanes, reach_, Detail::kOpenings);
    const Floats miss = saturated((there.distance - radius_) * inverse(gap) * broadcast(16.F));
    // One mesh can be on both sides of an opening. That shows as a small clearance at a point
    // across the direction of travel from the mesh's nearest point.
    if constexpr (!kRecorded) {
      const Mask passes =
          And(And(lanes, miss > zero()), broadcast_flag(solid.entry.surface != nullptr));
      VOLERY_IF (passes) {
        const Vectors<D>& normal = solid.clearance.normal;
        const Vectors<D> across = packet_.position - normal * solid.clearance.distance +
                                  unit(normal - direction * dot(normal, direction)) * reach_;
        const Floats room =
            clearance_from_surface(solid.entry, across, passes, reach_, Detail::kOpenings).distance;
        enclosed_ = Max(enclosed_,
                        masked(passes, saturated(broadcast(3.F) - broadcast(4.F) * room / reach_)));
      }
    }
    return miss;
  }

  const Packet<D>& packet_;
  Floats radius_, reach_;
  Vectors<D> excess_steering_ = zeros<D>(), net_side_ = zeros<D>();
  Floats sides_ = zero(), enclosed_ = zero(), passed_ = zero(), urgency_ = zero();
};

/// Accumulates the avoidance of the solids near a packet.
template <int D>
class Avoidance {
 public:
  VOLERY_INLINE explicit Avoidance(const Packet<D>& packet)
      : packet_(packet),
        radius_(broadcast(packet.species.body.radius)),
        distance_(broadcast(packet.species.avoid.distance)),
        per_distance_(broadcast(inverse_of(packet.species.avoid.distance))),
        per_speed_(broadcast(inverse_of(packet.species.speed.max))),
        reach_(broadcast(packet.species.avoid.distance + packet.species.body.radius)),
        min_clearance_(reach_),
        ahead_(packet),
        toward_goal_(packet) {}

  VOLERY_INLINE Floats reach() const { return reach_; }
  VOLERY_INLINE Floats min_clearance() const { return min_clearance_; }

  VOLERY_INLINE void add(const SolidSet::Entry& entry, Mask lanes) {
    const Floats sight =
        select(broadcast_flag(entry.motion.moving), reach_ * broadcast(kMaxForesight), reach_);
    const Clearance<D> clearance =
        clearance_from(entry, packet_.position, lanes, sight, Detail::kSmooth);
    min_clearance_ = select(
        lanes, Min(min_clearance_, clearance.lower_bound - broadcast(entry.primitive.rounding)),
        min_clearance_);

    if constexpr (!kRecorded)
      if (packet_.species.chases_obstacle(entry.obstacle)) return;

    Vectors<D> relative = packet_.velocity;
    Floats depth = reach_ - clearance.distance;
    VOLERY_IF (entry.motion.moving) {
      const Vectors<D> own =
          velocity_of(entry.motion, packet_.position - clearance.normal * clearance.distance);
      const Floats approach = dot(own, clearance.normal) * per_speed_;
      const Floats foresight =
          broadcast(1.F) + clamp(approach, zero(), broadcast(kMaxForesight - 1));
      relative = relative - own;
      depth = distance_ - (clearance.distance - radius_) / foresight;
    }
    const Mask close = And(lanes, depth > zero());
    VOLERY_IF (close) {
      Vectors<D> heading = packet_.heading;
      VOLERY_IF (entry.motion.moving) heading = unit(relative);
      add_close(entry, clearance, heading, close,
                masked(close, Min(depth * per_distance_, broadcast(1.F))));
    }
  }

  /// Returns the summed steering, less what an opening makes unnecessary. Of the heading and the
  /// direction to the goal, a boid uses the one along which it passes more solids.
  VOLERY_INLINE Vectors<D> total() const {
    const auto& goal_pull = packet_.goal_pull;
    const Floats flanked = ahead_.flanked();
    Vectors<D> relief = ahead_.excess_steering() * flanked;
    VOLERY_IF (goal_pull.weight > zero()) {
      const Floats trust = select(goal_pull.routed, broadcast(1.F), toward_goal_.flanked());
      const Vectors<D> aside =
          goal_pull.direction - packet_.heading * dot(goal_pull.direction, packet_.heading);
      const Vectors<D> guide = cap(aside * broadcast(4.F), broadcast(1.F)) * toward_goal_.urgency();
      relief =
          select(Or(goal_pull.routed, trust * toward_goal_.passed() > flanked * ahead_.passed()),
                 (toward_goal_.excess_steering() - guide) * trust, relief);
    }
    return sum_ + masked(Not(goal_pull.routed), turn_from(packet_, packet_.heading, from_planes_)) -
           relief;
  }

 private:
  static double inverse_of(double x) { return x > 0 ? std::min<double>(1 / x, kMaxMagnitude) : 0; }

  VOLERY_INLINE void add_close(const SolidSet::Entry& entry, const Clearance<D>& clearance,
                               const Vectors<D>& heading, Mask lanes, Floats closeness) {
    const Vectors<D> away = masked(lanes, clearance.normal * closeness);
    NearbySolid<D> solid{entry,
                         clearance,
                         away,
                         closeness * closeness * closeness,
                         Max(Neg(dot(heading, away)), zero()),
                         zeros<D>()};
    // Planes turn a boid as one surface. One by one they would funnel it into their corner.
    const bool plane = entry.primitive.kind == Primitive::kPlane && !entry.motion.moving;
    VOLERY_IF (plane) from_planes_ = from_planes_ + away;
    VOLERY_IF (!plane) solid.turn = turn_from(packet_, heading, away);
    sum_ = sum_ + away * solid.cube + solid.turn;

    const auto& goal_pull = packet_.goal_pull;
    const Mask looking = AndNot(Or(goal_pull.routed, broadcast_flag(plane)), lanes);
    VOLERY_IF (AndNot(goal_pull.routed, lanes))
      ahead_.add(solid, heading, broadcast_flag(false), looking);
    const Mask has_goal = And(lanes, goal_pull.weight > zero());
    VOLERY_IF (has_goal) {
      const Mask still = AndNot(broadcast_flag(entry.motion.moving), has_goal);
      toward_goal_.add(solid, goal_pull.direction, And(still, goal_pull.routed),
                       And(still, looking));
    }
  }

  const Packet<D>& packet_;
  Floats radius_, distance_, per_distance_, per_speed_, reach_, min_clearance_;
  Vectors<D> sum_ = zeros<D>(), from_planes_ = zeros<D>();
  OpeningProbe<D> ahead_, toward_goal_;
};

/// Returns the acceleration of `avoid`. It also sets `packet.clearance`, which lets the collision
/// test skip most boids.
template <int D>
HWY_NOINLINE Vectors<D> avoid(Packet<D>& packet) {
  Avoidance<D> avoidance(packet);
  for_each_solid_near(packet, packet.used, avoidance.reach(),
                      [&](const SolidSet::Entry& entry, Mask lanes)
                          HWY_ATTR { avoidance.add(entry, lanes); });
  packet.clearance = avoidance.min_clearance();
  Vectors<D> push = avoidance.total() * broadcast(packet.species.avoid.weight);
  // A sideways Euler step increases the speed. Without a top speed that would accumulate, so it is
  // canceled here.
  VOLERY_IF (packet.species.speed.unlimited) {
    const Floats dt = broadcast(packet.world.dt);
    const Vectors<D> turn =
        clamp_each((push - packet.heading * dot(push, packet.heading)) * dt, kMaxMagnitude);
    const Floats onward = Sqrt(Max(packet.speed * packet.speed - dot(turn, turn), zero()));
    push = push - packet.heading * masked(dot(turn, turn) > zero(), (packet.speed - onward) / dt);
  }
  return push;
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
