#pragma once

#include <string>
#include <vector>

#include "scene/lookup.hpp"

namespace volery {

/// What is legal but probably not meant. It also works on a scene that `check_scene` refuses.
std::vector<std::string> scene_warnings(const Lookup& world);

}  // namespace volery
