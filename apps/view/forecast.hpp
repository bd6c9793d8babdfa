#pragma once

#include "volery/world.hpp"

namespace volery::view {

/// Estimates the seconds that a scene's first step would take, by timing smaller flocks and
/// extrapolating. Returns 0 if the scene is small or fast enough to need no estimate.
double forecast_step(const Scene& scene, const Options& options);

}  // namespace volery::view
