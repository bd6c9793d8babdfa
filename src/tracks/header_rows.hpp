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

}  // namespace volery
