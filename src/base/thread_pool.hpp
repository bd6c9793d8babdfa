// The process's one pool of threads, which all worlds without a host's job system share.
#pragma once

#include <memory>

#include "volery/jobs.hpp"

namespace volery {

/// How many cores this process may use.
int usable_cores();

/// Returns a job system that uses the calling thread and `threads - 1` pool workers. Workers start
/// on demand, sleep when idle, and exit when the last of these objects is destroyed, so that a host
/// can unload the library.
std::shared_ptr<Jobs> pooled_jobs(int threads);

}  // namespace volery
