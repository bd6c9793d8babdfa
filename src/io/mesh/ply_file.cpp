// PLY, as text or binary. Only the vertices' positions and the faces are kept.
#include <bit>
#include <cmath>
#include <map>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/mesh/model_parts.hpp"
#include "io/mesh/polygon.hpp"
#include "io/mesh/word_reader.hpp"

namespace volery {
namespace {

struct PlyType {
  enum Kind : std::uint8_t { kSigned, kUnsigned, kFloat };

  std::size_t bytes = 0;
  Kind kind = kUnsigned;

  double decode(std::uint64_t bits) const {
    if (kind == kFloat)
      return bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                        : std::bit_cast<double>(bits);
    const std::uint64_t sign = kind == kSigned ? std::uint64_t{1} << (8 * bytes - 1) : 0;
    return static_cast<double>(bits ^ sign) - static_cast<double>(sign);
  }
};

struct PlyProperty {
  std::string name;
  PlyType type;
  std::optional<PlyType> count_type;  ///< Of a list's length.
};

struct PlyElement {
  std::string name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties{};

  bool has(std::string_view property, bool as_list) const {
    return std::any_of(properties.begin(), properties.end(), [&](const PlyProperty& each) {
      return each.name == property && each.count_type.has_value() == as_list;
    });
  }
};

struct PlyHeader {
  std::string format;
  std::vector<PlyElement> elements;
};

PlyType ply_type(const WordReader& in, std::string_view name) {
  using enum PlyType::Kind;
  static const std::map<std::string_view, PlyType> types{
      {"char", {1, kSigned}},     {"int8", {1, kSigned}},     {"uchar", {1, kUnsigned}},
      {"uint8", {1, kUnsigned}},  {"short", {2, kSigned}},    {"int16", {2, kSigned}},
      {"ushort", {2, kUnsigned}}, {"uint16", {2, kUnsigned}}, {"int", {4, kSigned}},
      {"int32", {4, kSigned}},    {"uint", {4, kUnsigned}},   {"uint32", {4, kUnsigned}},
      {"float", {4, kFloat}},     {"float32", {4, kFloat}},   {"double", {8, kFloat}},
      {"float64", {8, kFloat}}};
  if (!types.contains(name)) in.refuse(fmt::format("{} is no type of PLY", excerpt(name)));
  return types.at(name);
}

bool is_count(double number, std::size_t max) {
  return number >= 0 && number <= static_cast<double>(max) && number == std::floor(number);
}

PlyHeader read_ply_header(WordReader& in) {
  if (!in.next() || lower(in.words()[0]) != "ply")
    fail("it doesn't start with \"ply\", as a PLY file does");
  PlyHeader header;
  while (in.next() && in.words()[0] != "end_header") {
    const auto& words = in.words();
    if (words[0] == "format" && words.size() == 3) {
      header.format = words[1];
    } else if (words[0] == "element" && words.size() == 3) {
      const std::size_t max = words[1] == "face" ? kMaxTriangles : 3 * kMaxTriangles;
      const double count = in.number(words[2]);
      if (!is_count(count, max))
        in.refuse(fmt::format("expected a count from 0 to {}, not {}", max, excerpt(words[2])));
      header.elements.push_back({std::string(words[1]), static_cast<std::size_t>(count)});
    } else if (words[0] == "property" && !header.elements.empty() && words.size() >= 3) {
      const bool is_list = words[1] == "list" && words.size() == 5;
      const std::string_view name = words[is_list ? 4 : 2];
      header.elements.back().properties.push_back(
          {name == "vertex_index" ? "vertex_indices" : lower(name),
           ply_type(in, words[is_list ? 3 : 1]),
           is_list ? std::optional(ply_type(in, words[2])) : std::nullopt});
    }
  }
  if (in.words().empty()) fail("its header has no end_header");
  bool has_faces = false;
  for (const PlyElement& element : header.elements) {
    if (element.name == "vertex" &&
        !(element.has("x", false) && element.has("y", false) && element.has("z", false)))
      fail("its vertices need the properties x, y and z");
    if (element.name != "face" || element.count == 0) continue;
    if (!element.has("vertex_indices", true)) fail("its faces need a list named vertex_indices");
    has_faces = true;
  }
  if (!has_faces) fail("it has no faces; export a polygon mesh, not a point cloud");
  return header;
}

/// Collects the rows of a file's elements. Faces may come before the vertices that they use.
class PlyRows {
 public:
  /// `next` gives the row's numbers, one for each call.
  template <class Next>
  void add(const PlyElement& element, const Next& next) {
    const bool is_vertex = element.name == "vertex", is_face = element.name == "face";
    Vec3d point;
    for (const auto& [name, type, count_type] : element.properties) {
      if (!count_type) {
        const double number = next(type);
        if (name == "x" || name == "y" || name == "z") point[name[0] - 'x'] = number;
        continue;
      }
      const double count = next(*count_type);
      const bool holds_corners = is_face && name == "vertex_indices";
      if (holds_corners && !is_count(count, kMaxFaceCorners))
        fail("a face may have {} vertices, not {}", kMaxFaceCorners, count);
      if (!is_count(count, 3 * kMaxTriangles))
        fail("the list \"{}\" can't have {} entries", excerpt(name), count);
      for (int i = 0; i < count; ++i)
        if (const double index = next(type); holds_corners) add_corner(index);
      if (!holds_corners) continue;
      face_sizes_.push_back(static_cast<std::uint32_t>(count));
      check_triangle_count(triangles_ += std::max(count - 2, 0.0));
    }
    if (is_vertex) add_vertex(mesh_, point);
  }

