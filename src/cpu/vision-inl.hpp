// Decides which boids a boid sees on the CPU: by radius and cone, then by rays, and then by the k
// nearest.
#if defined(VOLERY_VISION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_VISION_INL
#undef VOLERY_VISION_INL
#else
#define VOLERY_VISION_INL
#endif

#include "cpu/nearest-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Guesses the squared distance to the k-th nearest flockmate: slightly more than in the last step
/// or, without that hint, an estimate from the boids three slots away.
template <int D>
VOLERY_INLINE Floats guess_reach2(const Packet<D>& packet) {
  // The margin is slim, since only the lanes that fall short search again.
  constexpr float kMargin2 = 1.18F;
  const SpeciesView& own = packet.species;
  const std::uint32_t begin = packet.slots.begin;
  const Floats last2 = load(own.nearest_hints, begin) * broadcast(kMargin2);
  if (!any(And(packet.used, last2 == zero()))) return last2;
  const std::uint32_t other = begin >= 3 ? begin - 3 : std::min(begin + 3, own.size - 1);
  const Vectors<D> offset = load<D>(own.positions, other) - packet.position;
  const float closest2 =
      reduce_min(select(packet.used, dot(offset, offset), broadcast(kInfinite2)));
  return select(last2 == zero(), broadcast(closest2 * static_cast<float>(own.vision.nearest)),
                last2);
}

template <int D, class Accumulator>
VOLERY_INLINE Floats feed_k_nearest(const Packet<D>& packet, const SpeciesSet& among, int k,
                                    const FieldOfView<D>& view, Floats guess2,
                                    Accumulator& accumulator) {
  const auto read = [&](const Candidates<D>& candidates, const FieldOfView<D>& found) HWY_ATTR {
    add_pairs(packet, candidates, candidates.slots, found, accumulator);
  };
  return find_nearest<D>({packet, among, k, view, read}, guess2);
}

/// Feeds an accumulator the `vision.nearest` flockmates. Returns the last one's squared distance.
template <int D, class Accumulator>
VOLERY_INLINE Floats for_nearest_flockmates(const Packet<D>& packet, const FieldOfView<D>& view,
                                            Accumulator& accumulator) {
  const SpeciesView& own = packet.species;
  return feed_k_nearest(packet, own.flocks_with, own.vision.nearest, view, guess_reach2(packet),
                        accumulator);
}

/// Feeds an accumulator the one nearest boid of a species.
template <int D, class Accumulator>
VOLERY_INLINE void for_nearest_of(const Packet<D>& packet, std::uint32_t species,
                                  const FieldOfView<D>& view, Accumulator& accumulator) {
  // The guess is the others' mean spacing for a boid that is among them, and 0, which makes it
  // search singly, for one outside. If they are few or out of range, it is the whole radius.
  const SpeciesView& others = packet.world.species[species];
  const Floats gap2 = gap2_to(others.index.bounds, packet.position);
  const Floats spacing2 = broadcast(squared(others.index.spacing));
  const Floats guess2 = others.size <= 64 ? view.radius2
                                          : select(gap2 >= view.radius2, view.radius2,
                                                   masked(gap2 < spacing2, spacing2));
  feed_k_nearest(packet, SpeciesSet().set(species), 1, view, guess2, accumulator);
}

template <int D>
class Vision {
 public:
  VOLERY_INLINE explicit Vision(const Packet<D>& packet, bool looks = true)
      : view_(FieldOfView<D>::ahead(packet, packet.species.vision2)), packet_(packet) {
    if (looks && packet.species.vision.rays > 0) trace_rays();
  }

  VOLERY_INLINE const FieldOfView<D>& view() const { return view_; }

  HWY_NOINLINE void explain(Trace& trace) const {
    const SpeciesView& own = packet_.species;
    IdLogger<D> mates{&trace.flockmates};
    if (own.vision.nearest > 0) for_nearest_flockmates(packet_, view_, mates);
    for (std::size_t i = 0; i < packet_.world.species.size(); ++i)
      if (own.vision.nearest == 0 || !own.flocks_with[i]) log_neighbors(packet_, i, view_, trace);
    for (int ray = 0; ray < own.vision.rays; ++ray)
      trace.rays.add(LaneArrays<D>(rays_.reach(ray)).get(0));
  }

 private:
  /// An accumulator that offers each body in view to the rays.
  struct RayTargets {
    typename Rays<D>::BodyReader* reader;

    VOLERY_INLINE void add(const Pair<D>& pair) const {
      const auto radius = static_cast<float>(pair.species.role_at(pair.slot).body.radius);
      if (any(pair.seen)) (*reader)({pair.offset, pair.distance2, pair.id(), radius}, pair.seen);
    }
  };

  HWY_NOINLINE void trace_rays() {
    view_.general = true;  // The fast loop may be retried, which would report a body twice.
    rays_.trace(packet_, [&](typename Rays<D>::BodyReader reader) HWY_ATTR {
      RayTargets targets{&reader};
      for (const SpeciesView& others : packet_.world.species)
        for_each_neighbor(packet_, others, view_, targets);
    });
    view_.rays = &rays_;
  }

  FieldOfView<D> view_;
  const Packet<D>& packet_;
  Rays<D> rays_;
};

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
