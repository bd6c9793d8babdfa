// The files that a run writes.
#pragma once

#include <CLI/App.hpp>
#include <memory>
#include <optional>
#include <string>

#include "cli/flags.hpp"
#include "record/measure_table.hpp"

namespace volery::cli {

struct RecordingFlags {
  std::optional<std::string> out, measures, events, save;
  std::optional<double> rate;  ///< Frames a second of an export.
  std::uint64_t every = 0;     ///< 0 gives the last step to --out, and every step to --measures.
  Convention convention;
  MeasureChoices choices;

  void add_to(CLI::App& command);

  /// Whether --out is other than a table. A name that no format has is an `Error`.
  bool is_export() const;
};

/// Opens all files before the first step, so that a bad name or a limit costs no time. A file that
/// fails later is given up, and the others go on. The failure of the last one is thrown.
class Recording {
 public:
  /// `steps` are to be taken from where the world is.
  Recording(const RecordingFlags& flags, const SceneFlags& inputs, const World& world,
            std::uint64_t steps);

  /// Whether it prints rows to standard output as the run goes on.
  bool prints() const;

  /// Whether a file takes the world's step, even if that isn't the last.
  bool is_due(const World& world) const;

  /// Writes what is due at the world's step, and completes the files if that is the last.
  void write(World& world, bool last);

  /// Says what was written, and then throws if any file was given up.
  void conclude() const;

 private:
  struct Output {
    std::string file;
    std::string (*summary)(std::uint64_t frames);
    std::uint64_t every;                  ///< 0 is the last step alone.
    std::unique_ptr<FrameWriter> writer;  ///< Null once it has failed.
    std::uint64_t frames = 0;
    std::optional<double> rate{};  ///< Then the writer is an `Export`.
  };

  void write_due(Output& output, World& world) const;

  std::vector<Output> outputs_;
  double start_ = 0;             ///< The time of the first frame.
  std::uint64_t next_step_ = 0;  ///< A world that a fault has taken back is before this.
};

}  // namespace volery::cli
