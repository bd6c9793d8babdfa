#pragma once

#include <stdexcept>
#include <utility>

#include "base/text.hpp"

namespace volery {

/// What is wrong with the row that is being read. `TableReader` adds the file and the line.
class RowError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Arguments>
[[noreturn]] void refuse_row(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw RowError(fmt::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace volery
