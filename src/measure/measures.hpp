#pragma once

#include <optional>

#include "measure/sample.hpp"

namespace volery {

// These throw `Error` if the value is out of range.
void check_link(std::optional<double> link);
void check_bins(int bins);

Measures measures_of(const Sample& sample, std::optional<double> link, const Runner& runner);

Correlation correlation_of(const Sample& sample, int bins);

}  // namespace volery
