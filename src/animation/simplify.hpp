#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "volery/baked_model.hpp"

namespace volery {

/// Returns fewer triangles on the same vertices, which keep the model's outline. Since no vertex
/// moves, they play the same baked poses.
std::vector<std::uint32_t> simplified(std::span<const ModelVertex> vertices,
                                      std::span<const std::uint32_t> indices);

}  // namespace volery
