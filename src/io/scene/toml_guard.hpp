#pragma once

#include <string_view>

namespace volery {

/// Refuses text that isn't UTF-8, or on which the TOML parser would run out of stack or take
/// minutes: too long, too deeply nested, or with too many dotted keys. Messages call the text
/// `source`.
void check_toml_shape(std::string_view text, std::string_view source);

}  // namespace volery
