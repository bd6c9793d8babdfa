// Couzin's model: zones of repulsion, orientation and attraction.
#if defined(VOLERY_COUZIN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_COUZIN_INL
#undef VOLERY_COUZIN_INL
#else
#define VOLERY_COUZIN_INL
#endif

#include "rules/heading-inl.hpp"
#include "rules/pair-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Returns the unit vector toward the other boid in `lanes`, and 0 elsewhere or if the two
/// coincide.
template <int D>
VOLERY_INLINE Vectors<D> toward(const Pair<D>& pair, Mask lanes) {
  const Mask apart = And(lanes, closer(broadcast(kTinySquare), pair.distance2));
  return pair.offset * masked(apart, broadcast(1.F) / Sqrt(pair.distance2));
}

template <int D>
struct RepulsionSum {
  Vectors<D> crowding;
  Floats count;

  VOLERY_INLINE void add(const Pair<D>& pair) {
    crowding = crowding + toward(pair, pair.seen);
    count_if(pair.seen, count);
  }
};

template <int D>
struct SocialSums {
  Vectors<D> orientation, attraction;
  /// The squared radii at which orientation ends and attraction begins.
  Floats orientation2, attraction_from2;

  VOLERY_INLINE void add(const Pair<D>& pair) {
    add_if(And(pair.seen, closer(pair.distance2, orientation2)), orientation, pair.heading());
    attraction =
        attraction + toward(pair, AndNot(closer(pair.distance2, attraction_from2), pair.seen));
  }
};

template <int D>
VOLERY_INLINE FieldOfView<D> repulsion_zone(const Packet<D>& packet) {
  return FieldOfView<D>::all_round(packet, squared(packet.species.zones.repulsion));
}

template <int D>
HWY_NOINLINE Vectors<D> sum_zones(const Packet<D>& packet) {
  const SpeciesView& own = packet.species;
  const auto view = FieldOfView<D>::ahead(packet, own.vision2);
  const FieldOfView<D> close_view = repulsion_zone(packet);
  RepulsionSum<D> repulsion{zeros<D>(), zero()};
  const Floats orientation2 = broadcast(squared(own.zones.orientation));
  const Mask overlap = broadcast_flag(own.zones.overlap);
  SocialSums<D> social{zeros<D>(), zeros<D>(), orientation2, select(overlap, zero(), orientation2)};
  for (const std::uint32_t i : EachIndex(packet.world.species.size())) {
    const SpeciesView& others = packet.world.species[i];
    VOLERY_IF (own.flocks_with[i]) {
      for_each_neighbor(packet, others, view, social, close_view, repulsion);
    }
    VOLERY_IF (!own.flocks_with[i]) for_each_neighbor(packet, others, close_view, repulsion);
  }
  social.orientation = social.orientation + masked(overlap, packet.heading);
  const Vectors<D> sociable = own.zones.normalize
                                  ? unit(social.orientation) + unit(social.attraction)
                                  : social.orientation + social.attraction;
  return select(repulsion.count > zero(), zeros<D>() - repulsion.crowding, sociable);
}

template <int D, class Sum>
HWY_NOINLINE void add_couzin(const Packet<D>& packet, Sum& total) {
  const Vectors<D> social = direction_of(packet, sum_zones(packet));
  const Vectors<D> desired = with_preference(packet, social);
  Vectors<D> noisy = desired;
  VOLERY_IF (packet.species.has(Trait::kNoise)) {
    noisy = Jitter<D>(packet).around(desired, packet.trait(Trait::kNoise));
  }
  head_for(packet, "zones", social, desired, noisy, total);
  if constexpr (Sum::kExplains) {
    for (std::size_t i = 0; i < packet.world.species.size(); ++i) {
      log_neighbors(packet, i, repulsion_zone(packet), total.trace);
      log_neighbors(packet, i, FieldOfView<D>::ahead(packet, packet.species.vision2), total.trace);
    }
  }
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
