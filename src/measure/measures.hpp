#pragma once

#include <optional>

#include "measure/sample.hpp"

namespace volery {

Measures measures_of(const Sample& sample, std::optional<double> link, const Runner& runner);

Correlation correlation_of(const Sample& sample, int bins);

}  // namespace volery
