#include "tracks/words.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/text.hpp"

namespace volery {
namespace {

enum class CharKind : std::uint8_t { kOther, kLower, kUpper, kDigit };

/// Whatever is beyond ASCII counts as a small letter.
CharKind kind_at(std::string_view text, std::size_t i) {
  if (i >= text.size()) return CharKind::kOther;
  const auto c = static_cast<unsigned char>(text[i]);
  if ((c >= 'a' && c <= 'z') || c > 127) return CharKind::kLower;
  if (c >= 'A' && c <= 'Z') return CharKind::kUpper;
  return c >= '0' && c <= '9' ? CharKind::kDigit : CharKind::kOther;
}

bool starts_word(std::string_view text, std::size_t i) {
  const CharKind before = i == 0 ? CharKind::kOther : kind_at(text, i - 1);
  const CharKind here = kind_at(text, i);
  if (before != CharKind::kUpper) return here != before;
  // In "XPos", the last capital begins the next word.
  return here == CharKind::kDigit ||
         (here == CharKind::kUpper && kind_at(text, i + 1) == CharKind::kLower &&
          static_cast<unsigned char>(text[i + 1]) < 128);
}

std::string composed(std::string_view text, int more_options) {
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | more_options));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
}

}  // namespace

std::string normalized(std::string_view text) { return composed(text, 0); }
std::string simplified(std::string_view text) { return composed(text, UTF8PROC_COMPAT); }

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (kind_at(text, i) == CharKind::kOther) continue;
    if (starts_word(text, i)) words.emplace_back();
    words.back() += text[i];
  }
  for (std::string& word : words) word = lower(word);
  return words;
}

std::optional<std::size_t> index_in(std::string_view list, std::string_view word) {
  for (std::size_t index = 0;; ++index) {
    const std::size_t comma = list.find(',');
    if (list.substr(0, comma) == word) return index;
    if (comma == std::string_view::npos) return {};
    list.remove_prefix(comma + 1);
  }
}

bool has_word_among(std::string_view list, std::string_view words) {
  const std::vector<std::string_view> each = split(words, ' ');
  return std::any_of(each.begin(), each.end(),
                     [&](std::string_view word) { return is_among(list, word); });
}

std::string without_spaces(std::string_view text) {
  std::string result(text);
  std::erase(result, ' ');
  return result;
}

}  // namespace volery
