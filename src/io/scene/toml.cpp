#include "io/scene/toml.hpp"

#include <utf8.h>

#include <iterator>

namespace volery {
namespace {

/// From after the no-break space to before the byte order mark, both of which toml++ has to know.
constexpr char32_t kFirstShifted = 0xa1, kLastShifted = 0xfefe;
constexpr char32_t kEmptyPlane = 0x40000;

std::string moved(std::string_view text, char32_t from_plane, char32_t to_plane) {
  std::string result;
  for (auto next = text.begin(); next != text.end();) {
    const char32_t code = utf8::next(next, text.end());
    const bool moves = code >= from_plane + kFirstShifted && code <= from_plane + kLastShifted;
    utf8::append(moves ? code - from_plane + to_plane : code, std::back_inserter(result));
  }
  return result;
}

}  // namespace

toml::table parse_shifted(std::string_view text) {
  return toml::parse(moved(text, 0, kEmptyPlane));
}

// A long message may be cut within a letter.
std::string unshifted(std::string_view text) {
  return moved(utf8::replace_invalid(std::string(text)), kEmptyPlane, 0);
}

}  // namespace volery
