// Readers of meshes and terrains. A broken file is an `Error` that names the file and line.
#pragma once

#include <filesystem>
#include <span>

#include "io/text_file.hpp"
#include "scene/surface.hpp"

namespace volery {

/// Reads a Wavefront OBJ file, and cuts its polygons into triangles.
Mesh read_obj(LineReader lines);
inline Mesh read_mesh(const std::filesystem::path& file) { return read_obj(LineReader(file)); }

/// OBJ text that reads back to the same bits.
std::string obj_text(const Mesh& mesh);

/// Reads glTF, GLB, STL or PLY, with all its meshes where its nodes put them.
Mesh read_model(const std::filesystem::path& file);

/// Reads a grayscale PNG, a square of 16-bit numbers, or an ESRI ASCII grid.
Heights read_heights(const std::filesystem::path& file);
Heights read_grid(LineReader lines);

/// An ESRI ASCII grid that reads back to the same bits.
std::string grid_text(const Heights& heights);

/// From rows in any units.
Heights heights_of(std::span<const float> samples, std::size_t columns);

}  // namespace volery
