// Which of the boids in view count as flockmates, and which only for separation.
#if defined(VOLERY_SIGHT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_SIGHT_INL
#undef VOLERY_SIGHT_INL
#else
#define VOLERY_SIGHT_INL
#endif

#include "rules/pair-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D, class Close>
HWY_NOINLINE void feed_close(const Packet<D>& packet, const SpeciesView& others,
                             const FieldOfView<D>& view, Close& close) {
  for_each_neighbor(packet, others, view, close);
}

template <int D, class Mates, class Close>
HWY_NOINLINE void feed_nearest(const Packet<D>& packet, const FieldOfView<D>& view, Mates& mates,
                               Close& close) {
  Both<Mates, Close> both{mates, close};
  const Floats kth2 = for_nearest_flockmates(packet, view, both);
  mates = both.first;
  close = both.second;
  float* hints = packet.species.nearest_hints;
  store(select(packet.used, kth2, load(hints, packet.first)), hints, packet.first);
}

/// Feeds `mates` the seen flockmates, and `close` all seen boids, or at least those within the
/// squared radius `close2`. A species that sees its whole flock must use `flock_totals` for
/// `mates`.
template <int D, class Mates, class Close>
VOLERY_INLINE void for_each_seen(const Packet<D>& packet, const FieldOfView<D>& view, Mates& mates,
                                 float close2, Close& close) {
  const SpeciesView& own = packet.species;
  VOLERY_IF (own.vision.nearest > 0) feed_nearest(packet, view, mates, close);
  FieldOfView<D> close_view = view;
  close_view.shorten(packet, std::min(close2, view.reach2));
  for (const std::uint32_t i : EachIndex(packet.world.species.size())) {
    const SpeciesView& others = packet.world.species[i];
    const bool one_by_one = own.flocks_with[i] && !own.sees_whole_flock;
    VOLERY_IF (!one_by_one && close2 > 0) feed_close(packet, others, close_view, close);
    VOLERY_IF (one_by_one && own.vision.nearest == 0) {
      for_each_neighbor(packet, others, view, mates, close_view, close);
    }
  }
}

/// Returns the sums over all flockmates, including the packet's own boids.
template <int D>
VOLERY_INLINE Totals flock_totals(const Packet<D>& packet) {
  Totals totals;
  for (std::size_t i = 0; i < packet.world.species.size(); ++i)
    if (packet.species.flocks_with[i]) totals.add(packet.world.species[i].totals);
  return totals;
}

/// Returns `total - x`. It splits `total` into two floats, since one would lose too much precision.
VOLERY_INLINE Floats subtract_from(double total, Floats x) {
  const auto high = static_cast<float>(total);
  return (broadcast(high) - x) + broadcast(total - high);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
