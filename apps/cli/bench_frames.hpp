// The tables of `volery bench` that count the cost of drawing: a game's frame, and built-in scenes.
// Both compare with a plain step, which is one of uniform-3d with as many boids, on one thread.
#pragma once

#include <string>
#include <vector>

#include "volery/world.hpp"

namespace volery::cli {

/// A world that is ready to be timed.
struct FrameWorkload {
  std::string_view name;
  World world;
  void (*edit)(World& world);  ///< Null, or what the game does in each frame.
};

/// Each frame's best time in `turns` counts. Both return nothing if the user interrupts them.
std::string frames_table(const std::vector<FrameWorkload>& workloads, double neighbors,
                         std::uint32_t turns);
/// Plays each by the clock for some seconds, with its steps in the background.
std::string real_time_table(const std::vector<FrameWorkload>& workloads, std::uint32_t seconds);
/// Times a scene file with its models and without them.
std::string models_table(const std::string& file, const Options& options, std::uint32_t turns);
/// Without names, it takes all built-in scenes.
std::string scenes_table(std::vector<std::string> names, const Options& options, double neighbors,
                         std::uint32_t turns);

}  // namespace volery::cli
