#pragma once

#include <array>
#include <optional>
#include <string>

#include "io/output_file.hpp"
#include "view/process.hpp"

namespace volery::view {

/// Writes a PNG, GIF or MP4 file. An existing file stays unchanged until `finish`. A PNG whose name
/// has a number such as %04d is a sequence, whose files are written one by one, from 1 up.
class Film {
 public:
  /// The format follows the extension. `rate` is in frames per second.
  Film(const std::string& file, std::array<int, 2> size, std::optional<double> rate);

  bool still() const { return !ffmpeg_ && !sequence_; }
  double rate() const { return rate_; }

  /// Adds a frame of 8-bit RGB, the top row first. A PNG takes only one frame.
  void add(const std::string& rgb);
  void finish();

 private:
  struct Sequence {
    std::string before, after;
    int digits = 0;
    std::uint64_t frames = 0;

    std::string next_name() const;
  };

  static std::optional<Sequence> sequence_in(const std::string& file);
  void start_ffmpeg();
  void make_gif();

  std::string format_;
  std::array<int, 2> size_;
  double rate_;
  std::optional<Sequence> sequence_;
  std::optional<OutputFile> out_;  ///< Of a sequence, it is the next frame, or none.
  std::optional<Spool> video_;     ///< ffmpeg's output, which must be seekable.
  std::optional<Process> ffmpeg_;
};

}  // namespace volery::view
