#pragma once

#include <vector>

#include "record/exports.hpp"

namespace volery::cli {

/// The bodies that the viewer draws, for the exports. With `flat` they are to be seen from above.
Figures figures_of(const Scene& scene, bool flat);

}  // namespace volery::cli
