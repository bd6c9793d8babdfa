#include "io/scene/toml_guard.hpp"

#include <utf8.h>

#include <algorithm>
#include <utility>

#include "base/errors.hpp"
#include "base/limits.hpp"

namespace volery {
namespace {

constexpr std::size_t kMaxDepth = 16;
/// The parser searches a list of all tables that dotted keys made, so their cost is quadratic.
constexpr std::size_t kMaxDots = 100'000;

/// The place of the last character of the string that opens at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string triple(3, quote);
  const bool multiline = text.substr(start, 3) == triple;
  for (std::size_t i = start + (multiline ? 3 : 1); i < text.size(); ++i) {
    if (text[i] == '\\' && quote == '"') {
      ++i;
    } else if (multiline && text.substr(i, 3) == triple) {
      return std::min(text.find_first_not_of(quote, i), text.size()) - 1;
    } else if (!multiline && (text[i] == quote || text[i] == '\n')) {
      return i;
    }
  }
  return text.size();
}

}  // namespace

void check_toml_shape(std::string_view text, std::string_view source) {
  if (text.size() > kMaxSceneBytes)
    fail_with({ErrorCode::kBadFile, "", std::string(source)},
              "{}: a scene can't be larger than {} MiB", source, kMaxSceneBytes >> 20);
  if (const auto stray = utf8::find_invalid(text.begin(), text.end()); stray != text.end())
    fail_at(source, 1 + std::count(text.begin(), stray, '\n'),
            "not valid TOML: the text is not UTF-8");
  std::size_t brackets = 0;
  std::size_t dots = 0;  // in the key or number at hand
  std::size_t dots_in_keys = 0;
  bool in_value = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    switch (text[i]) {
      case '"':
      case '\'': i = end_of_string(text, i); break;
      case '#': i = std::min(text.find('\n', i), text.size()) - 1; break;
      case '[':
      case '{': ++brackets; break;
      case ']':
      case '}': brackets -= brackets > 0; break;
      case '.': ++dots; break;
      case '=':
        dots_in_keys += std::exchange(dots, 0);
        in_value = true;
        break;
      case ',': dots = 0; break;
      case '\n':
        if (!in_value) dots_in_keys += dots;  // a table's header
        in_value = in_value && brackets > 0;
        dots = 0;
        break;
      default: break;
    }
    const bool deep = brackets > kMaxDepth || dots > kMaxDepth;
    if (!deep && dots_in_keys <= kMaxDots) continue;
    const auto line =
        1 + std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(i), '\n');
    if (deep)
      fail_at(source, line, fmt::format("keys or lists are nested more than {} deep", kMaxDepth));
    fail_at(
        source, line,
        fmt::format("the scene is too large: its keys and headers hold more than {} dots in all",
                    kMaxDots));
  }
}

}  // namespace volery
