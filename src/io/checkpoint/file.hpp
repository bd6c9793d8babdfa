#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace volery {

/// A file's bytes. One that can't be read, or is no checkpoint, is an `Error` that leaves
/// it to the caller to name the file.
std::vector<std::byte> read_checkpoint_file(const std::filesystem::path& file);

}  // namespace volery
