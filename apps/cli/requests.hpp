// What `volery view` and `volery render` are asked to do.
//
// Two programs define `show` and `render`. `volery-view` draws. `volery` passes its command line on
// to it, and so starts on a machine that has no graphics libraries.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "volery/world.hpp"

namespace volery::view {

struct Request {
  char** command_line = nullptr;

  std::string scene;  ///< A file or a built-in name.
  /// Makes the world of a scene. Flags such as --set apply to the one above, and to no other.
  std::function<World(const std::string& scene)> make_world;
  bool from_table = false;  ///< Whether that scene's boids come from --start.
  Options options;
  std::string device;
  std::optional<std::string> out;  ///< The picture or video, or where the Save button writes.

  std::array<int, 2> size{1280, 720};
  std::optional<Id> why, follow;
  bool show_index = false, show_turbulence = false, show_routes = false;
};

struct ViewRequest : Request {
  bool paused = false;
};

struct RenderRequest : Request {
  std::uint64_t skip = 0, steps = 600;
  std::uint64_t every = 0;  ///< Steps per frame. 0 plays in real time.
  std::optional<double> rate;
  std::optional<double> orbit;  ///< Seconds of video for the camera to go once around.
  /// Whether the frames come from standard input, as Python's `Recorder` sends them. Each is its
  /// place within the last step as a double, a checkpoint's size in 8 bytes, and that checkpoint.
  bool is_piped = false;
};

void show(const ViewRequest& request);
void render(const RenderRequest& request);

}  // namespace volery::view
