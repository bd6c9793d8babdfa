// Works out what a set of triangles encloses.
#pragma once

#include <cstdint>
#include <vector>

#include "solid/triangles.hpp"

namespace volery {

/// Triangles in parts. A part is closed if each of its edges has an even number of its triangles,
/// whichever way they are wound. The other triangles are sheets, with no inside.
struct Shell {
  static constexpr std::uint32_t kSheet = 0;

  Triangles triangles;
  std::vector<std::uint32_t> parts;  ///< For each triangle, `kSheet` or its closed part's number.
};

/// Welds coincident vertices, and finds the closed parts.
Shell make_shell(Triangles triangles);

/// Returns the cross-section at z = 0, extruded along z into walls, so that 3D queries in that
/// plane get 2D answers. Triangles that all lie in the plane are taken as filled areas, and give
/// their outline.
Shell slice(Shell shell);

}  // namespace volery
