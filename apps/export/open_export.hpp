#pragma once

#include "record/exports.hpp"

namespace volery {

/// `format` is ".usda", ".glb", ".xyz" or ".npy". `frames` is the planned count, or 0.
std::unique_ptr<Export> open_export(const std::filesystem::path& file, std::string_view format,
                                    const World& world, Convention convention,
                                    std::uint64_t frames);

}  // namespace volery
