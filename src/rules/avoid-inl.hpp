// The `avoid` urge. The manual's page on obstacles states the equations.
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

/// A turn across the heading, as strong as the heading opposes `away`.
template <int D>
VOLERY_INLINE Vectors<D> turn_from(const Packet<D>& packet, const Vectors<D>& heading,
                                   const Vectors<D>& away) {
  constexpr float kHeadOn = 1e-3F;  // radians, within which a boid takes a side of its own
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

/// What one solid that is close does to the boids.
template <int D>
struct Encounter {
  const SolidSet::Entry& entry;
  Clearance<D> clearance;
  Vectors<D> away;  ///< The normal times the closeness.
  Floats cube;      ///< Of the closeness.
  Floats opposed;   ///< How far the heading leads against `away`, and at least 0.
  Vectors<D> turn;
};

/// A direction in which boids may go on through an opening. There, the solids that they will pass
/// neither turn nor brake them.
template <int D>
class Course {
 public:
  VOLERY_INLINE explicit Course(const Packet<D>& packet)
      : packet_(packet),
        radius_(broadcast(packet.species.body.radius)),
        reach_(broadcast(packet.species.avoid.distance + packet.species.body.radius)) {}

  /// The `free` lanes are known to pass the solid, and those that `look` find out.
  VOLERY_INLINE void add(const Encounter<D>& solid, const Vectors<D>& direction, Mask free,
                         Mask look) {
    const Floats along = dot(direction, solid.away);
    const Vectors<D> side = solid.away - direction * along;
    net_side_ = net_side_ + side;
    sides_ = sides_ + length(side);

    const Mask facing = And(look, along < zero());
    Floats miss = masked(Or(free, look), broadcast(1.F));
    VOLERY_IF (facing) miss = select(facing, look_ahead(solid, direction, facing), miss);
    const Floats against = Max(Neg(along), zero());
    needless_ = needless_ + (solid.turn - direction * (against * solid.cube)) * miss;
    passed_ = passed_ + against * miss;
    urgency_ = urgency_ + solid.opposed * miss;
  }

  /// From 0 to 1: whether there are solids on opposite sides.
  VOLERY_INLINE Floats flanked() const {
    const Floats opposition = (sides_ - length(net_side_)) * inverse(sides_);
    return Max(saturated(opposition * broadcast(2.F)), enclosed_);
  }

  VOLERY_INLINE const Vectors<D>& needless() const { return needless_; }
  VOLERY_INLINE Floats passed() const { return passed_; }
  VOLERY_INLINE Floats urgency() const { return Min(urgency_, broadcast(1.F)); }

 private:
  /// How surely a boid passes a solid, from 0 to 1. It looks at the place where it would hit the
  /// solid if that were flat.
  VOLERY_INLINE Floats look_ahead(const Encounter<D>& solid, const Vectors<D>& direction,
                                  Mask lanes) {
    const Floats gap = Max(solid.clearance.distance - radius_, radius_);
    const Floats way = Min(gap * inverse(Neg(dot(direction, solid.clearance.normal))),
                           reach_ * broadcast(kMaxForesight));
    const Vectors<D> ahead = packet_.position + direction * way;
    const Clearance<D> there = clearance_from(solid.entry, ahead, lanes, reach_, Detail::kOpenings);
    const Floats miss = saturated((there.distance - radius_) * inverse(gap) * broadcast(16.F));
    // One mesh can be on both sides. Then there is little room across the course from its nearest
    // point.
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
  Vectors<D> needless_ = zeros<D>(), net_side_ = zeros<D>();
  Floats sides_ = zero(), enclosed_ = zero(), passed_ = zero(), urgency_ = zero();
};

/// Sums the solids round a packet.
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
        room_(reach_),
        ahead_(packet),
        wished_(packet) {}

  VOLERY_INLINE Floats reach() const { return reach_; }
  VOLERY_INLINE Floats room() const { return room_; }

  VOLERY_INLINE void add(const SolidSet::Entry& entry, Mask lanes) {
    const Floats sight =
        select(broadcast_flag(entry.motion.moving), reach_ * broadcast(kMaxForesight), reach_);
    const Clearance<D> clearance =
        clearance_from(entry, packet_.position, lanes, sight, Detail::kSmooth);
    room_ = select(lanes, Min(room_, clearance.least - broadcast(entry.primitive.rounding)), room_);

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

  /// A boid takes the course on which it passes more.
  VOLERY_INLINE Vectors<D> total() const {
    const auto& wish = packet_.wish;
    const Floats flanked = ahead_.flanked();
    Vectors<D> relief = ahead_.needless() * flanked;
    VOLERY_IF (wish.weight > zero()) {
      const Floats trust = select(wish.routed, broadcast(1.F), wished_.flanked());
      const Vectors<D> aside =
          wish.direction - packet_.heading * dot(wish.direction, packet_.heading);
      const Vectors<D> guide = cap(aside * broadcast(4.F), broadcast(1.F)) * wished_.urgency();
      relief = select(Or(wish.routed, trust * wished_.passed() > flanked * ahead_.passed()),
                      (wished_.needless() - guide) * trust, relief);
    }
    return sum_ + masked(Not(wish.routed), turn_from(packet_, packet_.heading, from_planes_)) -
           relief;
  }

 private:
  static double inverse_of(double x) { return x > 0 ? std::min<double>(1 / x, kStrongest) : 0; }

  VOLERY_INLINE void add_close(const SolidSet::Entry& entry, const Clearance<D>& clearance,
                               const Vectors<D>& heading, Mask lanes, Floats closeness) {
    const Vectors<D> away = masked(lanes, clearance.normal * closeness);
    Encounter<D> solid{entry,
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

    const auto& wish = packet_.wish;
    const Mask looking = AndNot(Or(wish.routed, broadcast_flag(plane)), lanes);
    VOLERY_IF (AndNot(wish.routed, lanes))
      ahead_.add(solid, heading, broadcast_flag(false), looking);
    const Mask wishing = And(lanes, wish.weight > zero());
    VOLERY_IF (wishing) {
      const Mask still = AndNot(broadcast_flag(entry.motion.moving), wishing);
      wished_.add(solid, wish.direction, And(still, wish.routed), And(still, looking));
    }
  }

  const Packet<D>& packet_;
  Floats radius_, distance_, per_distance_, per_speed_, reach_, room_;
  Vectors<D> sum_ = zeros<D>(), from_planes_ = zeros<D>();
  Course<D> ahead_, wished_;
};

/// Also finds the packet's `room`.
template <int D>
HWY_NOINLINE Vectors<D> avoid(Packet<D>& packet) {
  Avoidance<D> avoidance(packet);
  for_each_solid_near(packet, packet.used, avoidance.reach(),
                      [&](const SolidSet::Entry& entry, Mask lanes)
                          HWY_ATTR { avoidance.add(entry, lanes); });
  packet.room = avoidance.room();
  Vectors<D> push = avoidance.total() * broadcast(packet.species.avoid.weight);
  // A step's turn lengthens the velocity. Without a top speed, that would add up without end.
  VOLERY_IF (packet.species.speed.unlimited) {
    const Floats dt = broadcast(packet.world.dt);
    const Vectors<D> turn =
        clamp_each((push - packet.heading * dot(push, packet.heading)) * dt, kStrongest);
    const Floats onward = Sqrt(Max(packet.speed * packet.speed - dot(turn, turn), zero()));
    push = push - packet.heading * masked(dot(turn, turn) > zero(), (packet.speed - onward) / dt);
  }
  return push;
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
