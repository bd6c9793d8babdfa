#pragma once

#include <optional>

#include "measure/sample.hpp"

namespace volery {

// These throw `Error` if the value is out of range.
void check_link(std::optional<double> link);
void check_bins(int bins);

Measures measures_of(const Sample& sample, std::optional<double> link, const Runner& runner);

Correlation correlation_of(const Sample& sample, int bins);

/// Returns the centroid of the first `count` animals. On a wrapped axis it is the circular mean.
Vec3d center_of(const Sample& sample, std::size_t count, const Runner& runner);

Structure structure_of(const Frame& frame, const Arena& arena, const Runner& runner);
Mixing mixing_of(const Frame& frame, const Arena& arena, const Runner& runner);

}  // namespace volery
