#pragma once

#include <string>

namespace volery {

/// The manual's page docs/scene-reference.md, made from the parameter table.
std::string scene_reference();

}  // namespace volery
