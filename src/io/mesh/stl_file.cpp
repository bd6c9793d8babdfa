// STL, as text or binary. Its facets share no vertices, and their normals are ignored.
#include <bit>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/mesh/model_parts.hpp"
#include "io/mesh/word_reader.hpp"

namespace volery {
namespace {

/// Every third corner completes a triangle.
void add_facet_corner(Mesh& mesh, Vec3d point) {
  add_vertex(mesh, point);
  const auto count = static_cast<std::uint32_t>(mesh.vertices.size());
  if (count % 3 == 0) mesh.triangles.push_back({count - 3, count - 2, count - 1});
}

Mesh read_text_stl(WordReader in) {
  Mesh mesh;
  std::string last;
  while (in.next()) {
    const auto& words = in.words();
    last = lower(words[0]);
    if (last == "endloop" && mesh.vertices.size() % 3 != 0)
      in.refuse("a facet needs three vertices");
    if (last != "vertex") continue;
    if (words.size() != 4) in.refuse("a vertex needs three numbers: x, y and z");
    add_facet_corner(mesh, {in.number(words[1]), in.number(words[2]), in.number(words[3])});
    check_triangle_count(static_cast<double>(mesh.triangles.size()));
  }
  if (mesh.vertices.empty()) fail("it has no facets");
  if (last != "endsolid" || mesh.vertices.size() % 3 != 0)
    fail("it is cut short: it doesn't end with endsolid");
  return mesh;
}

}  // namespace

Mesh read_stl(std::string_view bytes) {
  constexpr std::size_t kHeaderBytes = 84, kFacetBytes = 50;
  const std::uint64_t stated =
      bytes.size() < kHeaderBytes ? 0 : little_endian_at(bytes, kHeaderBytes - 4);
  // A binary file may start with "solid" too, so the two are told apart by the count of facets:
  // four bytes of ASCII text, read as a count, always exceed the limit.
  if (stated == 0 ||
      (stated > kMaxTriangles && bytes.size() != kHeaderBytes + kFacetBytes * stated) ||
      bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
    return read_text_stl(WordReader(LineReader("line", bytes)));
  check_triangle_count(static_cast<double>(stated));
  if (bytes.size() < kHeaderBytes + kFacetBytes * stated)
    fail("it ends after {} of its {} triangles", (bytes.size() - kHeaderBytes) / kFacetBytes,
         stated);
  if (bytes.size() >= kHeaderBytes + kFacetBytes * (stated + 1))
    fail("it holds more than the {} triangles that it states", stated);
  Mesh mesh;
  mesh.vertices.reserve(3 * stated);
  for (std::size_t corner = 0; corner < 3 * stated; ++corner) {
    // A facet's normal comes before its corners.
    const std::size_t start = kHeaderBytes + corner / 3 * kFacetBytes + (corner % 3 + 1) * 12;
    const auto number = [&](std::size_t axis) {
      return std::bit_cast<float>(little_endian_at(bytes, start + 4 * axis));
    };
    add_facet_corner(mesh, {number(0), number(1), number(2)});
  }
  return mesh;
}

}  // namespace volery
