#pragma once

#include <hwy/detect_targets.h>

#include <cstdint>

namespace volery {

/// The Highway targets that were compiled and that this processor runs. Highway's own answer is the
/// only thing in its shared library that the engine would use, so this spares every host that file.
std::int64_t runnable_targets();

}  // namespace volery
