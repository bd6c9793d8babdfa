#pragma once

#include "api/world_access.hpp"
#include "record/frame_writer.hpp"

namespace volery {

/// Writes a checkpoint through the `FrameWriter` interface, as a recording of one frame.
class CheckpointFile final : public FrameWriter {
 public:
  explicit CheckpointFile(const std::filesystem::path& file) : file_(file) {}

  void write(World& world) override { WorldAccess::write_checkpoint(world, file_); }
  void finish() override { file_.commit(); }

  std::uint64_t least_frame_size(const World& world) const override {
    return WorldAccess::checkpoint_size(world);
  }

 private:
  OutputFile file_;
};

}  // namespace volery
