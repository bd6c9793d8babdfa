// The step, and `explain`, which is the same steering with a total that records each term.
#if defined(VOLERY_STEP_KERNELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_STEP_KERNELS_INL
#undef VOLERY_STEP_KERNELS_INL
#else
#define VOLERY_STEP_KERNELS_INL
#endif

#include <hwy/cache_control.h>

#include "cpu/contacts-inl.hpp"
#include "cpu/kernels-inl.hpp"
#include "cpu/looks-inl.hpp"
#include "cpu/place_pursuit-inl.hpp"
#include "cpu/route-inl.hpp"
#include "cpu/solids-inl.hpp"
#include "cpu/states-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D>
VOLERY_INLINE void prefetch(const SpeciesView& species, std::uint32_t slot) {
  if (slot >= species.size) return;
  for (int k = 0; k < D; ++k) {
    hwy::Prefetch(species.positions[k] + slot);
    hwy::Prefetch(species.velocities[k] + slot);
  }
}

/// Prefetches the grid rows that later packets will search. Searches read them in pieces too short
/// for the hardware prefetcher. Adjacent layers are stored in the opposite direction, so their rows
/// are found by mirroring about the ends of this layer.
template <int D>
VOLERY_INLINE void prefetch_rows(const SpeciesView& species, std::uint32_t slot) {
  const std::uint32_t ahead = slot + species.index.slots_ahead;
  prefetch<D>(species, ahead);
  if (D == 2 || species.index.kind != IndexKind::kGrid) return;
  const Range layer = species.index.layer_at(species.positions[2][slot]);
  prefetch<D>(species, 2 * layer.begin - ahead);
  prefetch<D>(species, 2 * layer.end - ahead);
}

template <int D>
void StepKernels<D>::step(const StepView& world, const SpeciesView& species, Range slots) {
  if (species.flight.seen_count.now[0]) refresh_memories<D>(world, species, slots);
  for (std::uint32_t first = slots.begin; first < slots.end; first += kLanes) {
    if (first % kMaxLanes == 0) prefetch_rows<D>(species, first);
    const Range part{first, std::min(first + kLanes, slots.end)};
    if (species.steps_in_groups()) {
      step_by_state<D>(world, species, part);
    } else {
      Packet<D> packet(world, species, part);
      steer_and_move(packet, Vision<D>(packet, !species.remembers()).view());
    }
  }
}

template <int D>
void StepKernels<D>::explain(const StepView& world, const SpeciesView& role, std::uint32_t slot,
                             Trace& trace) {
  ExplainedTotal<D> total{zeros<D>(), trace};
  Packet<D> packet(world, role, {slot, slot + 1});
  const Vision<D> vision(packet);
  steer(packet, vision.view(), total);
  if (role.body.collides) {
    const Vectors<D> free = new_velocity(packet, total.sum);
    total.add((keep_bodies_apart(packet, free, total.sum) - free) * broadcast(1 / world.dt),
              {"collides"});
  }
  if (role.has(Trait::kDiffusion)) total.add(kick(packet) * broadcast(1 / world.dt), {"diffusion"});
  if (role.steering != Steering::kCouzin) vision.explain(trace);
  trace.acceleration = LaneArrays<D>(total.sum).get(0);
}

template <int D>
Vec3f StepKernels<D>::turbulence_at(const StepView& world, const SpeciesView& species,
                                    Vec3f point) {
  return LaneArrays<D>(turbulence(world, species, broadcast<D>(point), first_lanes(1))).get(0);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
