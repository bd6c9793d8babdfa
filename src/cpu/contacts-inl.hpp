// Keeps colliding bodies from overlapping, by limiting their velocities.
//
// In one step a body may close at most half of its gap to each other body. Those do the same, so no
// two can meet, and no solver has to iterate over the crowd.
#if defined(VOLERY_CONTACTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_CONTACTS_INL
#undef VOLERY_CONTACTS_INL
#else
#define VOLERY_CONTACTS_INL
#endif

#include "cpu/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// A body keeps up to this share of the contact distance clear ahead of it. Of two that compete for
/// a gap, the one behind thus gives way, and no arch forms at a gate.
inline constexpr float kStandoff = 0.12F;

/// The rate at which a body backs out of its standoff or an overlap, per second.
inline constexpr float kRetreatRate = 10;

/// Bodies that are closer than this share of the contact distance were put there, and only retreat.
inline constexpr float kDeepOverlap = 0.95F;

template <int D>
class Contacts {
 public:
  VOLERY_INLINE explicit Contacts(const Packet<D>& packet)
      : packet_(packet), closing_rate_(broadcast(0.5 / packet.world.dt)) {}

  struct Contact {
    Mask touches;
    Vectors<D> normal;  ///< Toward the other body.
    Floats distance, contact_distance;
  };

  /// A walker in 3D can only give way along the ground.
  VOLERY_INLINE std::optional<Contact> contact_with(const Pair<D>& pair) const {
    if (!any(pair.seen)) return std::nullopt;
    const auto& other = pair.species.role_at(pair.slot).body;
    if (!other.collides) return std::nullopt;
    Vectors<D> direction = pair.offset;
    if (D == 3 && packet_.species.gait == Gait::kWalk) direction[1] = zero();
    if (pair.may_coincide) {
      Vectors<D> apart = zeros<D>();
      const Words own = packet_.id(), theirs = pair.id();
      const Floats sign = select(RebindMask(kFloats, own < theirs), broadcast(1.F), broadcast(-1.F));
      apart[0] = signed_fraction(hash32(own + theirs)) * sign;
      apart[D - 1] = sign;
      direction = select(pair.distance2 == zero(), apart, direction);
    }
    return Contact{pair.seen, unit(direction), Sqrt(pair.distance2),
                   broadcast(packet_.species.body.radius + other.radius)};
  }

  VOLERY_INLINE Floats closing_speed(Floats gap) const { return gap * closing_rate_; }

 private:
  const Packet<D>& packet_;
  Floats closing_rate_;
};

/// Removes the part of the velocity that leads into each standoff, so that a body slides past.
template <int D>
struct SlideAlongBodies {
  const Contacts<D>* contacts;
  Vectors<D> velocity, intent;
  Floats standoff, retreat_rate, max_retreat;

  VOLERY_INLINE void add(const Pair<D>& pair) {
    const auto contact = contacts->contact_with(pair);
    if (!contact) return;
    const Floats ahead = Max(dot(intent, contact->normal), zero());
    const Floats gap =
        contact->distance - contact->contact_distance * (broadcast(1.02F) + standoff * ahead);
    const Floats limit = select(gap > zero(), contacts->closing_speed(gap),
                                Max(gap * retreat_rate, Neg(max_retreat)));
    const Floats excess = dot(velocity, contact->normal) - limit;
    velocity = select(And(contact->touches, excess > zero()), velocity - contact->normal * excess,
                      velocity);
  }
};

/// Finds the share of a velocity that keeps to every limit, since one slide may break another.
template <int D>
struct StopAtBodies {
  const Contacts<D>* contacts;
  Vectors<D> velocity;
  Floats share;

  VOLERY_INLINE void add(const Pair<D>& pair) {
    const auto contact = contacts->contact_with(pair);
    if (!contact) return;
    const Floats approach = dot(velocity, contact->normal);
    const Floats limit =
        Max(contacts->closing_speed(contact->distance - contact->contact_distance), zero());
    const Mask binds = And(And(contact->touches, approach > limit),
                           contact->distance > contact->contact_distance * broadcast(kDeepOverlap));
    share = select(binds, Min(share, limit / approach), share);
  }
};

template <int D>
HWY_NOINLINE Vectors<D> keep_bodies_apart(const Packet<D>& packet, const Vectors<D>& velocity) {
  const SpeciesView& own = packet.species;
  const double dt = packet.world.dt;
  const Contacts<D> contacts(packet);
  const Floats max_retreat = broadcast(own.speed.max / 2);
  const Floats fastest = Max(length(velocity), max_retreat);
  const auto search = [&](auto& accumulator) HWY_ATTR {
    for (const SpeciesView& others : packet.world.species) {
      if (others.collision_radius < 0) continue;
      const Floats reach =
          broadcast((own.body.radius + others.collision_radius) * (1.02 + 1.25 * kStandoff)) +
          Min(fastest * broadcast(2 * dt), broadcast(kLargestValue));
      const Floats reach2 = masked(packet.used, reach * reach);
      auto view = FieldOfView<D>::all_round(packet, reduce_max(reach2));
      view.radius2 = reach2;
      for_each_neighbor(packet, others, view, accumulator);
    }
  };
  // Bodies differ a little in their standoffs, so that two which are level don't wait for each other.
  const Floats standoff = broadcast(kStandoff) + signed_fraction(hash32(packet.id())) *
                                                     broadcast(kStandoff / 4);
  SlideAlongBodies<D> slide{&contacts,
                            velocity,
                            unit(velocity),
                            standoff,
                            broadcast(std::min<double>(kRetreatRate, 0.5 / dt)),
                            max_retreat};
  search(slide);
  const Vectors<D> change = slide.velocity - velocity;
  const Mask slid = And(packet.used, dot(change, change) > zero());
  if (!any(slid)) return velocity;
  StopAtBodies<D> stop{&contacts, cap(slide.velocity, fastest), broadcast(1.F)};
  search(stop);
  return select(slid, stop.velocity * stop.share, velocity);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
