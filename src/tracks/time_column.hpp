// Reads the time of a table's rows.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "io/table_numbers.hpp"
#include "tracks/time_text.hpp"

namespace volery {

/// What can't be read is a `RowError`.
class TimeColumn {
 public:
  struct Fields {
    std::string_view time, date, id;
    std::size_t line = 0;
  };

  TimeColumn() = default;

  /// `name` is for messages. `unit` is in seconds, or none if the table doesn't say.
  TimeColumn(std::string name, std::optional<double> unit, const std::string& format);

  /// In seconds. NaN if it is missing.
  double read(const Fields& fields, TableNumbers& numbers);

  /// The seconds in one unit of the times as they are written.
  double unit() const { return is_text_ ? 1 : unit_.value_or(1); }

  /// Whether the times so far were dates or clock times.
  bool is_text() const { return is_text_; }

  /// Whether they are numbers that nothing says to be seconds.
  bool is_bare() const { return !unit_ && !is_text_; }

 private:
  std::optional<ParsedTime> parse(const Fields& fields);
  void check_clock(const ParsedTime& time, const Fields& fields);

  std::string name_;
  std::optional<double> unit_;
  bool has_format_ = false, is_text_ = false;
  TimeParser alone_, after_date_;
  std::string first_date_;
  /// Each animal's last time, on a clock without a date.
  std::map<std::string, double, std::less<>> last_times_;
};

/// For sorted, distinct numbers without a unit: what they seem to be and what to say then, unless
/// that is seconds.
std::string doubt_of_seconds(std::span<const double> times, bool is_named_as_date);

}  // namespace volery
