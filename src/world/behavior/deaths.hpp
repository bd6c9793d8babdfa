#pragma once

#include <utility>
#include <vector>

#include "rules/event_queue.hpp"

namespace volery {

/// Plays a step's deaths in the order of time. It keeps each boid's first death, drops the catches
/// and arrivals of those who were gone by then, and adds a `kCatches` for each catch that stands.
/// `times` is scratch space.
void settle_deaths(std::vector<PendingEvent>& events,
                   std::vector<std::pair<std::uint32_t, double>>& times);

}  // namespace volery
