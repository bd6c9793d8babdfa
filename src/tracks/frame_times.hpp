// Looks at the times of a whole table, which say more than any one row's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tracks/even_clock.hpp"
#include "tracks/table_reader.hpp"

namespace volery {

/// Refuses numbers that are no seconds, and evens out times that are only uneven by rounding.
class FrameTimes {
 public:
  explicit FrameTimes(const TableReader& table);

  /// False if the times don't come from a column, or are Volery's own.
  bool is_needed() const { return is_needed_; }

  /// Takes frames and parts of frames, in any order.
  void add(const TableFrame& frame, const TableReader& table);

  /// Comes after `add`, and before the calls below.
  void settle(const TableReader& table);

  void even_out(TableFrame& frame) const;

  /// What to add to the table's summary. It is empty if the times stand as they are.
  std::string summary() const;

  void warn(const TableReader& table, std::vector<std::string>& warnings) const;

 private:
  bool is_needed_, has_steps_, is_checked_ = false;
  bool are_fixes_ = true;  ///< All times so far are whole seconds, without frame numbers.
  double unit_ = 1;        ///< The seconds in one unit of the times as they are written.
  std::vector<EvenClock::Reading> batch_;
  EvenClock clock_;
  std::optional<EvenClock::Line> line_;  ///< In seconds.
};

}  // namespace volery
