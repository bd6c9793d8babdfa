#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/table_numbers.hpp"
#include "io/text_file.hpp"

namespace volery {

/// Reads lines of words between blanks, as meshes and height grids have them. `#` starts a comment,
/// and a backslash at the end of a line joins the next.
class WordReader {
 public:
  explicit WordReader(LineReader lines) : lines_(std::move(lines)) {}

  /// Goes to the next line that has words. False at the end of the file.
  bool next();

  const std::vector<std::string_view>& words() const { return words_; }
  std::size_t line() const { return lines_.line(); }

  /// A word of this line as a number with a decimal point or comma. NaN for words such as "nan".
  double number(std::string_view word);

  /// Throws an `Error` that names the file and the line, or no line for 0.
  [[noreturn]] void refuse(std::size_t line, std::string_view why) const;
  [[noreturn]] void refuse(std::string_view why) const { refuse(line(), why); }

 private:
  bool read_line();

  LineReader lines_;
  TableNumbers numbers_;
  std::string text_;
  std::vector<std::string_view> words_;
};

}  // namespace volery
