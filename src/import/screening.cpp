#include "import/screening.hpp"

#include <charconv>
#include <cmath>
#include <map>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/mesh/word_reader.hpp"

namespace volery {
namespace {

struct PlyProperty {
  std::size_t bytes = 0;
  std::size_t count_bytes = 0;  ///< The size of a list's length field, or 0 if this is no list.
};

struct PlyElement {
  std::string name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties{};
  std::string declaration{};  ///< The header lines that declare it and its properties.

  /// Assimp misreads all that follows an element that it doesn't know, so it is given no others.
  bool is_geometry() const { return name == "vertex" || name == "face" || name == "tristrips"; }
};

struct PlyHeader {
  std::string format;
  std::vector<PlyElement> elements;

  /// Returns a header that declares only the geometry elements, preceded by the lines in `first`.
  std::string text(std::string_view first = {}) const {
    std::string lines = fmt::format("ply\nformat {} 1.0\n{}", format, first);
    for (const PlyElement& element : elements)
      if (element.is_geometry()) lines += element.declaration;
    return lines + "end_header\n";
  }
};

std::size_t bytes_of_type(const WordReader& in, std::string_view type) {
  static const std::map<std::string_view, std::size_t> sizes{
      {"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},  {"short", 2}, {"ushort", 2},
      {"int16", 2}, {"uint16", 2},  {"int", 4},    {"uint", 4},   {"int32", 4}, {"uint32", 4},
      {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
  if (!sizes.contains(type)) in.refuse(fmt::format("{} is no type of PLY", excerpt(type)));
  return sizes.at(type);
}

std::size_t read_count(WordReader& in, std::string_view word, std::size_t max) {
  const double count = in.number(word);
  if (!(count >= 0 && count <= static_cast<double>(max) && count == std::floor(count)))
    in.refuse(fmt::format("expected a count from 0 to {}, not {}", max, excerpt(word)));
  return static_cast<std::size_t>(count);
}

PlyHeader read_ply_header(WordReader& in) {
  if (!in.next() || lower(in.words()[0]) != "ply")
    fail("it doesn't start with \"ply\", as a PLY file does");
  PlyHeader header;
  while (in.next() && in.words()[0] != "end_header") {
    const auto& words = in.words();
    if (words[0] == "format" && words.size() == 3) {
      header.format = words[1];
      continue;
    }
    if (words[0] == "element" && words.size() == 3) {
      header.elements.push_back(
          {std::string(words[1]),
           read_count(in, words[2], words[1] == "face" ? kMaxTriangles : 3 * kMaxTriangles)});
    } else if (words[0] == "property" && !header.elements.empty() && words.size() >= 3) {
      const bool list = words[1] == "list" && words.size() == 5;
      header.elements.back().properties.push_back(
          {bytes_of_type(in, words[list ? 3 : 1]), list ? bytes_of_type(in, words[2]) : 0});
    } else {
      continue;
    }
    header.elements.back().declaration += fmt::format("{}\n", fmt::join(words, " "));
  }
  if (in.words().empty()) fail("its header has no end_header");
  const auto has_faces = [](const PlyElement& element) {
    return element.name == "face" && element.count > 0;
  };
  if (std::none_of(header.elements.begin(), header.elements.end(), has_faces))
    fail("it has no faces; export a polygon mesh, not a point cloud");
  return header;
}

[[noreturn]] void fail_truncated(const PlyElement& element, std::size_t found) {
  fail("it ends after {} of its {} \"{}\" elements", found, element.count, excerpt(element.name));
}

void add_ply_row(WordReader& in, const PlyElement& element, std::string& canonical) {
  const auto& words = in.words();
  std::size_t wanted = 0;
  for (const PlyProperty& property : element.properties)
    wanted += 1 + (property.count_bytes > 0 && wanted < words.size()
                       ? read_count(in, words[wanted], kMaxFaceCorners)
                       : 0);
  if (wanted != words.size())
    in.refuse(
        fmt::format("a {} needs {} numbers, not {}", excerpt(element.name), wanted, words.size()));
  if (!element.is_geometry()) return;
  for (const std::string_view word : words) canonical += fmt::format("{} ", in.number(word));
  canonical.back() = '\n';
}

/// Removes all rows of an element from the front of a binary body, and returns them.
std::string_view take_ply_element(std::string_view& body, const PlyElement& element,
                                  bool big_endian) {
  const std::string_view start = body;
  for (std::size_t i = 0; i < element.count; ++i) {
    for (const auto [bytes, count_bytes] : element.properties) {
      if (body.size() < count_bytes) fail_truncated(element, i);
      std::uint64_t count = count_bytes == 0 ? 1 : 0;
      for (std::size_t k = 0; k < count_bytes; ++k)
        count = count << 8 | static_cast<unsigned char>(body[big_endian ? k : count_bytes - 1 - k]);
      if (count > kMaxFaceCorners)
        fail("a face may have {} vertices, not {}", kMaxFaceCorners, count);
      if (body.size() < count_bytes + count * bytes) fail_truncated(element, i);
      body.remove_prefix(count_bytes + count * bytes);
    }
  }
  return start.substr(0, start.size() - body.size());
}

std::string canonical_binary_ply(std::string_view head, std::string_view body) {
  WordReader in(LineReader("line", head));
  const PlyHeader header = read_ply_header(in);
  // Assimp may mistake a first body byte of 10 or 13 for part of the header's line end, so a dummy
  // element of one byte goes first.
  std::string canonical = header.text("element edge 1\nproperty uchar padding\n") + 'x';
  canonical.reserve(canonical.size() + body.size());
  for (const PlyElement& element : header.elements) {
    const std::string_view rows =
        take_ply_element(body, element, header.format == "binary_big_endian");
    if (element.is_geometry()) canonical += rows;
  }
  return canonical;
}

std::string canonical_text_ply(WordReader in) {
  const PlyHeader header = read_ply_header(in);
  std::string canonical = header.text();
  for (const PlyElement& element : header.elements)
    for (std::size_t i = 0; i < element.count; ++i)
      in.next() ? add_ply_row(in, element, canonical) : fail_truncated(element, i);
  if (in.next()) in.refuse("it holds more than its header lists");
  return canonical;
}

/// Rewrites text STL in a canonical form that keeps only the vertices.
std::string canonical_text_stl(WordReader in) {
  std::string canonical = "solid mesh\n", last;
  std::size_t corners = 0;
  while (in.next()) {
    last = lower(in.words()[0]);
    if (last == "endloop" && corners % 3 != 0) in.refuse("a facet needs three vertices");
    if (last != "vertex") continue;
    if (in.words().size() != 4) in.refuse("a vertex needs three numbers: x, y and z");
    if (corners % 3 == 0) canonical += "facet normal 0 0 0\nouter loop\n";
    canonical += fmt::format("vertex {} {} {}\n", in.number(in.words()[1]),
                             in.number(in.words()[2]), in.number(in.words()[3]));
    if (++corners % 3 == 0) canonical += "endloop\nendfacet\n";
    check_triangle_count(static_cast<double>(corners) / 3);
  }
  if (corners == 0) fail("it has no facets");
  if (last != "endsolid" || corners % 3 != 0) fail("it is cut short: it doesn't end with endsolid");
  return canonical + "endsolid mesh\n";
}

}  // namespace

void check_triangle_count(double triangles) {
  if (triangles > kMaxTriangles)
    fail("a mesh may have at most {} triangles; simplify it", kMaxTriangles);
}

std::string to_utf8_text(std::string_view bytes) {
  return read_text(LineReader("line", bytes), 3 * bytes.size() + 1);
}

std::uint32_t little_endian_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  for (std::size_t i = 4; i-- > 0;)
    word = word << 8 | static_cast<unsigned char>(bytes.at(offset + i));
  return word;
}

std::string screened_stl(std::string bytes) {
  constexpr std::size_t kHeaderBytes = 84, kFacetBytes = 50;
  const std::uint64_t stated =
      bytes.size() < kHeaderBytes ? 0 : little_endian_at(bytes, kHeaderBytes - 4);
  // A binary file may start with "solid" too, so the two are told apart by the count of facets:
  // four bytes of ASCII text, read as a count, always exceed the limit.
  if (stated == 0 ||
      (stated > kMaxTriangles && bytes.size() != kHeaderBytes + kFacetBytes * stated) ||
      bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
    return canonical_text_stl(WordReader(LineReader("line", bytes)));
  check_triangle_count(static_cast<double>(stated));
  if (bytes.size() < kHeaderBytes + kFacetBytes * stated)
    fail("it ends after {} of its {} triangles", (bytes.size() - kHeaderBytes) / kFacetBytes,
         stated);
  if (bytes.size() >= kHeaderBytes + kFacetBytes * (stated + 1))
    fail("it holds more than the {} triangles that it states", stated);
  bytes.resize(kHeaderBytes + kFacetBytes * stated);
  return bytes;
}

std::string screened_ply(std::string_view bytes) {
  const std::size_t end = bytes.find("end_header");
  if (end == std::string::npos || bytes.substr(0, end).find("format binary") == std::string::npos)
    return canonical_text_ply(WordReader(LineReader("line", bytes)));
  const std::size_t body = std::min(bytes.find('\n', end), bytes.size() - 1) + 1;
  return canonical_binary_ply(bytes.substr(0, body), bytes.substr(body));
}

}  // namespace volery
