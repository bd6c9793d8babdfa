// Headers of several rows, as DeepLabCut, motion capture and pandas write them.
#pragma once

#include <span>
#include <string>

#include "tracks/table_header.hpp"

namespace volery {

/// Gives the header's `names` their `meanings`. If the names are a bare x and y several times over,
/// the lines `above` that have the same width say whose they are, and the names become such as
/// "left.head.x".
void read_header_rows(TableHeader& header, std::span<const std::string> above);

/// pandas may write more of a header under the row with x and y, whose fields are `bare`. A row of
/// ids joins the lines `above`, and one that names the index changes `bare`. False for any other
/// row.
bool take_lower_row(std::string_view line, const std::vector<std::string>& fields,
                    std::vector<std::string>& bare, std::vector<std::string>& above);

}  // namespace volery
