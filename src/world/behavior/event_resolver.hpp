#pragma once

#include <utility>
#include <vector>

#include "world/state/world_state.hpp"

namespace volery {

/// Acts on the events that a step's tasks have queued. It goes by the boids' ids, so the result
/// doesn't depend on which thread was first. It keeps nothing from step to step but memory.
class EventResolver {
 public:
  void resolve(WorldState& world, EventQueue& queue);

 private:
  void act_on(WorldState& world, PendingEvent event);

  std::vector<std::pair<Id, double>> death_times_;
  std::size_t seekers_ = 0;  ///< The boids that ask for a spot in this step.
  std::vector<Id> dead_ids_;
  std::vector<std::vector<std::uint32_t>> dead_slots_;  ///< By species.
};

}  // namespace volery
