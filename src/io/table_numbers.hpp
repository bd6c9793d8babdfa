// Numbers as trackers and spreadsheets write them, with a decimal point or a decimal comma.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace volery {

/// Reads the numbers of one table. A lone mark is always read as the decimal mark. It might mark
/// thousands in a number such as 1,234, so those are remembered, to be judged by the others.
class TableNumbers {
 public:
  struct Doubt {
    std::size_t line = 0;
    std::string text;
    char mark = '.';
    bool contradicted = false;  ///< Other numbers have the other decimal mark.
  };

  /// NaN for a missing value (empty, NaN, NA and the like), and none for any other text.
  /// `Real` is float or double.
  template <class Real>
  std::optional<Real> read(std::string_view field, std::size_t line);

  /// A number read so far whose mark the others contradict, or at least don't confirm.
  std::optional<Doubt> doubt() const;

 private:
  void note_mark(std::string_view field, char mark, std::size_t line);

  struct Mark {
    bool confirmed = false;
    std::optional<Doubt> first_doubt;
  };
  std::array<Mark, 2> marks_;  ///< The point, then the comma.
};

}  // namespace volery
