#include "cpu/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels.cpp"
#include <hwy/foreach_target.h>
// The header above must come first.
#include <hwy/cache_control.h>

#include "cpu/encounters-inl.hpp"
#include "cpu/graph-inl.hpp"
#include "cpu/route-inl.hpp"
#include "cpu/solids-inl.hpp"
#include "cpu/triggers-inl.hpp"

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

/// Searches read the coming rows in short pieces, which the processor can't foresee. The layers on
/// either side run backward, so their coming rows lie mirrored about this layer's ends.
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
void step_in(const StepView& world, const SpeciesView& species, Range slots) {
  for (std::uint32_t first = slots.begin; first < slots.end; first += kLanes) {
    if (first % kMaxLanes == 0) prefetch_rows<D>(species, first);
    const Range part{first, std::min(first + kLanes, slots.end)};
    if (species.states || species.footings) {
      step_by_state<D>(world, species, part);
    } else {
      Packet<D> packet(world, species, part);
      steer_and_move(packet, Vision<D>(packet).view());
    }
  }
}

template <int D>
void watch_triggers_in(const StepView& world, const SpeciesView& species, Range slots) {
  for (std::uint32_t first = slots.begin; first < slots.end; first += kLanes)
    test_triggers<D>(world, species, {first, std::min(first + kLanes, slots.end)});
}

template <int D>
void find_encounters_in(const StepView& world, const SpeciesView& species, Range slots) {
  for (std::uint32_t first = slots.begin; first < slots.end; first += kLanes) {
    const Range part{first, std::min(first + kLanes, slots.end)};
    if (species.hunted) find_catches<D>(world, species, part);
    if (species.arrivals) find_arrivals<D>(world, species, part);
  }
}

template <int D>
void explain_in(const StepView& world, const SpeciesView& species, std::uint32_t slot,
                Trace& trace) {
  ExplainedTotal<D> total{zeros<D>(), trace};
  Packet<D> packet(world, species, {slot, slot + 1});
  const Vision<D> vision(packet);
  steer(packet, vision.view(), total);
  if (species.has(Trait::kDiffusion))
    total.add(kick(packet) * broadcast(1 / world.dt), {"diffusion"});
  if (species.steering != Steering::kCouzin) vision.explain(trace);
  trace.acceleration = LaneArrays<D>(total.sum).get(0);
}

template <int D>
void find_headings_in(ConstAxes velocities, Axes headings, Range slots) {
  for (std::uint32_t first = slots.begin; first < slots.end; first += kLanes) {
    const Vectors<D> heading = unit(load<D>(velocities, first));
    for (int k = 0; k < D; ++k) store(heading[k], headings[k] + first);
  }
}

void step(const StepView& world, std::size_t species, Range slots) {
  (world.bounds.dimensions == 2 ? step_in<2> : step_in<3>)(world, world.species[species], slots);
}

void watch_triggers(const StepView& world, std::size_t species, Range slots) {
  (world.bounds.dimensions == 2 ? watch_triggers_in<2>
                                : watch_triggers_in<3>)(world, world.species[species], slots);
}

float max_displacement(const StepView& world, std::size_t species) {
  return (world.bounds.dimensions == 2 ? max_displacement_in<2>
                                       : max_displacement_in<3>)(world, world.species[species]);
}

void find_encounters(const StepView& world, std::size_t species, Range slots) {
  (world.bounds.dimensions == 2 ? find_encounters_in<2>
                                : find_encounters_in<3>)(world, world.species[species], slots);
}

void explain(const StepView& world, std::size_t species, std::uint32_t slot, Trace& trace) {
  (world.bounds.dimensions == 2
       ? explain_in<2>
       : explain_in<3>)(world, world.species[species].role_at(slot), slot, trace);
}

void list_pairs(const StepView& world, std::size_t species, Range slots, const GraphView& graph) {
  (world.bounds.dimensions == 2 ? list_pairs_in<2>
                                : list_pairs_in<3>)(world, world.species[species], slots, graph);
}

Vec3f turbulence_at(const StepView& world, std::size_t index, Vec3f point) {
  const SpeciesView& species = world.species.data()[index];
  if (world.bounds.dimensions == 2)
    return LaneArrays<2>(turbulence(world, species, broadcast<2>(point), first_lanes(1))).get(0);
  return LaneArrays<3>(turbulence(world, species, broadcast<3>(point), first_lanes(1))).get(0);
}

void find_headings(ConstAxes velocities, Axes headings, Range slots) {
  (velocities[2] ? find_headings_in<3> : find_headings_in<2>)(velocities, headings, slots);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace volery {

inline Kernels kernels_of(CompiledFor<HWY_TARGET> /*target*/) {
  return {HWY_NAMESPACE::find_headings,    HWY_NAMESPACE::watch_triggers,  HWY_NAMESPACE::step,
          HWY_NAMESPACE::max_displacement, HWY_NAMESPACE::find_encounters, HWY_NAMESPACE::explain,
          HWY_NAMESPACE::list_pairs,       HWY_NAMESPACE::turbulence_at};
}

#if HWY_ONCE
Kernels kernels_for(SimdTarget target) {
  return for_target<HWY_TARGETS>(target, [](auto compiled) { return kernels_of(compiled); });
}
#endif

}  // namespace volery
