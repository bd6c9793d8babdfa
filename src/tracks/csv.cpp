#include "tracks/csv.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace volery {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

/// Looks past apostrophes, so that a text that begins with a guard of its own also reads back.
bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != kNotFound && std::string_view("=+-@\t\r").find(text[first]) != kNotFound;
}

/// Moves the text in the quotes that open `rest` to `field`. False if they don't close.
bool take_quoted(std::string_view& rest, std::string& field) {
  for (;;) {
    const std::size_t close = rest.find('"', 1);
    if (close == kNotFound) return false;
    field += rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);
    if (!rest.starts_with('"')) return true;
    field += '"';
  }
}

}  // namespace

bool split_record(std::string_view record, char separator, std::vector<std::string>& fields) {
  const bool blanks = separator == ' ';
  std::string_view rest = blanks ? trim(record) : record;
  fields.clear();
  for (;;) {
    while (rest.starts_with(' ') || (blanks && rest.starts_with('\t'))) rest.remove_prefix(1);
    std::string& field = fields.emplace_back();
    if (rest.starts_with('"') && !take_quoted(rest, field)) return false;
    const std::size_t end = blanks ? rest.find_first_of(" \t") : rest.find(separator);
    field += rest.substr(0, end);
    if (const std::string_view bare = trim(field); bare.size() < field.size())
      field = std::string(bare);
    if (end == kNotFound) return true;
    rest.remove_prefix(end + 1);
  }
}

std::string text_field(std::string_view text) {
  const bool quoted = text.find_first_of(",;\"\t\r\n") != kNotFound;
  std::string field = quoted ? "\"" : "";
  if (looks_like_formula(text)) field += '\'';
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return quoted ? field + '"' : field;
}

std::string_view unguarded(std::string_view field) {
  return field.starts_with('\'') && looks_like_formula(field) ? field.substr(1) : field;
}

}  // namespace volery
