#include "record/encoding.hpp"

#include <cstring>

namespace volery {

// Control characters need no escaping, because a scene's names can't contain them.
std::string string_literal(std::string_view name) {
  std::string literal = "\"";
  for (const char c : name) {
    if (c == '"' || c == '\\') literal += '\\';
    literal += c;
  }
  return literal + '"';
}

void append_little_endian(std::string& bytes, std::uint32_t number, int width) {
  for (int i = 0; i < width; ++i) bytes += static_cast<char>(number >> (8 * i));
}

void append_floats(std::string& bytes, std::span<const float> numbers) {
  for (const float number : numbers) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    append_little_endian(bytes, bits);
  }
}

}  // namespace volery
