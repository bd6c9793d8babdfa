// Readers of meshes and terrains. A broken file is an `Error` that names the file and line.
#pragma once

#include <filesystem>

#include "scene/surface.hpp"

namespace volery {

/// Reads a Wavefront OBJ file, and cuts its polygons into triangles.
Mesh read_mesh(const std::filesystem::path& file);

/// Reads a grayscale PNG or an ESRI ASCII grid.
Heights read_heights(const std::filesystem::path& file);

}  // namespace volery
