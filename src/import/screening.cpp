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
  std::size_t count_bytes = 0;  ///< Of a list's length.
};

struct PlyElement {
  std::string name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties{};
  std::string declaration{};  ///< Its lines of the header.

  /// Assimp misreads all that follows an element that it doesn't know, so it is given no others.
  bool is_geometry() const { return name == "vertex" || name == "face" || name == "tristrips"; }
};

struct PlyHeader {
  std::string format;
  std::vector<PlyElement> elements;

  /// The header of the geometry alone, after the elements that `first` declares.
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

std::size_t count_in(WordReader& in, std::string_view word, std::size_t most) {
  const double count = in.number(word);
  if (!(count >= 0 && count <= static_cast<double>(most) && count == std::floor(count)))
    in.refuse(fmt::format("expected a count from 0 to {}, not {}", most, excerpt(word)));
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
           count_in(in, words[2], words[1] == "face" ? kMaxTriangles : 3 * kMaxTriangles)});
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

[[noreturn]] void fail_short(const PlyElement& element, std::size_t found) {
  fail("it ends after {} of its {} \"{}\" elements", found, element.count, excerpt(element.name));
}

void add_ply_row(WordReader& in, const PlyElement& element, std::string& plain) {
  const auto& words = in.words();
  std::size_t wanted = 0;
  for (const PlyProperty& property : element.properties)
    wanted += 1 + (property.count_bytes > 0 && wanted < words.size()
                       ? count_in(in, words[wanted], kMaxFaceCorners)
                       : 0);
  if (wanted != words.size())
    in.refuse(
        fmt::format("a {} needs {} numbers, not {}", excerpt(element.name), wanted, words.size()));
  if (!element.is_geometry()) return;
  for (const std::string_view word : words) plain += fmt::format("{} ", in.number(word));
  plain.back() = '\n';
}

/// Takes an element's bytes off the front of a binary body.
std::string_view take_ply_element(std::string_view& body, const PlyElement& element,
                                  bool big_endian) {
  const std::string_view start = body;
  for (std::size_t i = 0; i < element.count; ++i) {
    for (const auto [bytes, count_bytes] : element.properties) {
      if (body.size() < count_bytes) fail_short(element, i);
      std::uint64_t count = count_bytes == 0 ? 1 : 0;
      for (std::size_t k = 0; k < count_bytes; ++k)
        count = count << 8 | static_cast<unsigned char>(body[big_endian ? k : count_bytes - 1 - k]);
      if (count > kMaxFaceCorners)
        fail("a face may have {} vertices, not {}", kMaxFaceCorners, count);
      if (body.size() < count_bytes + count * bytes) fail_short(element, i);
      body.remove_prefix(count_bytes + count * bytes);
    }
  }
  return start.substr(0, start.size() - body.size());
}

std::string plain_binary_ply(std::string_view head, std::string_view body) {
  WordReader in(LineReader("line", head));
  const PlyHeader header = read_ply_header(in);
  // Assimp may take a first byte of 10 or 13 for a part of the line's end, so another goes first.
  std::string plain = header.text("element edge 1\nproperty uchar padding\n") + 'x';
  plain.reserve(plain.size() + body.size());
  for (const PlyElement& element : header.elements) {
    const std::string_view rows =
        take_ply_element(body, element, header.format == "binary_big_endian");
    if (element.is_geometry()) plain += rows;
  }
  return plain;
}

std::string plain_text_ply(WordReader in) {
  const PlyHeader header = read_ply_header(in);
  std::string plain = header.text();
  for (const PlyElement& element : header.elements)
    for (std::size_t i = 0; i < element.count; ++i)
      in.next() ? add_ply_row(in, element, plain) : fail_short(element, i);
  if (in.next()) in.refuse("it holds more than its header lists");
  return plain;
}

/// Rewrites text STL, which holds little but its vertices, with nothing else in it.
std::string plain_stl(WordReader in) {
  std::string plain = "solid mesh\n", last;
  std::size_t corners = 0;
  while (in.next()) {
    last = lower(in.words()[0]);
    if (last == "endloop" && corners % 3 != 0) in.refuse("a facet needs three vertices");
    if (last != "vertex") continue;
    if (in.words().size() != 4) in.refuse("a vertex needs three numbers: x, y and z");
    if (corners % 3 == 0) plain += "facet normal 0 0 0\nouter loop\n";
    plain += fmt::format("vertex {} {} {}\n", in.number(in.words()[1]), in.number(in.words()[2]),
                         in.number(in.words()[3]));
    if (++corners % 3 == 0) plain += "endloop\nendfacet\n";
    check_triangle_count(static_cast<double>(corners) / 3);
  }
  if (corners == 0) fail("it has no facets");
  if (last != "endsolid" || corners % 3 != 0) fail("it is cut short: it doesn't end with endsolid");
  return plain + "endsolid mesh\n";
}

}  // namespace

void check_triangle_count(double triangles) {
  if (triangles > kMaxTriangles)
    fail("a mesh may have at most {} triangles; simplify it", kMaxTriangles);
}

std::string plain_text(std::string_view bytes) {
  return read_text(LineReader("line", bytes), 3 * bytes.size() + 1);
}

std::uint32_t little_endian_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  for (std::size_t i = 4; i-- > 0;)
    word = word << 8 | static_cast<unsigned char>(bytes.at(offset + i));
  return word;
}

std::string screened_stl(std::string bytes) {
  constexpr std::size_t kHead = 84, kFacet = 50;
  const std::uint64_t stated = bytes.size() < kHead ? 0 : little_endian_at(bytes, kHead - 4);
  // A binary file may start with "solid" too, but text read as a count is always past the limit.
  if (stated == 0 || (stated > kMaxTriangles && bytes.size() != kHead + kFacet * stated) ||
      bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
    return plain_stl(WordReader(LineReader("line", bytes)));
  check_triangle_count(static_cast<double>(stated));
  if (bytes.size() < kHead + kFacet * stated)
    fail("it ends after {} of its {} triangles", (bytes.size() - kHead) / kFacet, stated);
  if (bytes.size() >= kHead + kFacet * (stated + 1))
    fail("it holds more than the {} triangles that it states", stated);
  bytes.resize(kHead + kFacet * stated);
  return bytes;
}

std::string screened_ply(std::string_view bytes) {
  const std::size_t end = bytes.find("end_header");
  if (end == std::string::npos || bytes.substr(0, end).find("format binary") == std::string::npos)
    return plain_text_ply(WordReader(LineReader("line", bytes)));
  const std::size_t body = std::min(bytes.find('\n', end), bytes.size() - 1) + 1;
  return plain_binary_ply(bytes.substr(0, body), bytes.substr(body));
}

}  // namespace volery
