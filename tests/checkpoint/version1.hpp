#pragma once

#include <filesystem>

namespace volery {

/// Every release must open this file, so it is never rewritten. It was laid out from
/// src/io/checkpoint/format.md by a separate program with zlib's CRC, and it uses every part of the
/// format.
inline std::filesystem::path version1_file() {
  return VOLERY_SOURCE_DIR "/tests/checkpoint/version1.volery";
}

}  // namespace volery
