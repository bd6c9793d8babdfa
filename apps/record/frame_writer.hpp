// What every format that records a run has in common.
#pragma once

#include <filesystem>
#include <memory>

#include "volery/world.hpp"

namespace volery {

/// Destroying a writer without calling `finish` leaves an existing file unchanged.
class FrameWriter {
 public:
  virtual ~FrameWriter() = default;

  /// Adds the world's present state as one frame.
  virtual void write(World& world) = 0;

  /// Returns a lower bound on the bytes that one frame of this world adds to the file.
  virtual std::uint64_t least_frame_size(const World& world) const = 0;

  /// Completes the file with the frames written so far.
  virtual void finish() = 0;
};

}  // namespace volery
