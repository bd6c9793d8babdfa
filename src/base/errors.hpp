// Throws errors that carry more than a message.
#pragma once

#include "base/text.hpp"

namespace volery {

template <class... Arguments>
[[noreturn]] void fail_with(const ErrorDetails& details, fmt::format_string<Arguments...> format,
                            Arguments&&... arguments) {
  throw Error(fmt::format(format, std::forward<Arguments>(arguments)...), details);
}

/// Throws "file:line: " and the message, for a text that is malformed.
[[noreturn]] void fail_at(std::string_view file, std::size_t line, std::string_view message);

/// Throws an error again, with more at the start of its message. `context` fills in the details
/// that the error lacks.
[[noreturn]] void rethrow(const Error& error, std::string_view prefix,
                          const ErrorDetails& context = {});

}  // namespace volery
