// The CPU's side of the rules about solids: the query of their index, and the scalar collision
// sweep.
#if defined(VOLERY_SOLIDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_SOLIDS_INL
#undef VOLERY_SOLIDS_INL
#else
#define VOLERY_SOLIDS_INL
#endif

#include "cpu/packet-inl.hpp"
#include "cpu/surfaces-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D, class Visit>
VOLERY_INLINE void for_each_solid_round(const Packet<D>& packet, Floats reach, const Visit& visit) {
  const Box3f box = packet.box.grown(reduce_max(masked(packet.used, reach)));
  const auto overlapping = [&](const BoxIndex::Bucket& bucket) HWY_ATTR {
    LaneBits found = 0;
    for (std::uint32_t first = 0; first < bucket.count; first += kLanes) {
      Mask lanes = first_lanes(kLanes);
      for (int k = 0; k < D; ++k)
        lanes = And(lanes, And(load(bucket.low[k].data(), first) <= broadcast(box.high[k]),
                               load(bucket.high[k].data(), first) >= broadcast(box.low[k])));
      found |= bits_of(lanes) << first;
    }
    return found;
  };
  const SolidSet& solids = packet.world.solids;
  solids.index->for_each(overlapping, [&](std::size_t i) HWY_ATTR { visit(solids.entries[i]); });
}

template <int D>
HWY_NOINLINE void sweep(const Packet<D>& packet, Mask touching) {
  const SpeciesView& own = packet.species;
  Moves moves{packet.slots.size(), own.ids + packet.first, {}, {}, {}, bits_of(packet.used)};
  for (int k = 0; k < D; ++k) {
    moves.from[k] = own.positions[k] + packet.first;
    moves.to[k] = own.next_positions[k] + packet.first;
    moves.velocity[k] = own.next_velocities[k] + packet.first;
  }
  collide_with_solids(packet.world.solids.stopping(packet.role_index()), own, own.negligible, moves,
                      bits_of(touching), [&](std::uint32_t lane, const SolidSet::Entry& solid) {
                        PendingEvent hit = own.make_event(
                            PendingEvent::kHit, packet.slots.begin + lane, solid.obstacle);
                        for (int k = 0; k < D; ++k) hit.position[k] = moves.to[k][lane];
                        packet.world.event_queue->add(hit);
                      });
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
