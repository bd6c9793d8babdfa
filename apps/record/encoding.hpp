// String and number encodings that the export formats share.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace volery {

/// Returns a name as a quoted string that is valid in both JSON and USD.
std::string string_literal(std::string_view name);

/// Appends the lowest `width` bytes of a number, the least significant first.
void append_little_endian(std::string& bytes, std::uint32_t number, int width = 4);
void append_floats(std::string& bytes, std::span<const float> numbers);

}  // namespace volery
