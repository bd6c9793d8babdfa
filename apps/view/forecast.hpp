#pragma once

#include "volery/world.hpp"

namespace volery::view {

/// About how many seconds the first step of a scene would take. It times flocks that are small
/// enough to be quick, and gives 0 if they are no smaller than the scene's.
double forecast_step(const Scene& scene, const Options& options);

}  // namespace volery::view
