#include "record/glb.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "record/encoding.hpp"

namespace volery {
namespace {

// glTF uses OpenGL's enum values.
constexpr int kUnsignedShort = 5123;
constexpr int kFloat = 5126;
constexpr int kVertexBuffer = 34962;
constexpr int kIndexBuffer = 34963;
constexpr int kNoTarget = 0;

void pad(std::string& bytes, char filler) { bytes.resize((bytes.size() + 3) / 4 * 4, filler); }

void add_range(Glb::Json& accessor, std::span<const float> numbers, int width) {
  std::vector<double> low(numbers.begin(), numbers.begin() + width);
  std::vector<double> high = low;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    low[i % width] = std::min<double>(low[i % width], numbers[i]);
    high[i % width] = std::max<double>(high[i % width], numbers[i]);
  }
  accessor["min"] = low;
  accessor["max"] = high;
}

void write_chunk(OutputFile& file, std::string_view type, std::string_view bytes) {
  std::string head;
  append_little_endian(head, static_cast<std::uint32_t>(bytes.size()));
  file.write(head.append(type));
  file.write(bytes);
}

}  // namespace

std::size_t Glb::add(const std::string& list, Json object) {
  document_[list].push_back(std::move(object));
  return document_[list].size() - 1;
}

std::size_t Glb::add_accessor(std::size_t start, int target, Json accessor) {
  Json view{{"buffer", 0}, {"byteOffset", start}, {"byteLength", bytes_.size() - start}};
  if (target != kNoTarget) view["target"] = target;
  pad(bytes_, '\0');
  accessor["bufferView"] = add("bufferViews", std::move(view));
  return add("accessors", std::move(accessor));
}

std::size_t Glb::add_floats(std::span<const float> numbers, int width, int target,
                            bool with_range) {
  const std::size_t start = bytes_.size();
  append_floats(bytes_, numbers);
  Json accessor{{"componentType", kFloat},
                {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)},
                {"count", numbers.size() / width}};
  if (with_range) add_range(accessor, numbers, width);
  return add_accessor(start, target, std::move(accessor));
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
  return add_accessor(
      start, kIndexBuffer,
      {{"componentType", kUnsignedShort}, {"type", "SCALAR"}, {"count", corners.size()}});
}

void Glb::write(OutputFile& file) {
  if (!bytes_.empty()) add("buffers", {{"byteLength", bytes_.size()}});
  std::string json = document_.dump();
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
