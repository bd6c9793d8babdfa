// Checks of the vectors that a host passes in.
#pragma once

#include <cmath>
#include <string_view>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "scene/bounds.hpp"

namespace volery {

inline constexpr std::string_view kAxisNames = "xyz";

inline Vec3f flattened(Vec3f v, const Bounds& bounds) {
  if (bounds.dimensions == 2) v[2] = 0;
  return v;
}

inline Vec3f checked_point(Vec3f point, const Bounds& bounds) {
  point = flattened(point, bounds);
  for (const float x : point.at)
    if (!(std::abs(x) <= kFarthest))
      fail("the point has the coordinate {} (expected within ±{})", x, kFarthest);
  return point;
}

inline void check_vector(Vec3f v, float largest, std::string_view what, std::string_view noun,
                         std::size_t number) {
  for (int k = 0; k < 3; ++k)
    if (!(std::abs(v[k]) <= largest))
      fail("{} {}: its {} has {} = {} (expected a number within ±{})", noun, number, what,
           kAxisNames[k], v[k], largest);
}

}  // namespace volery
