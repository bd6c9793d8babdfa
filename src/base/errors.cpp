#include "base/errors.hpp"

#include <array>

namespace volery {

std::string_view error_name(ErrorCode code) {
  constexpr std::array kNames{"invalid",  "unknown_key", "bad_value",
                              "conflict", "not_found",   "unreadable_file",
                              "bad_file", "no_room",     "unsupported"};
  return kNames.at(static_cast<std::size_t>(code));
}

void fail_at(std::string_view file, std::size_t line, std::string_view message) {
  fail_with({ErrorCode::kBadFile, "", std::string(file), static_cast<std::uint32_t>(line)},
            "{}:{}: {}", file, line, message);
}

void rethrow(const Error& error, std::string_view prefix, const ErrorDetails& context) {
  ErrorDetails details = error.details();
  if (details.code == ErrorCode::kInvalid) details.code = context.code;
  if (details.path.empty()) details.path = context.path;
  if (details.file.empty()) {
    details.file = context.file;
    details.line = context.line;
  }
  fail_with(details, "{}{}", prefix, error.what());
}

}  // namespace volery
