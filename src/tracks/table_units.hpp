// Gives all of a table's points one unit of length, and their velocities that unit per second.
#pragma once

#include <optional>
#include <string_view>

#include "tracks/table_header.hpp"

namespace volery {

/// Sets the header's `length_unit` and `scales`, or its `fault`. The unit is `wanted` or, if that
/// is empty, the first that a coordinate names. Velocities that don't convert are dropped, since
/// the moves can stand in for them.
void unify_units(TableHeader& header, std::string_view wanted, std::optional<double> fps);

}  // namespace volery
