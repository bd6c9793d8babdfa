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
/// a gap, the one behind thus gives way.
inline constexpr float kStandoff = 0.12F;

/// A body keeps this multiple of the contact distance on all sides, which leaves it room to slide.
/// That swells and shrinks in about `kSwellPeriod` seconds, at a pace of its own. So of two bodies
/// that are wedged side by side, one soon backs out.
inline constexpr float kSkin = 1.02F, kSwell = 0.05F, kSwellPeriod = 3;

/// Ahead is where a body would head after this many seconds of its steering. Its velocity alone
/// would turn with every push, and make it jitter.
inline constexpr float kIntentTime = 0.5F;

/// The rate at which a body backs out of its standoff or an overlap, per second.
inline constexpr float kRetreatRate = 10;

/// Bodies that are closer than this share of the contact distance were put there. They may pass
/// each other as fast as they retreat.
inline constexpr float kDeepOverlap = 0.95F;

/// One body near those of a packet.
template <int D>
struct Contact {
  Vectors<D> normal;  ///< Toward that body. It is 0 in the lanes that are too far from it.
  Floats distance, contact_distance;

  /// A walker in 3D can only give way along the ground.
  VOLERY_INLINE static Contact of(const Packet<D>& packet, const Pair<D>& pair, double radius) {
    Vectors<D> direction = pair.offset;
    if (D == 3 && packet.species.gait == Gait::kWalk) direction[1] = zero();
    if (pair.may_coincide) {
      Vectors<D> apart = zeros<D>();
      const Words own = packet.id(), theirs = pair.id();
      const Floats sign =
          select(RebindMask(kFloats, own < theirs), broadcast(1.F), broadcast(-1.F));
      apart[0] = signed_fraction(hash32(own + theirs)) * sign;
      apart[D - 1] = sign;
      direction = select(pair.distance2 == zero(), apart, direction);
    }
    return {masked(pair.seen, unit(direction)), Sqrt(pair.distance2),
            broadcast(packet.species.body.radius + radius)};
  }

  /// The share of a velocity that closes no more than half of the gap.
  VOLERY_INLINE Floats allowed_share(const Vectors<D>& velocity, Floats closing_rate,
                                     Floats retreat_speed) const {
    const Floats approach = dot(velocity, normal);
    const Floats limit =
        select(distance > contact_distance * broadcast(kDeepOverlap),
               Max((distance - contact_distance) * closing_rate, zero()), retreat_speed);
    return select(approach > limit, limit / approach, broadcast(1.F));
  }
};

/// An accumulator that passes each contact with a colliding body on to `Use`.
template <int D, class Use>
struct ContactFinder {
  const Packet<D>* packet;
  Use use;

  VOLERY_INLINE void add(const Pair<D>& pair) {
    if (!any(pair.seen)) return;
    const auto& other = pair.species.role_at(pair.slot).body;
    if (other.collides) use.add(Contact<D>::of(*packet, pair, other.radius), pair.seen);
  }
};

/// The contacts that are remembered from the first search, which spares a second.
template <int D>
using KeptContacts = std::array<Contact<D>, 48>;

/// Removes the part of the velocity that leads into each standoff, so that a body slides past. It
/// sums the depths apart from that, so a body between two others comes to rest in the middle.
template <int D>
struct SlideAlongBodies {
  Vectors<D> velocity, intent, way_out;
  Floats skin, standoff, closing_rate;
  KeptContacts<D>* kept;
  std::size_t count = 0;

  VOLERY_INLINE void add(const Contact<D>& contact, Mask near) {
    if (count < kept->size()) (*kept)[count] = contact;
    ++count;
    const Floats ahead = Max(dot(intent, contact.normal), zero());
    const Floats gap = contact.distance - contact.contact_distance * (skin + standoff * ahead);
    add_if(And(near, gap < zero()), way_out, contact.normal * gap);
    const Floats excess = dot(velocity, contact.normal) - Max(gap, zero()) * closing_rate;
    velocity = select(And(near, excess > zero()), velocity - contact.normal * excess, velocity);
  }
};

/// Finds the share of a velocity that keeps to every limit, since one slide may break another.
template <int D>
struct StopAtBodies {
  Vectors<D> velocity;
  Floats closing_rate, retreat_speed, share;

  VOLERY_INLINE void add(const Contact<D>& contact, Mask /*near*/) {
    share = Min(share, contact.allowed_share(velocity, closing_rate, retreat_speed));
  }
};

template <int D>
VOLERY_INLINE Floats skin_of(const Packet<D>& packet) {
  // A period has 2^24 ticks, and a boid's phase takes 192 to 319 of its 2^32 parts for each.
  const auto ticks = static_cast<std::uint32_t>(
      static_cast<std::uint64_t>(std::fmod(packet.world.time / kSwellPeriod, 256.0) * 0x1p24));
  const Words own = hash32(packet.id());
  const Words pace = And(own, broadcast_word(127)) + broadcast_word(192);
  return broadcast(kSkin) +
         Abs(signed_fraction(own + pace * broadcast_word(ticks))) * broadcast(kSwell);
}

template <int D>
HWY_NOINLINE Vectors<D> keep_bodies_apart(const Packet<D>& packet, const Vectors<D>& velocity,
                                          const Vectors<D>& acceleration) {
  const SpeciesView& own = packet.species;
  const double dt = packet.world.dt;
  const Floats max_retreat = broadcast(own.speed.max / 2), closing_rate = broadcast(0.5 / dt);
  const Floats fastest = Max(length(velocity), max_retreat);
  const auto search = [&](auto use) HWY_ATTR {
    ContactFinder<D, decltype(use)> finder{&packet, use};
    for (const SpeciesView& others : packet.world.species) {
      if (others.collision_radius < 0) continue;
      const Floats reach =
          broadcast((own.body.radius + others.collision_radius) * (kSkin + kSwell + kStandoff)) +
          Min(fastest * broadcast(2 * dt), broadcast(kLargestValue));
      const Floats reach2 = masked(packet.used, reach * reach);
      auto view = FieldOfView<D>::all_round(packet, reduce_max(reach2));
      view.radius2 = reach2;
      for_each_neighbor(packet, others, view, finder);
    }
    return finder.use;
  };
  KeptContacts<D> kept;
  const Vectors<D> intent =
      unit(velocity + clamp_each(acceleration, kMaxMagnitude) * broadcast(kIntentTime));
  const SlideAlongBodies<D> slide = search(SlideAlongBodies<D>{
      velocity, intent, zeros<D>(), skin_of(packet), broadcast(kStandoff), closing_rate, &kept});
  const Vectors<D> away = unit(slide.way_out);
  const Floats retreat_speed = Min(
      length(slide.way_out) * broadcast(std::min<double>(kRetreatRate, 0.25 / dt)), max_retreat);
  const Vectors<D> slid_velocity =
      slide.velocity + away * Max(retreat_speed - Max(dot(slide.velocity, away), zero()), zero());
  const Vectors<D> change = slid_velocity - velocity;
  const Mask slid = And(packet.used, dot(change, change) > zero());
  if (!any(slid)) return velocity;
  StopAtBodies<D> stop{cap(slid_velocity, fastest), closing_rate, retreat_speed, broadcast(1.F)};
  if (slide.count > kept.size()) {
    stop = search(stop);
  } else {
    for (std::size_t i = 0; i < slide.count; ++i) stop.add(kept[i], slid);
  }
  return select(slid, stop.velocity * stop.share, velocity);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
