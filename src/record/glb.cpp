#include "record/glb.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "record/encoding.hpp"

namespace volery {
namespace {

// glTF takes its numbers from OpenGL.
constexpr int kUnsignedShort = 5123;
constexpr int kFloat = 5126;
constexpr int kVertexBuffer = 34962;
constexpr int kIndexBuffer = 34963;
constexpr int kNoTarget = 0;

void pad(std::string& bytes, char filler) { bytes.resize((bytes.size() + 3) / 4 * 4, filler); }

std::string range_of(std::span<const float> numbers, int width) {
  std::vector<double> low(numbers.begin(), numbers.begin() + width);
  std::vector<double> high = low;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    low[i % width] = std::min<double>(low[i % width], numbers[i]);
    high[i % width] = std::max<double>(high[i % width], numbers[i]);
  }
  return fmt::format(R"(,"min":[{}],"max":[{}])", fmt::join(low, ","), fmt::join(high, ","));
}

void write_chunk(OutputFile& file, std::string_view type, std::string_view bytes) {
  std::string head;
  append_little_endian(head, static_cast<std::uint32_t>(bytes.size()));
  file.write(head.append(type));
  file.write(bytes);
}

}  // namespace

std::size_t Glb::add(const std::string& list, std::string object) {
  lists_[list].push_back(std::move(object));
  return lists_[list].size() - 1;
}

std::size_t Glb::add_accessor(std::size_t start, int target, std::string_view fields) {
  const std::size_t view =
      add("bufferViews",
          fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", start,
                      bytes_.size() - start,
                      target == kNoTarget ? "" : fmt::format(R"(,"target":{})", target)));
  pad(bytes_, '\0');
  return add("accessors", fmt::format(R"({{"bufferView":{},{}}})", view, fields));
}

std::size_t Glb::add_floats(std::span<const float> numbers, int width, int target,
                            bool with_range) {
  const std::size_t start = bytes_.size();
  append_floats(bytes_, numbers);
  return add_accessor(
      start, target,
      fmt::format(R"("componentType":{},"type":"{}","count":{}{})", kFloat,
                  width == 1 ? "SCALAR" : fmt::format("VEC{}", width), numbers.size() / width,
                  with_range ? range_of(numbers, width) : ""));
}

std::size_t Glb::add_keys(std::span<const float> numbers, int width) {
  return add_floats(numbers, width, kNoTarget, false);
}

std::size_t Glb::add_times(std::span<const float> seconds) {
  return add_floats(seconds, 1, kNoTarget, true);
}

std::size_t Glb::add_vertices(std::span<const float> xyz) {
  return add_floats(xyz, 3, kVertexBuffer, true);
}

std::size_t Glb::add_corners(std::span<const std::uint16_t> corners) {
  const std::size_t start = bytes_.size();
  for (const std::uint16_t corner : corners) append_little_endian(bytes_, corner, 2);
  return add_accessor(start, kIndexBuffer,
                      fmt::format(R"("componentType":{},"type":"SCALAR","count":{})",
                                  kUnsignedShort, corners.size()));
}

void Glb::write(OutputFile& file) {
  if (!bytes_.empty()) add("buffers", fmt::format(R"({{"byteLength":{}}})", bytes_.size()));
  std::string json = R"({"asset":{"version":"2.0","generator":"Volery"},"scene":0)";
  for (const auto& [name, objects] : lists_)
    json += fmt::format(R"(,"{}":[{}])", name, fmt::join(objects, ","));
  json += '}';
  pad(json, ' ');

  std::string head = "glTF";
  append_little_endian(head, 2);
  const std::size_t size = 12 + 8 + json.size() + (bytes_.empty() ? 0 : 8 + bytes_.size());
  append_little_endian(head, static_cast<std::uint32_t>(size));
  file.write(head);
  write_chunk(file, "JSON", json);
  if (!bytes_.empty()) write_chunk(file, {"BIN\0", 4}, bytes_);
}

}  // namespace volery
