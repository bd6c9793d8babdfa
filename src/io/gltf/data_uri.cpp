#include "io/gltf/data_uri.hpp"

#include <cstdint>

#include "base/text.hpp"
#include "io/gltf/cgltf.hpp"

namespace volery {

std::string to_data_uri(std::string_view media_type, std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string uri = fmt::format("data:{};base64,", media_type);
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view group = bytes.substr(first, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < group.size(); ++i)
      bits |= std::uint32_t{static_cast<unsigned char>(group[i])} << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i)
      uri += i <= group.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return uri;
}

std::string from_data_uri(std::string_view uri) {
  constexpr std::string_view kMark = ";base64,";
  const std::size_t mark = uri.find(kMark);
  if (mark == std::string_view::npos) fail("the data URI {} isn't in base64", excerpt(uri));
  std::string_view digits = uri.substr(mark + kMark.size());
  while (digits.ends_with('=')) digits.remove_suffix(1);
  std::string bytes(digits.size() / 4 * 3 + digits.size() % 4 * 3 / 4, 0);
  // cgltf decodes straight into the string.
  cgltf_options options{};
  options.memory = {[](void* string, cgltf_size) { return string; }, [](void*, void*) {},
                    bytes.data()};
  void* decoded = nullptr;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size keeps it within the digits.
  if (cgltf_load_buffer_base64(&options, bytes.size(), digits.data(), &decoded) !=
      cgltf_result_success)
    fail("the data URI {} is damaged", excerpt(uri));
  return bytes;
}

}  // namespace volery
