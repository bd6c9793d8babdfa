// What the rules about other boids share. Each is an accumulator: a small struct of sums with
// `add(const Pair<D>&)`, which adds exactly nothing in a lane that doesn't see the pair.
//
// A back end feeds accumulators through `for_each_neighbor`, `for_nearest_flockmates` and
// `for_nearest_of`, always by species, then by image of a wrapped world, and then by slot.
#if defined(VOLERY_PAIR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_PAIR_INL
#undef VOLERY_PAIR_INL
#else
#define VOLERY_PAIR_INL
#endif

#include "rules/boids-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// One candidate neighbor, relative to the boid in each lane.
template <int D>
struct Pair {
  Vectors<D> offset;  ///< The offset to the other boid. It is finite in every lane.
  Floats distance2;
  Mask seen;  ///< The lanes that see it. No lane sees its own boid.
  const SpeciesView& species;
  Slot slot;
  bool may_coincide;  ///< Whether a lane may see it at a distance of 0.

  VOLERY_INLINE Words id() const { return broadcast(species.ids, slot); }
  VOLERY_INLINE Floats mass() const { return broadcast(species.masses, slot); }
  VOLERY_INLINE Vectors<D> heading() const { return broadcast<D>(species.headings, slot); }
};

template <int D>
class Rays;

template <int D>
struct FieldOfView {
  Floats radius2;
  Floats cone;   ///< As `SpeciesConstants::cone`.
  float reach2;  ///< No lane's `radius2` is larger.
  bool has_cone;
  bool passes_halfway;  ///< Whether it reaches halfway around a wrapped world.
  bool general;         ///< Whether the CPU must use its general pair loop.
  const Rays<D>* rays;  ///< If there are any, only the boids that they hit are seen.

  VOLERY_INLINE static FieldOfView all_round(const Packet<D>& packet, float radius2) {
    const bool passes_halfway = radius2 > packet.world.torus.one_image2;
    return {broadcast(radius2),
            broadcast(SpeciesConstants::kAllRound),
            radius2,
            false,
            passes_halfway,
            passes_halfway,
            nullptr};
  }

  /// Limits the view to the species' cone. A boid at rest sees in all directions.
  VOLERY_INLINE static FieldOfView ahead(const Packet<D>& packet, float radius2) {
    FieldOfView view = all_round(packet, radius2);
    view.has_cone = packet.species.cone != SpeciesConstants::kAllRound;
    view.cone = select(packet.resting(), view.cone, broadcast(packet.species.cone));
    return view;
  }

  VOLERY_INLINE void shorten(const Packet<D>& packet, float shorter2) {
    radius2 = broadcast(shorter2);
    reach2 = shorter2;
    passes_halfway = shorter2 > packet.world.torus.one_image2;
    general = passes_halfway || rays;
  }
};

/// Returns the offset's component along the heading, squared but with its sign.
template <int D>
VOLERY_INLINE Floats ahead_square(const Vectors<D>& offset, const Vectors<D>& heading) {
  const Floats ahead = dot(offset, heading);
  return ahead * Abs(ahead);
}

/// Signed squares compare the angle without a square root. This is false for an offset of 0.
template <int D>
VOLERY_INLINE Mask in_cone(const Vectors<D>& offset, Floats distance2, const Vectors<D>& heading,
                           Floats cone) {
  const Floats square = ahead_square(offset, heading);
  return square > cone * distance2;
}

/// Tells whether an image of a boid is the nearest to some positions. A search that reaches halfway
/// around the world needs this, or it would meet a boid twice.
template <int D>
class NearestImage {
 public:
  NearestImage() = default;
  VOLERY_INLINE NearestImage(const Torus& torus, const Vectors<D>& position,
                             const Vectors<D>& shift) {
    for (int k = 0; k < D; ++k) {
      const Floats before = position[k] - broadcast(torus.period[k] / 2);
      const Floats after = position[k] + broadcast(torus.period[k] / 2);
      const Mask up = shift[k] > zero();
      const Mask down = shift[k] < zero();
      from_[k] = select(up, broadcast(-kFarAway), select(down, after, before));
      to_[k] = select(up, before, select(down, broadcast(kFarAway), after));
    }
  }

  /// Whether this image is the nearest for some point of a box, which may be a single point.
  VOLERY_INLINE Mask holds_for(const Vectors<D>& low, const Vectors<D>& high) const {
    Mask inside = And(high[0] >= from_[0], low[0] < to_[0]);
    for (int k = 1; k < D; ++k) inside = And(inside, And(high[k] >= from_[k], low[k] < to_[k]));
    return inside;
  }

 private:
  Vectors<D> from_, to_;
};

/// The squared distance from a box.
template <int D>
VOLERY_INLINE Floats gap2_to(const Box3f& box, Vectors<D> point) {
  for (int k = 0; k < D; ++k)
    point[k] = point[k] - Min(Max(point[k], broadcast(box.low[k])), broadcast(box.high[k]));
  return dot(point, point);
}

/// An accumulator that passes each pair to two others.
template <class First, class Second>
struct Both {
  First first;
  Second second;

  template <int D>
  VOLERY_INLINE void add(const Pair<D>& pair) {
    first.add(pair);
    second.add(pair);
  }
};

/// An accumulator that ignores its pairs.
struct NoSums {
  template <int D>
  VOLERY_INLINE void add(const Pair<D>& /*pair*/) {}
};

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
