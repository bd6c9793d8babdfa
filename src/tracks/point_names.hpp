// What the name of a point suggests, and the names that only the rest of the header can settle.
#pragma once

#include <string_view>

#include "tracks/table_header.hpp"

namespace volery {

/// Whether something with an x and a y is no place, as "rotation" and "head error" aren't.
bool is_other_vector(std::string_view name);

/// "a" may be an animal or an acceleration.
bool may_be_other_vector(std::string_view name);

/// Whether "marker 2" and the like are numbered parts rather than numbered animals.
bool hints_at_body_part(std::string_view name);

/// Corrects the header's `meanings` where a name alone misleads.
void resolve_point_names(TableHeader& header, const ColumnChoices& choices);

}  // namespace volery
