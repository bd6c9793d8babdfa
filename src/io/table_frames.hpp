// Relates a table's frame to the one before it.
#pragma once

#include <optional>

#include "io/table_reader.hpp"

namespace volery {

/// Adds more rows of the same frame.
void append(TableFrame& frame, TableFrame more);

/// An id that stands twice is an `Error`.
void sort_by_id(TableFrame& frame, const TableReader& table);

/// The same animal's row in the previous frame, if it has one. Both frames are sorted by id.
const TableRow* row_before(const TableRow& row, const TableFrame& frame, const TableFrame& previous,
                           const TableReader& table);

/// The seconds between two rows that are `frames` apart, by `fps` or else by the time column.
/// None if there is neither.
std::optional<double> seconds_between(const TableRow& before, const TableRow& row, double frames,
                                      std::optional<double> fps, const TableReader& table);

}  // namespace volery
