#pragma once

#include "convert.hpp"

namespace volery::web {

/// Every key that the scene can take, with its value and its row of the parameter table, as the
/// `Key` objects of page/show.ts.
val keys_of(const Scene& scene);

}  // namespace volery::web
