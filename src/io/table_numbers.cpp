#include "io/table_numbers.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <limits>

#include "base/text.hpp"

namespace volery {
namespace {

bool is_digits(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; });
}

/// The last word is TrackMate's ø.
bool is_missing(std::string_view field) {
  constexpr std::array<std::string_view, 9> kWords{"",     "-",    "<na>", "na",      "n/a",
                                                   "#n/a", "null", "none", "\xc3\xb8"};
  return std::find(kWords.begin(), kWords.end(), lower(field)) != kWords.end();
}

template <class Real>
std::optional<Real> parse(std::string_view text, char decimal_mark) {
  Real value = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars_advanced(
      text.data(), end, value,
      fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  // Later releases of fast_float report a range error beside the infinity or zero.
  if (result.ec == std::errc::invalid_argument || result.ptr != end) return {};
  return value;
}

/// The digits of a whole number such as 12,345,678, whose groups are parted by `mark`.
std::optional<std::string> ungrouped(std::string_view text, std::string_view mark) {
  const std::size_t first = text.find(mark);
  if (first == 0 || first > 3 || text[0] == '0') return {};
  std::string digits(text.substr(0, first));
  for (text.remove_prefix(first); !text.empty(); text.remove_prefix(mark.size() + 3)) {
    if (!text.starts_with(mark) || text.size() < mark.size() + 3) return {};
    digits += text.substr(mark.size(), 3);
  }
  if (!is_digits(digits)) return {};
  return digits;
}

template <class Real>
std::optional<Real> parse_grouped(std::string_view text, char decimal_mark) {
  const std::string_view whole = text.substr(0, text.find(decimal_mark));
  for (const std::string_view mark : {",", ".", "'", " ", "\xc2\xa0", "\xe2\x80\xaf"}) {
    if (const std::optional<std::string> digits = ungrouped(whole, mark))
      return parse<Real>(*digits + std::string(text.substr(whole.size())), decimal_mark);
  }
  return {};
}

/// Removes a leading plus, hyphen or typographic minus, and returns whether it was a minus.
bool take_sign(std::string_view& text) {
  for (const std::string_view sign : {"-", "+", "\xe2\x88\x92"}) {
    if (!text.starts_with(sign)) continue;
    text.remove_prefix(sign.size());
    return sign != "+";
  }
  return false;
}

}  // namespace

template <class Real>
std::optional<Real> TableNumbers::read(std::string_view field, std::size_t line) {
  std::string_view text = field;
  const bool negative = take_sign(text);
  if (text.starts_with('-')) return {};
  for (const auto reader : {parse<Real>, parse_grouped<Real>}) {
    for (const char mark : {'.', ','}) {
      const std::optional<Real> value = reader(text, mark);
      if (!value) continue;
      note_mark(text, mark, line);
      return negative ? -*value : *value;
    }
  }
  if (is_missing(field)) return std::numeric_limits<Real>::quiet_NaN();
  return {};
}

template std::optional<float> TableNumbers::read(std::string_view, std::size_t);
template std::optional<double> TableNumbers::read(std::string_view, std::size_t);

void TableNumbers::note_mark(std::string_view field, char mark, std::size_t line) {
  Mark& known = marks_[mark == ','];
  if ((known.confirmed && known.first_doubt) || field.find(mark) == std::string_view::npos) return;
  if (!ungrouped(field, {&mark, 1})) {
    known.confirmed = true;
  } else if (!known.first_doubt) {
    known.first_doubt = Doubt{line, std::string(field), mark};
  }
}

std::optional<TableNumbers::Doubt> TableNumbers::doubt() const {
  // A mark that nothing confirms is the likelier one to stand for thousands, so it comes first.
  for (const bool confirmed : {false, true}) {
    for (const std::size_t i : {1, 0}) {
      std::optional<Doubt> doubt = marks_[i].first_doubt;
      if (!doubt || marks_[i].confirmed != confirmed) continue;
      doubt->contradicted = marks_[1 - i].confirmed || marks_[1 - i].first_doubt;
      if (doubt->contradicted || !confirmed) return doubt;
    }
  }
  return {};
}

}  // namespace volery
