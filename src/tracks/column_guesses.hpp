// What the first rows of a table say about its columns, where the names leave it open.
#pragma once

#include <vector>

#include "tracks/table_file.hpp"

namespace volery {

/// Takes for the id a column such as "guppy_id", or the next best by name if the best one never
/// names an animal twice, as a row number doesn't.
void guess_id(TableFile& file);

/// Takes the date for the time, if it changes and there is no other time or frame.
void guess_time(TableFile& file);

/// Whether some row has an x but no z.
bool has_gaps_in_z(const TableFile& file);

/// The unknown columns whose values could name animals, the likeliest first.
std::vector<std::size_t> possible_ids(const TableFile& file);

/// An unknown column that has dates, rises under a name such as "elapsed", or rises in even steps.
/// If each row is a frame anyway, one that counts the rows says nothing new, and any other may have
/// no name.
FieldIndex possible_frame(const TableFile& file, bool has_frame_per_row);

}  // namespace volery
