// Wavefront OBJ. The usual libraries read a broken number as 0 and can't name its line.
#include <charconv>
#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/mesh/polygon.hpp"
#include "io/mesh/surface_files.hpp"
#include "io/mesh/word_reader.hpp"

namespace volery {
namespace {

class ObjReader {
 public:
  explicit ObjReader(LineReader lines) : in_(std::move(lines)) {}

  Mesh read() {
    while (in_.next()) {
      const std::string keyword = lower(in_.words()[0]);
      if (keyword == "v") read_vertex();
      if (keyword == "f") read_face();
    }
    if (face_sizes_.empty())
      in_.refuse(0, "has no faces (lines such as \"f 1 2 3\"); export the shape as a polygon mesh");
    if (highest_ > mesh_.vertices.size())
      in_.refuse(highest_line_, fmt::format("a face uses vertex {}, but the file has {}", highest_,
                                            mesh_.vertices.size()));
    std::span<const std::uint32_t> rest = corners_;
    for (const std::uint32_t size : face_sizes_) {
      add_polygon(mesh_, rest.first(size));
      rest = rest.subspan(size);
    }
    return std::move(mesh_);
  }

 private:
  void read_vertex() {
    if (in_.words().size() < 4) in_.refuse("a vertex needs three numbers: x, y and z");
    if (mesh_.vertices.size() == kMaxVertices)
      in_.refuse(fmt::format("a mesh may have at most {} vertices", kMaxVertices));
    Vec3f vertex;
    for (int k = 0; k < 3; ++k) {
      const std::string_view word = in_.words()[k + 1];
      const double value = in_.number(word);
      if (!(std::abs(value) <= kLargestValue))
        in_.refuse(fmt::format("a coordinate must be a number within ±{:g}, not {}", kLargestValue,
                               excerpt(word)));
      vertex[k] = static_cast<float>(value);
    }
    mesh_.vertices.push_back(vertex);
  }

  void read_face() {
    const std::size_t size = in_.words().size() - 1;
    if (size < 3 || size > kMaxFaceCorners)
      in_.refuse(fmt::format("a face needs 3 to {} vertices, not {}", kMaxFaceCorners, size));
    triangles_ += size - 2;
    if (triangles_ > kMaxTriangles)
      in_.refuse(fmt::format("a mesh may have at most {} triangles; simplify it", kMaxTriangles));
    for (std::size_t i = 1; i <= size; ++i) corners_.push_back(vertex_of(in_.words()[i]));
    face_sizes_.push_back(static_cast<std::uint32_t>(size));
  }

  /// A corner is "v", "v/t", "v//n" or "v/t/n".
  std::uint32_t vertex_of(std::string_view corner) {
    std::string_view digits = corner.substr(0, corner.find('/'));
    if (digits.starts_with('+')) digits.remove_prefix(1);
    std::int32_t given = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), given);
    if (error != std::errc() || end != digits.data() + digits.size() || given == 0)
      in_.refuse(fmt::format("expected a vertex's number, from 1 up or from -1 back, not {}",
                             excerpt(corner)));
    const auto known = static_cast<std::int64_t>(mesh_.vertices.size());
    if (given < -known)
      in_.refuse(fmt::format("a face uses vertex {}, but only {} come before it", given, known));
    const auto number = static_cast<std::uint32_t>(given < 0 ? known + given + 1 : given);
    if (number > highest_) {
      highest_ = number;
      highest_line_ = in_.line();
    }
    return number - 1;
  }

  static constexpr std::size_t kMaxVertices = 3 * kMaxTriangles;

  WordReader in_;
  Mesh mesh_;
  std::vector<std::uint32_t> corners_, face_sizes_;  ///< Faces may come before their vertices.
  std::size_t triangles_ = 0;
  std::size_t highest_ = 0, highest_line_ = 0;  ///< The highest vertex number in a face.
};

}  // namespace

Mesh read_obj(LineReader lines) { return ObjReader(std::move(lines)).read(); }

std::string obj_text(const Mesh& mesh) {
  std::string text;
  for (const Vec3f vertex : mesh.vertices)
    text += fmt::format("v {:.9g}\n", fmt::join(vertex.at, " "));
  for (const auto& [a, b, c] : mesh.triangles)
    text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  return text;
}

}  // namespace volery
