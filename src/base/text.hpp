// Small helpers for names and messages.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "volery/error.hpp"

namespace volery {

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

bool is_utf8(std::string_view text);

/// Lowers ASCII letters, whatever the locale.
std::string lower(std::string_view text);

/// Removes spaces, tabs and no-break spaces from both ends.
std::string_view trim(std::string_view text);

std::vector<std::string_view> split(std::string_view text, char separator);

/// Joins the choices as "a, b or c".
std::string list_choices(const std::vector<std::string>& choices);

/// Formats a size in bytes, such as "1.5 GiB".
std::string size_text(double bytes);

/// " (did you mean X?)" for a choice close to `word`, else " (expected a, b or c)".
std::string suggest(std::string_view word, const std::vector<std::string>& choices);

/// The user's text, cut short and without control characters, for a message.
std::string excerpt(std::string_view text);

}  // namespace volery
