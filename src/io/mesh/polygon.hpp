#pragma once

#include <cstdint>
#include <span>

#include "scene/surface.hpp"

namespace volery {

/// Cuts a polygon over the mesh's vertices into triangles, and adds them. It may be concave.
/// One that crosses itself has no right cut, but still keeps all its edges.
void add_polygon(Mesh& mesh, std::span<const std::uint32_t> corners);

}  // namespace volery
