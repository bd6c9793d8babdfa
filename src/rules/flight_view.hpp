// The columns for reaction times, inertia and a boid's own heading, as the kernels see them.
#pragma once

#include "base/vec3.hpp"
#include "space/columns.hpp"

namespace volery {

/// A column that the step reads and writes. On the CPU, both are the same arrays.
struct CarriedColumn {
  ConstAxes now{};
  Axes next{};
};

struct FlightColumns {
  CarriedColumn seen_cohesion, seen_alignment, seen_separation, seen_count, seen_border;
  CarriedColumn turn_rate, own_heading;

  /// `view` returns the `CarriedColumn` of a `Column`.
  template <class View>
  static FlightColumns of(const View& view) {
    return {view(kSeenCohesion), view(kSeenAlignment), view(kSeenSeparation), view(kSeenCount),
            view(kSeenBorder),   view(kTurnRate),      view(kOwnHeading)};
  }
};

}  // namespace volery
