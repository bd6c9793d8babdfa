#include "io/mesh/word_reader.hpp"

#include "base/errors.hpp"

namespace volery {

bool WordReader::read_line() {
  text_.clear();
  while (const auto whole = lines_.next()) {
    text_ += trim(whole->substr(0, whole->find('#')));
    // A material's name or folder may end in a backslash, too.
    if (!text_.ends_with('\\') || text_.starts_with("mtllib") || text_.starts_with("usemtl"))
      return true;
    text_.back() = ' ';
  }
  return !text_.empty();
}

bool WordReader::next() {
  constexpr std::string_view kBlanks = " \t";
  words_.clear();
  while (words_.empty() && read_line()) {
    const std::string_view text = text_;
    for (std::size_t begin = text.find_first_not_of(kBlanks); begin < text.size();) {
      const std::size_t end = text.find_first_of(kBlanks, begin);
      words_.push_back(text.substr(begin, end - begin));
      begin = text.find_first_not_of(kBlanks, end);
    }
  }
  if (!words_.empty()) return true;
  if (const auto doubt = numbers_.doubt(); doubt && doubt->mark == ',')
    refuse(
        doubt->line,
        fmt::format(
            "the comma in {} may mark decimals or thousands; use a decimal point and no other mark",
            excerpt(doubt->text)));
  return false;
}

double WordReader::number(std::string_view word) {
  const std::optional<double> value = numbers_.read<double>(word, line());
  if (!value) refuse(fmt::format("expected a number, not {}", excerpt(word)));
  return *value;
}

void WordReader::refuse(std::size_t line, std::string_view why) const {
  if (line == 0) fail("{}: {}", lines_.name(), why);
  fail_at(lines_.name(), line, why);
}

}  // namespace volery
