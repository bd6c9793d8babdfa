#pragma once

#include <string>

namespace volery {

/// The manual's page docs/reference/scene-keys.md, made from the parameter table.
std::string scene_reference();

}  // namespace volery
