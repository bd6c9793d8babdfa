// Streams the frames of a boid table or a tracker's file, ready to be measured.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tracks/table_reader.hpp"
#include "volery/measures.hpp"

namespace volery {

struct TrackedFrame {
  double step = 0;
  std::optional<double> time;
  int dimensions = 2;
  std::vector<std::uint64_t> ids;                      ///< As a table's rows have them.
  std::vector<double> places;                          ///< As they are in the file.
  std::vector<float> positions, velocities, previous;  ///< Far places are moved near 0.
  double interval = 1;
  std::vector<std::uint32_t> species;  ///< Each animal's place in `Tracks::species_names()`.

  /// Makes the moves since `previous` those through the air, as a world's velocities are. False if
  /// that would take a time, and there is none.
  bool take_out(Vec3d wind);

  Frame frame() const { return {dimensions, positions, velocities, previous, interval}; }
};

/// Rounds places to floats. No measure depends on the origin, so those that would lose their
/// detail, as a map's do, are first moved by the same amount in all frames.
class Rounder {
 public:
  std::vector<float> rounded(const std::vector<double>& places, int dimensions);

 private:
  std::optional<Vec3d> origin_;
};

class Tracks {
 public:
  virtual ~Tracks() = default;

  /// The frames come in the order of their steps.
  virtual std::optional<TrackedFrame> next() = 0;

  /// Those known so far, which for a regular file is all. None if the file names no species.
  virtual std::vector<std::string> species_names() const { return {}; }

  virtual std::vector<std::string> id_names() const { return {}; }

  /// Whether z is up. Else y is, as in a scene.
  virtual bool has_altitude() const { return false; }

  /// Which column is taken for what. Empty for an array.
  virtual std::string summary() const { return {}; }
  virtual std::vector<std::string> warnings() const { return {}; }
};

/// CSV files, or "-" for standard input. A table whose frames are out of order is held in memory.
std::unique_ptr<Tracks> open_table_tracks(const std::vector<std::filesystem::path>& files,
                                          const TableOptions& options);

/// A .npy file of frames × animals × axes. With 0 `dimensions` the file decides.
std::unique_ptr<Tracks> open_array_tracks(const std::filesystem::path& file, int dimensions,
                                          std::optional<double> fps);

/// Either of those.
std::unique_ptr<Tracks> open_tracks(const std::vector<std::filesystem::path>& files,
                                    const TableOptions& options);

}  // namespace volery
