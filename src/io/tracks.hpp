// Streams the frames of a boid table or a tracker's file, ready to be measured.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "volery/measures.hpp"

namespace volery {

struct TrackedFrame {
  double step = 0;
  std::optional<double> time;
  int dimensions = 2;
  std::vector<float> positions, velocities, previous;
  double interval = 1;
  std::vector<std::uint32_t> species;  ///< Each animal's place in `Tracks::species_names()`.

  Frame frame() const { return {dimensions, positions, velocities, previous, interval}; }
};

class Tracks {
 public:
  virtual ~Tracks() = default;

  /// The frames come in the order of their steps.
  virtual std::optional<TrackedFrame> next() = 0;

  /// Those known so far, which for a regular file is all. None if the file names no species.
  virtual std::vector<std::string> species_names() const { return {}; }

  virtual std::vector<std::string> warnings() const { return {}; }
};

// With 0 `dimensions` the file decides. `fps` wins over a time column.

/// A CSV file, or "-" for standard input. One whose frames are out of order is held in memory.
std::unique_ptr<Tracks> open_table_tracks(const std::filesystem::path& file, int dimensions,
                                          std::optional<double> fps);

/// A .npy file of frames × animals × axes.
std::unique_ptr<Tracks> open_array_tracks(const std::filesystem::path& file, int dimensions,
                                          std::optional<double> fps);

}  // namespace volery
