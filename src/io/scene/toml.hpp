// toml++, used so that no text can break what it takes for granted.
#pragma once

#include <string>
#include <string_view>

// Text that is not TOML fails some of its assertions, after which it reports an ordinary error.
// With NDEBUG it would tell the optimizer that they hold, and without it they would abort.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

namespace volery {

/// Parses UTF-8 text. Its keys, its texts and the message of a `toml::parse_error` must go through
/// `unshifted`.
///
/// toml++'s test for white space is undefined for letters such as é. So it gets all that are not
/// ASCII shifted to a plane of Unicode that holds no characters.
toml::table parse_shifted(std::string_view text);
std::string unshifted(std::string_view text);

}  // namespace volery
