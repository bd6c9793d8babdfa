// Fills the table of kernels for each SIMD target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels.cpp"
#include <hwy/foreach_target.h>
// The header above must come first.
#include "base/vectors-inl.hpp"
#include "cpu/kernels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D>
void find_headings_in(ConstAxes velocities, Axes headings, Range slots) {
  for (std::uint32_t first = slots.begin; first < slots.end; first += kLanes) {
    const Vectors<D> heading = unit(load<D>(velocities, first));
    for (int k = 0; k < D; ++k) store(heading[k], headings[k] + first);
  }
}

void find_headings(ConstAxes velocities, Axes headings, Range slots) {
  (velocities[2] ? find_headings_in<3> : find_headings_in<2>)(velocities, headings, slots);
}

void step(const StepView& world, std::size_t species, Range slots) {
  const auto kernel = world.bounds.dimensions == 2 ? StepKernels<2>::step : StepKernels<3>::step;
  kernel(world, world.species[species], slots);
}

void explain(const StepView& world, std::size_t species, std::uint32_t slot, Trace& trace) {
  const auto kernel =
      world.bounds.dimensions == 2 ? StepKernels<2>::explain : StepKernels<3>::explain;
  kernel(world, world.species[species].role_at(slot), slot, trace);
}

Vec3f turbulence_at(const StepView& world, std::size_t role, Vec3f point) {
  const auto kernel =
      world.bounds.dimensions == 2 ? StepKernels<2>::turbulence_at : StepKernels<3>::turbulence_at;
  // The index may be a state's, whose view lies past the end of the span.
  return kernel(world, world.species.data()[role], point);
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
