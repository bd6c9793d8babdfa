// Checks of the vectors that a host passes in.
#pragma once

#include <cmath>
#include <string_view>

#include "base/text.hpp"
#include "scene/bounds.hpp"

namespace volery {

inline constexpr std::string_view kAxisNames = "xyz";

inline Vec3f flattened(Vec3f v, const Bounds& bounds) {
  if (bounds.dimensions == 2) v[2] = 0;
  return v;
}

inline void check_vector(Vec3f v, float largest, std::string_view what, std::string_view noun,
                         std::size_t number) {
  for (int k = 0; k < 3; ++k)
    if (!(std::abs(v[k]) <= largest))
      fail("{} {}: its {} has {} = {} (expected a number within ±{})", noun, number, what,
           kAxisNames[k], v[k], largest);
}

}  // namespace volery
