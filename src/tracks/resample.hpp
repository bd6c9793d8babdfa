#pragma once

#include "tracks/table_reader.hpp"

namespace volery {

/// Puts animals on common frames at whole multiples of some seconds, along straight lines between
/// their rows. It never goes past an animal's ends, nor over a gap of more than 2.5 of its usual
/// intervals.
std::map<double, TableFrame> resampled(std::map<double, TableFrame> frames, TableReader& table,
                                       double seconds);

}  // namespace volery
