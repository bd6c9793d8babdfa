#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "volery/export.h"

namespace volery {

/// Why input was refused. Later releases may add codes.
enum class ErrorCode : std::uint8_t {
  kInvalid,         ///< None of the others.
  kUnknownKey,      ///< No scene has such a key.
  kBadValue,        ///< The key never takes that value.
  kConflict,        ///< The value doesn't go with other keys, or needs one that is missing.
  kNotFound,        ///< There is no such item, state, boid or handle.
  kUnreadableFile,  ///< A file is missing, or can't be opened.
  kBadFile,         ///< A file's contents are wrong.
  kNoRoom,          ///< The solids would leave the boids no room.
  kUnsupported      ///< The GPU that was asked for can't run it.
};

/// Such as "bad_value".
VOLERY_API std::string_view error_name(ErrorCode code);

/// Each is empty or 0 where it isn't known.
struct ErrorDetails {
  ErrorCode code = ErrorCode::kInvalid;
  std::string path{};  ///< Of the key or item, such as "species.fish.speed.max".
  std::string file{};
  std::uint32_t line = 0;
};

/// Bad input: a scene, table, value or id that can't be used. The message names the cause.
/// Failures of the machine arrive as `std::system_error` or `std::bad_alloc` instead.
class VOLERY_API Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, const ErrorDetails& details = {})
      : std::runtime_error(message), details_(std::make_shared<const ErrorDetails>(details)) {}

  const ErrorDetails& details() const { return *details_; }

 private:
  std::shared_ptr<const ErrorDetails> details_;  ///< It is shared, so that a copy can't throw.
};

}  // namespace volery
