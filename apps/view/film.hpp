#pragma once

#include <array>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>

#include "io/output_file.hpp"
#include "view/process.hpp"

namespace volery::view {

/// A PNG, GIF or MP4 file in the making. An existing file stays as it is until `finish`.
class Film {
 public:
  /// The format follows the extension. `rate` is in frames per second.
  Film(const std::string& file, std::array<int, 2> size, std::optional<double> rate);

  bool still() const { return !ffmpeg_; }
  double rate() const { return rate_; }

  /// Takes red, green and blue bytes, the top row first. A still takes one frame.
  void add(const std::string& rgb);
  void finish();

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void start_ffmpeg();

  std::string format_;
  std::array<int, 2> size_;
  double rate_;
  OutputFile out_;
  std::unique_ptr<std::FILE, Close> video_;  ///< A nameless file, since ffmpeg has to seek.
  std::optional<Process> ffmpeg_;
};

}  // namespace volery::view
