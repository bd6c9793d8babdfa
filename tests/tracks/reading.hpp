// Writes small tables and reads them back as tracks.
#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "base/text.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"
#include "tracks/tracks.hpp"

namespace volery {

struct Reading {
  std::vector<TrackedFrame> frames;
  std::vector<double> speeds;  ///< Of each animal in each frame in which it has one.
  std::vector<std::string> id_names;
  std::string summary, warnings;

  std::size_t animals() const { return frames.back().ids.size(); }
};

inline Reading read_files(const std::vector<std::string>& tables, const TableOptions& options) {
  const TempFolder folder;
  std::vector<std::filesystem::path> files;
  files.reserve(tables.size());
  for (const std::string& table : tables)
    files.push_back(folder.write(fmt::format("t{}.csv", files.size()), table));
  const std::unique_ptr<Tracks> tracks = open_tracks(files, options);
  Reading reading;
  while (std::optional<TrackedFrame> frame = tracks->next()) {
    for (std::size_t i = 0; i < frame->positions.size(); i += frame->dimensions) {
      double squared = 0;
      for (std::size_t k = i; k < i + frame->dimensions; ++k)
        squared += std::pow(frame->velocities.empty()
                                ? (frame->positions[k] - frame->previous[k]) / frame->interval
                                : frame->velocities[k],
                            2);
      if (!std::isnan(squared)) reading.speeds.push_back(std::sqrt(squared));
    }
    reading.frames.push_back(std::move(*frame));
  }
  reading.id_names = tracks->id_names();
  reading.summary = tracks->summary();
  reading.warnings = fmt::format("{}", fmt::join(tracks->warnings(), "\n"));
  return reading;
}

inline Reading read(const std::string& table, const std::string& columns = "") {
  return read_files({table}, {.columns = columns});
}

inline std::string refusal(const std::string& table, const std::string& columns = "") {
  return error_of([&] { read(table, columns); });
}

/// A header, and a line for each frame.
inline std::string lines(const std::string& header, int frames,
                         const std::function<std::string(int)>& line) {
  std::string table = header + '\n';
  for (int frame = 0; frame < frames; ++frame) table += line(frame) + '\n';
  return table;
}

/// Matches a reading in which animals have speeds, and all are this one.
inline auto moves_at(double speed, double tolerance = 1e-5) {
  using testing::AllOf, testing::Each, testing::IsEmpty, testing::Not;
  return testing::Field("speeds", &Reading::speeds,
                        AllOf(Not(IsEmpty()), Each(testing::DoubleNear(speed, tolerance * speed))));
}

inline void PrintTo(const Reading& reading, std::ostream* stream) {
  *stream << reading.summary << '\n' << reading.warnings;
}

}  // namespace volery
