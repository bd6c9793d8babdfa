// Decodes PNG and JPEG images from memory.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace volery {

struct ImageSize {
  std::uint32_t width = 0, height = 0;
};

/// Reads only the header, so that a size past a limit can be refused quickly.
std::optional<ImageSize> image_size(std::string_view bytes);

// These give RGBA, row after row, or nothing if the image is damaged.
std::vector<std::uint8_t> decode_image(std::string_view bytes);
std::vector<std::uint16_t> decode_image_16(std::string_view bytes);

}  // namespace volery
