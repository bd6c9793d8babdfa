// Compares names as people do, whatever their punctuation, letter case and Unicode form.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace volery {

/// In Unicode's composed form (NFC), so that an accent is the same however it was stored.
std::string normalized(std::string_view text);

/// The same, and full-width and raised characters become plain ones (NFKC).
std::string simplified(std::string_view text);

/// In lower case. "fish1_posX" has the words fish, 1, pos and x.
std::vector<std::string> words_of(std::string_view text);

/// The index of a word in a list such as "mm,cm,m".
std::optional<std::size_t> index_in(std::string_view list, std::string_view word);

inline bool is_among(std::string_view list, std::string_view word) {
  return index_in(list, word).has_value();
}

/// Whether any of some words with spaces between them is in such a list.
bool has_word_among(std::string_view list, std::string_view words);

std::string without_spaces(std::string_view text);

}  // namespace volery
