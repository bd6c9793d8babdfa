// Opens a glTF, STL or PLY file, and hands it to its reader.
#include <cmath>

#include "animation/rig_pose.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/gltf/gltf_file.hpp"
#include "io/mesh/model_parts.hpp"
#include "io/mesh/polygon.hpp"
#include "io/mesh/surface_files.hpp"
#include "io/paths.hpp"

namespace volery {
namespace {

Mesh read_gltf(std::string bytes, const std::filesystem::path& file) {
  const Rig rig = read_gltf_shape(std::move(bytes), file.parent_path());
  const RigPose pose(rig, rig.clips.front(), 0);
  Mesh mesh;
  for (const Rig::Primitive& primitive : rig.primitives) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (std::size_t i = 0; i < primitive.vertex_count(); ++i)
      add_vertex(mesh, pose.vertex(primitive, i).position);
    const bool mirrors = pose.mirrors(primitive);
    for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
      std::array corners{first + primitive.indices[i], first + primitive.indices[i + 1],
                         first + primitive.indices[i + 2]};
      if (mirrors) std::swap(corners[0], corners[2]);
      add_polygon(mesh, corners);
    }
  }
  return mesh;
}

}  // namespace

void check_triangle_count(double triangles) {
  if (triangles > kMaxTriangles)
    fail("a mesh may have at most {} triangles; simplify it", kMaxTriangles);
}

void add_vertex(Mesh& mesh, Vec3d point) {
  for (const double x : point.at)
    if (!(std::abs(x) <= kLargestValue))
      fail("a coordinate must be a number within ±{:g}, not {}", kLargestValue, x);
  mesh.vertices.emplace_back(point);
}

std::uint64_t unsigned_in(std::string_view bytes, bool is_big_endian) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    number =
        number << 8 | static_cast<unsigned char>(bytes[is_big_endian ? i : bytes.size() - 1 - i]);
  return number;
}

Mesh read_model(const std::filesystem::path& file) {
  std::ifstream in = open_input(file);
  try {
    std::string bytes = read_bytes(std::move(in), kMaxMeshBytes);
    const std::string extension = extension_of(file);
    Mesh mesh = extension == ".stl"   ? read_stl(bytes)
                : extension == ".ply" ? read_ply(bytes)
                                      : read_gltf(std::move(bytes), file);
    if (mesh.triangles.empty()) fail("it has no faces; export the shape as a polygon mesh");
    return mesh;
  } catch (const Error& error) {
    const std::string_view message = error.what();
    fail(
        "{}:{}", path_to_utf8(file),
        message.starts_with("line:") ? std::string(message.substr(5)) : " " + std::string(message));
  }
}

}  // namespace volery
