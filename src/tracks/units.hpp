// The units that tables name. All are taken in lower case.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace volery {

/// How many seconds a unit such as "ms" is. None for "frame", or one that is unknown.
std::optional<double> seconds_in(std::string_view unit);

bool is_frame_unit(std::string_view unit);

/// Pixels count as a length.
bool is_length_unit(std::string_view unit);

/// What turns lengths in `from` into lengths in `to`. It is 1 if either is empty, and none if they
/// differ and don't convert, as pixels and meters don't.
std::optional<double> length_ratio(std::string_view from, std::string_view to);

/// A part that the unit doesn't name is empty.
struct VelocityUnit {
  std::string length, time;
};

/// Takes "um/min", "m s-1", "px per frame", "knots" and the like.
std::optional<VelocityUnit> parse_velocity_unit(std::string_view unit);

}  // namespace volery
