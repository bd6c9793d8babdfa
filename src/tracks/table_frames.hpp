// Relates a table's frame to the one before it.
#pragma once

#include <optional>

#include "tracks/frame_times.hpp"
#include "tracks/table_reader.hpp"

namespace volery {

/// Adds more rows of the same frame.
void append(TableFrame& frame, TableFrame more);

/// Of an animal's rows at one time, or its equal rows in one numbered frame, the first is kept. Any
/// other id that stands twice is an `Error`.
void sort_by_id(TableFrame& frame, TableReader& table);

/// The same animal's row in the previous frame, if it has one. Both frames are sorted by id.
const TableRow* row_before(const TableRow& row, const TableFrame& frame, const TableFrame& previous,
                           const TableReader& table);

/// The seconds between two rows that are `frames` apart, by the frame rate or else by the time
/// column. None if there is neither.
std::optional<double> seconds_between(const TableRow& before, const TableRow& row, double frames,
                                      const TableReader& table);

/// Refuses two frames without ids if an unknown column says that their rows are in another order.
/// Returns whether any rows are matched by their order.
bool check_order(const TableFrame& frame, const TableFrame& previous, const TableReader& table);

/// What to say of that, and of animals that never share a frame.
std::string order_warning(const TableReader& table);
[[noreturn]] void refuse_own_clocks(const TableReader& table);

/// All frames by their keys, each sorted by id and evened out by `times`. With `resample`, they are
/// made at its multiples.
std::map<double, TableFrame> all_frames(TableReader& table, FrameTimes& times,
                                        std::optional<double> resample);

}  // namespace volery
