#pragma once

#include <filesystem>
#include <memory>

#include "record/frame_writer.hpp"

namespace volery {

/// Opens a CSV writer. Each `write` appends the events of the world's last step.
std::unique_ptr<FrameWriter> open_event_writer(const std::filesystem::path& file);

}  // namespace volery
