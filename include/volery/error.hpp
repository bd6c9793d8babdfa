#pragma once

#include <stdexcept>

#include "volery/export.h"

namespace volery {

/// Bad input: a scene, table, value or id that can't be used. The message names the cause.
/// Failures of the machine arrive as `std::system_error` or `std::bad_alloc` instead.
class VOLERY_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace volery
