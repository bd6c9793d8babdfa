// The package's threads. A wheel can't rely on oneTBB being installed, and oneTBB isn't safe in
// the child of a fork, which is how multiprocessing starts its workers.
#pragma once

#include <string>

#include "volery/world.hpp"

namespace volery::python {

/// How many cores this process may use.
int cores();

/// Options whose jobs run on the process's one pool. 0 threads means all cores.
Options pooled(int threads, const std::string& simd = "auto");

}  // namespace volery::python
