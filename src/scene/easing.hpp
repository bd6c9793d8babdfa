#pragma once

#include <optional>

#include "scene/direction.hpp"
#include "scene/parameter.hpp"

namespace volery {

/// Takes a key's value at the time `from`, and returns what an eased cue makes of it by the time
/// `to`. That is a share of the way that is left, so a cue needs no memory of where it began, and
/// goes on from any edit. It returns nothing for a value with no way to the target, such as a word.
std::optional<Value> eased_value(const Cue& cue, const Parameter& parameter, const Value& now,
                                 const Value& target, double from, double to);

}  // namespace volery
