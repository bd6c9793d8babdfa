// Gathers a header's coordinates into points, and the points into animals.
#pragma once

#include <string>

#include "tracks/table_header.hpp"

namespace volery {

/// Sets the header's `animals`, or its `fault`. `chosen` has the fields that `choices` name for a
/// point's columns. False if no point has both an x and a y.
bool find_animals(TableHeader& header, const ColumnChoices& choices, const TablePoint& chosen);

/// What to say if a field is named as well as another for a column.
std::string tie_fault(TableColumn column, std::size_t field);

}  // namespace volery
