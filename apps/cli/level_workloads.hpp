// Workloads in a game's level, with the default `avoid` and most boids near a surface. Each leaves
// them about as much room as the empty `level` does.
#pragma once

#include "cli/workloads.hpp"

namespace volery::cli {

Workload level(const WorkloadSize& size);
Workload terrain(const WorkloadSize& size);
Workload cave(const WorkloadSize& size);
Workload rocking(const WorkloadSize& size);
Workload clutter(const WorkloadSize& size);
Workload copies(const WorkloadSize& size);
Workload maze(const WorkloadSize& size);
Workload mesh_walkers(const WorkloadSize& size);
Workload route(const WorkloadSize& size);

}  // namespace volery::cli
