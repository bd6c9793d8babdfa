// Compiles the step in 3D for each SIMD target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/step_3d.cpp"
#include <hwy/foreach_target.h>
// The header above must come first.
#include "cpu/step_kernels-inl.hpp"

namespace volery::HWY_NAMESPACE {

template struct StepKernels<3>;

}  // namespace volery::HWY_NAMESPACE
