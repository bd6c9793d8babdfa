#pragma once

#include "gpu/queue.hpp"

namespace volery::gpu {

/// Throws a `Fault` unless the device's arithmetic gives the CPU's bits on many operands. A small
/// flock could take a wrong rounding for many steps before a comparison of its own would show it.
void test_arithmetic(Queue& queue);

}  // namespace volery::gpu
