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

template <class Channel, class Load>
std::vector<Channel> decode_with(const Load& load, std::string_view bytes) {
  const std::vector<stbi_uc> image = without_empty_pixel_chunks(bytes);
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<Channel, void (*)(void*)> pixels(
      load(image.data(), static_cast<int>(image.size()), &width, &height, &channels, 4),
      stbi_image_free);
  if (!pixels) return {};
  return {pixels.get(), pixels.get() + std::size_t{4} * width * height};
}

}  // namespace

std::optional<ImageSize> image_size(std::string_view bytes) {
  const std::vector<stbi_uc> image = without_empty_pixel_chunks(bytes);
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
