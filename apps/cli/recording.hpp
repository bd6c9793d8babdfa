// The files that a run writes.
#pragma once

#include <CLI/App.hpp>
#include <memory>
#include <optional>
#include <string>

#include "record/measure_table.hpp"

namespace volery::cli {

struct RecordingFlags {
  std::optional<std::string> out, measures, save;
  std::uint64_t every = 0;  ///< 0 gives the last step to --out, and every step to --measures.
  Convention convention;
  MeasureChoices choices;

  void add_to(CLI::App& command);
};

/// Opens all files before the first step, so that a bad name costs no time.
class Recording {
 public:
  Recording(const RecordingFlags& flags, const World& world);

  /// Whether it prints rows to standard output as the run goes on.
  bool prints() const;

  /// Writes what is due at the world's step.
  void write(World& world, bool last);

  void finish(const World& world);
  void print_summary() const;

 private:
  const RecordingFlags& flags_;
  std::unique_ptr<FrameWriter> out_;
  std::optional<MeasureTable> measures_;
  std::optional<OutputFile> save_;
  std::uint64_t frames_ = 0, measured_ = 0;
};

}  // namespace volery::cli
