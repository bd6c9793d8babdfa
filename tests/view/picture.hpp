#pragma once

#include <array>
#include <string>
#include <utility>

#include "cli/program.hpp"

namespace volery {

/// A picture as ffmpeg decodes it.
struct Picture {
  using Color = std::array<int, 3>;

  Color at(int x, int y) const {
    const auto byte = [&](int k) {
      return static_cast<unsigned char>(rgb.at(3 * (y * width + x) + k));
    };
    return {byte(0), byte(1), byte(2)};
  }

  /// How many pixels are within `slack` of a color in each channel.
  int count(Color color, int slack = 0) const {
    int found = 0;
    for (int i = 0; i < static_cast<int>(rgb.size()) / 3; ++i) {
      const Color here = at(i, 0);
      found += std::abs(here[0] - color[0]) <= slack && std::abs(here[1] - color[1]) <= slack &&
               std::abs(here[2] - color[2]) <= slack;
    }
    return found;
  }

  int width;
  std::string rgb;  ///< A video's frames stand one under another.
};

inline constexpr const char* kToRgb = " -loglevel error -f rawvideo -pix_fmt rgb24 -";

}  // namespace volery
