#include "io/image.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <memory>
#include <string>

// stb_image grows its buffers to whatever a chunk claims to hold, or inflates to. No image within
// our limits needs to grow one past this bound, so a PNG that asks for more is damaged.
static void* grow_within_reason(void* memory, std::size_t size) {
  return size > std::size_t{256} << 20 ? nullptr : std::realloc(memory, size);
}
// A JPEG that is cut short leaves parts of its buffers unwritten.
#define STBI_MALLOC(size) std::calloc(size, 1)
#define STBI_REALLOC grow_within_reason
#define STBI_FREE std::free
// It stays private to this file, since many a game links a copy of its own.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_SIMD
#define STBI_ASSERT(condition) static_cast<void>(0)
#include <stb_image.h>

namespace volery {
namespace {

/// For an empty first chunk of pixels, stb_image would pass a null pointer to memcpy.
std::vector<stbi_uc> without_empty_pixel_chunks(std::string_view image) {
  constexpr std::size_t kFirstChunk = 8, kChunkFrame = 12;  // a size, a type and a checksum
  image = image.substr(0, std::numeric_limits<int>::max());
  std::string_view chunk = image.starts_with("\x89PNG") ? image.substr(0, kFirstChunk) : image;
  std::vector<stbi_uc> kept;
  while (!image.empty()) {
    if (!chunk.starts_with(std::string_view("\0\0\0\0IDAT", 8)))
      kept.insert(kept.end(), chunk.begin(), chunk.end());
    image.remove_prefix(chunk.size());
    std::uint64_t size = 0;
    for (const char byte : image.substr(0, 4)) size = size << 8 | static_cast<unsigned char>(byte);
    chunk = image.substr(
        0, static_cast<std::size_t>(std::min<std::uint64_t>(size + kChunkFrame, image.size())));
  }
  return kept;
}

/// Before release 2.28, stb_image writes past the end of a JPEG's Huffman table that claims more
/// than 256 codes.
bool has_oversized_huffman_table(std::string_view image) {
  constexpr std::size_t kHuffmanTables = 0xC4, kFirstRestart = 0xD0, kEnd = 0xD9, kCodeLengths = 16;
  const auto byte = [&](std::size_t at) -> std::size_t {
    return at < image.size() ? static_cast<unsigned char>(image[at]) : 0;
  };
  if (byte(0) != 0xFF) return false;
  for (std::size_t at = 0; (at = image.find('\xFF', at)) != std::string_view::npos;) {
    const std::size_t marker = byte(++at);
    if (marker == kEnd) break;
    // These have no segment after them.
    if (marker == 0 || marker == 0xFF || (marker >= kFirstRestart && marker < kEnd)) continue;
    const std::size_t end = at + 1 + 256 * byte(at + 1) + byte(at + 2);
    for (std::size_t table = at + 3; marker == kHuffmanTables && table < end;) {
      std::size_t codes = 0;
      for (std::size_t i = 1; i <= kCodeLengths; ++i) codes += byte(table + i);
      if (codes > 256) return true;
      table += 1 + kCodeLengths + codes;
    }
    at = end;
  }
  return false;
}

/// Returns the bytes that stb_image may be given, which are none if they would crash it.
std::vector<stbi_uc> screened(std::string_view image) {
  return has_oversized_huffman_table(image) ? std::vector<stbi_uc>()
                                            : without_empty_pixel_chunks(image);
}

template <class Channel, class Load>
std::vector<Channel> decode_with(const Load& load, std::string_view bytes) {
  const std::vector<stbi_uc> image = screened(bytes);
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<Channel, void (*)(void*)> pixels(
      load(image.data(), static_cast<int>(image.size()), &width, &height, &channels, 4),
      stbi_image_free);
  if (!pixels) return {};
  return {pixels.get(), pixels.get() + std::size_t{4} * width * height};
}

}  // namespace

std::optional<ImageSize> image_size(std::string_view bytes) {
  const std::vector<stbi_uc> image = screened(bytes);
  int width = 0, height = 0;
  if (stbi_info_from_memory(image.data(), static_cast<int>(image.size()), &width, &height,
                            nullptr) == 0)
    return {};
  return ImageSize{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

std::vector<std::uint8_t> decode_image(std::string_view bytes) {
  return decode_with<stbi_uc>(stbi_load_from_memory, bytes);
}

std::vector<std::uint16_t> decode_image_16(std::string_view bytes) {
  return decode_with<stbi_us>(stbi_load_16_from_memory, bytes);
}

}  // namespace volery
