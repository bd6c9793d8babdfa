// Faults that show only from frame to frame.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "tracks/table_reader.hpp"

namespace volery {

/// Follows how well the rows of consecutive frames are matched.
class MatchCheck {
 public:
  void add(const TableFrame& frame, const TableFrame& previous, const TableReader& table);
  void check(const TableReader& table) const;
  void warn(const TableReader& table, std::vector<std::string>& warnings) const;

 private:
  bool by_order_ = false, recurs_ = false;
  std::size_t rows_ = 0, matched_ = 0;
  std::set<std::uint64_t> ids_;
  /// Moves to 0, 0 or -1, -1, where some trackers put an animal that they have lost, and all
  /// others.
  struct Moves {
    std::size_t count = 0;
    double length = 0;
  } to_placeholder_, elsewhere_;
};

/// Refuses velocities that point along the moves but are far longer or shorter, since they are then
/// in another unit than the positions and times.
class VelocityCheck {
 public:
  void add(const TableFrame& frame, const TableFrame& previous, const TableReader& table);
  void check(const TableReader& table) const;

 private:
  std::size_t rows_ = 0, longer_ = 0, shorter_ = 0;
  double moves_ = 0, velocities_ = 0;  ///< The sums of the speeds in the rows that differ.
};

/// A few repeated times are left out. Many mean that the times or ids are not what they seem, and
/// are an `Error`. `rows` counts those that are kept.
void check_repeats(const TableReader& table, std::size_t rows);

}  // namespace volery
