#pragma once

#include <cstdint>

#include "world/engine.hpp"

namespace volery {

/// Takes one step, whose events are added to those that there are.
void step_once(Engine& engine);

void step(Engine& engine, std::uint64_t steps);

/// As `World::advance`.
int advance(Engine& engine, double seconds, int max_steps);

}  // namespace volery
