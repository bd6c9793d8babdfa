// Finds what happens to boids besides moving. Tasks only queue it, for `EventResolver` to act on.
#pragma once

#include "world/step/step_cache.hpp"

namespace volery {

/// Keeps the column of arrivals for just those species that some goal watches.
void keep_arrival_columns(WorldState& world);

/// Whether a step has any triggers or encounters to test, which takes an index on the host.
bool needs_sensing(const WorldState& world, const StepCache& cache);

/// Comes before the boids move, and tests their triggers. `view` may be null unless
/// `needs_sensing`.
void sense(WorldState& world, StepCache& cache, const StepView* view);

/// Comes after they have moved, and finds who was caught, has arrived or has entered a sink on the
/// way.
void find_encounters(WorldState& world, StepCache& cache);

/// Whether a step can remove boids, by a catch or a sink.
bool has_deaths(const WorldState& world, const StepCache& cache);

}  // namespace volery
