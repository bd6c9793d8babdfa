#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/vec3.hpp"

namespace volery {

/// Returns the indices of the keys in ascending order of those.
std::vector<std::uint32_t> ascending_order(std::span<const std::uint32_t> keys);

/// Returns for each point of `from` the index of its partner in `to`, which has as many. Both sets
/// are cut into equal slabs, rows and cells, and paired in that order. It takes linear time, and
/// keeps neighbors together, so that paths seldom cross.
std::vector<std::uint32_t> match_points(std::span<const Vec3f> from, std::span<const Vec3f> to);

}  // namespace volery
