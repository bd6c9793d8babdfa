// Opens a glTF, STL or PLY file, and hands it to its reader.
#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/mesh/model_parts.hpp"
#include "io/mesh/surface_files.hpp"
#include "io/paths.hpp"

namespace volery {
namespace {

/// This is enough for `kMaxTriangles` in any of the formats.
constexpr std::streamoff kMaxModelBytes = (std::streamoff{4} << 30) - 1;

std::string model_bytes(std::ifstream in) {
  const std::streamoff size = in.seekg(0, std::ios::end).tellg();
  if (size < 0 || size > kMaxModelBytes) fail("it must be a plain file of less than 4 GiB");
  std::string bytes(static_cast<std::size_t>(size), 0);
  if (!in.seekg(0).read(bytes.data(), static_cast<std::streamsize>(size)))
    fail("it can't be read to its end");
  return bytes;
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
    std::string bytes = model_bytes(std::move(in));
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
