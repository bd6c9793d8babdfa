#pragma once

#include <vector>

#include "record/exports.hpp"

namespace volery {

/// The bodies that the viewer draws, for the exports. With `flat` they are to be seen from above.
Figures figures_of(const World& world, bool flat);

}  // namespace volery
