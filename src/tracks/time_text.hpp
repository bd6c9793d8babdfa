// Dates, clock times and durations, as seconds.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace volery {

struct ParsedTime {
  double seconds = 0;  ///< With a date, since 1970. One without a zone is in UTC.
  bool has_date = false;
  /// The seconds after which such a clock starts over. 0 for a date or a duration.
  double period = 0;
};

class TimeParser {
 public:
  /// Takes a format as strptime does. Without one, it knows those that can't be mistaken.
  explicit TimeParser(const std::string& format = "");

  std::optional<ParsedTime> parse(std::string_view text);

 private:
  std::vector<std::string> formats_;  ///< The last one that fitted is first.
  /// The rows of one frame have the same text.
  std::string last_text_;
  std::optional<ParsedTime> last_;
};

}  // namespace volery
