// The shapes that come from files.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/vec3.hpp"

namespace volery {

struct Mesh {
  std::vector<Vec3f> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

/// Samples of a terrain: columns run along +x and rows along +z.
struct Heights {
  std::uint32_t columns = 0, rows = 0;
  std::vector<float> samples;  ///< Row after row, from 0 (lowest) to 1 (highest). NaN is a hole.
};

}  // namespace volery