  Mesh mesh() {
    for (const std::uint32_t corner : corners_)
      if (corner >= mesh_.vertices.size())
        fail("a face uses vertex {}, but there are {}, counted from 0", corner,
             mesh_.vertices.size());
    std::span<const std::uint32_t> rest = corners_;
    for (const std::uint32_t size : face_sizes_) {
      if (size >= 3) add_polygon(mesh_, rest.first(size));
      rest = rest.subspan(size);
    }
    return std::move(mesh_);
  }

 private:
  void add_corner(double index) {
    if (!is_count(index, UINT32_MAX))
      fail("a face uses vertex {}, but they are counted from 0", index);
    corners_.push_back(static_cast<std::uint32_t>(index));
  }

  Mesh mesh_;
  std::vector<std::uint32_t> corners_, face_sizes_;
  double triangles_ = 0;
};

[[noreturn]] void fail_truncated(const PlyElement& element, std::size_t found) {
  fail("it ends after {} of its {} \"{}\" elements", found, element.count, excerpt(element.name));
}

Mesh read_binary_ply(std::string_view head, std::string_view body) {
  WordReader in(LineReader("line", head));
  const PlyHeader header = read_ply_header(in);
  const bool is_big_endian = header.format == "binary_big_endian";
  PlyRows rows;
  for (const PlyElement& element : header.elements) {
    for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
      rows.add(element, [&](PlyType type) {
        if (body.size() < type.bytes) fail_truncated(element, i);
        const std::uint64_t bits = unsigned_in(body.substr(0, type.bytes), is_big_endian);
        body.remove_prefix(type.bytes);
        return type.decode(bits);
      });
    }
  }
  return rows.mesh();
}

Mesh read_text_ply(WordReader in) {
  const PlyHeader header = read_ply_header(in);
  PlyRows rows;
  for (const PlyElement& element : header.elements) {
    for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
      if (!in.next()) fail_truncated(element, i);
      const auto refuse = [&](std::string_view amount) {
        in.refuse(fmt::format("a {} needs {} numbers than {}", excerpt(element.name), amount,
                              in.words().size()));
      };
      std::size_t used = 0;
      rows.add(element, [&](PlyType /*type*/) {
        if (used == in.words().size()) refuse("more");
        return in.number(in.words()[used++]);
      });
      if (used < in.words().size()) refuse("fewer");
    }
  }
  if (in.next()) in.refuse("it holds more than its header lists");
  return rows.mesh();
}

}  // namespace

Mesh read_ply(std::string_view bytes) {
  const std::size_t end = bytes.find("end_header");
  if (end == std::string::npos || bytes.substr(0, end).find("format binary") == std::string::npos)
    return read_text_ply(WordReader(LineReader("line", bytes)));
  const std::size_t body = std::min(bytes.find('\n', end), bytes.size() - 1) + 1;
  return read_binary_ply(bytes.substr(0, body), bytes.substr(body));
}

}  // namespace volery
