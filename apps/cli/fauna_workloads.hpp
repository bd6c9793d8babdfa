// The workloads of states, gaits, births and deaths.
#pragma once

#include "cli/workloads.hpp"

namespace volery::cli {

/// Each of these changes another workload.
Workload in_four_states(Workload plain);
Workload with_wide_trigger(Workload plain);
Workload on_foot(Workload hills);
Workload with_collisions(Workload plain);
Workload on_perches(Workload plain);
Workload with_churn(Workload plain, const WorkloadSize& size);

}  // namespace volery::cli
