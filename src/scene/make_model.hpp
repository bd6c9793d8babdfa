#pragma once

#include "scene/model.hpp"
#include "scene/settings.hpp"

namespace volery {

/// Checks the keys against each other, and fills in the defaults.
Model make_model(const Settings& settings);

}  // namespace volery
