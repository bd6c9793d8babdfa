// Declares one SIMD target's entry points, which `Kernels` documents. They are defined in separate
// files, so that they compile in parallel.
#if defined(VOLERY_KERNELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_KERNELS_INL
#undef VOLERY_KERNELS_INL
#else
#define VOLERY_KERNELS_INL
#endif

#include "base/lanes-inl.hpp"
#include "cpu/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

void watch_triggers(const StepView& world, std::size_t species, Range slots);
float max_displacement(const StepView& world, std::size_t species);
void find_encounters(const StepView& world, std::size_t species, Range slots);
void list_pairs(const StepView& world, std::size_t species, Range slots, const GraphView& graph);

/// The kernels that steer. They hold most of the code, so each dimension has a file of its own.
template <int D>
struct StepKernels {
  static void step(const StepView& world, const SpeciesView& species, Range slots);
  static void explain(const StepView& world, const SpeciesView& role, std::uint32_t slot,
                      Trace& trace);
  static Vec3f turbulence_at(const StepView& world, const SpeciesView& species, Vec3f point);
};

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
