#pragma once

#include "scene/lookup.hpp"

namespace volery {

/// Refuses keys that contradict each other.
void check_scene(const Lookup& world);

}  // namespace volery
