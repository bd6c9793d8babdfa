#pragma once

#include "io/output_file.hpp"
#include "record/frame_writer.hpp"

namespace volery {

/// Writes a checkpoint through the `FrameWriter` interface, as a recording of one frame.
class CheckpointFile final : public FrameWriter {
 public:
  explicit CheckpointFile(const std::filesystem::path& file) : file_(file) {}

  void write(World& world) override {
    world.write_checkpoint([&](std::span<const std::byte> piece) {
      file_.write({reinterpret_cast<const char*>(piece.data()), piece.size()});
    });
  }

  void finish() override { file_.commit(); }

  std::uint64_t least_frame_size(const World& world) const override {
    return world.checkpoint_size();
  }

 private:
  OutputFile file_;
};

}  // namespace volery
