// The mouse and touch tools. The host forwards its input events, in pixels.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "draw/sketch.hpp"
#include "draw/studio.hpp"

namespace volery::draw {

enum class Tool : std::uint8_t {
  kSelect,
  kAdd,
  kObstacle,
  kGoal,
  kDelete,
  kAttract,
  kScatter,
  kStream
};

struct ToolText {
  const char* name;
  const char* help;
};

/// In the order of `Tool`.
inline constexpr std::array<ToolText, 8> kTools{{
    {"Select", "Click a boid to see why it turns. Drag to move the camera."},
    {"Add", "Click or drag to add boids."},
    {"Obstacle", "Click to place an obstacle, or drag one."},
    {"Goal", "Click to place a goal, or drag one."},
    {"Delete", "Click an obstacle or a goal to delete it."},
    {"Attract", "Hold to draw boids to the pointer."},
    {"Scatter", "Hold to drive boids from the pointer."},
    {"Stream", "Draw a loop for the boids to fly along."},
}};

/// An edit that the engine refuses is an `Error`, and changes nothing.
class Pointer {
 public:
  static constexpr int kBoidsPerClick = 12;

  explicit Pointer(Studio& studio) : studio_(studio) {}

  void press(vec2 pixel);
  /// Call this on every frame while the pointer is down, whether or not it has moved.
  void hold(vec2 pixel);
  void release();
  /// Releases the pointer, and takes back whatever the press has edited.
  void cancel();
  bool down() const { return using_.has_value(); }

  /// Draws the items that the tool can pick, or the tool's radius.
  void sketch(Sketch& sketch) const;

  Tool tool = Tool::kSelect;

 private:
  /// The goal or obstacle being dragged, and its position when the drag began.
  struct Grip {
    std::string path;
    vec3 at;
    std::optional<vec3> ground{};  ///< The point of a surface that it rests on, and then follows.
  };

  std::optional<Id> boid_at(vec2 pixel) const;
  std::optional<Grip> item_at(vec2 pixel) const;  ///< Of the kinds that the tool takes.
  std::optional<vec3> ground_under(const Grip& grip) const;
  vec3 place_at(vec2 pixel) const;
  float reach() const;  ///< The radius of the attract and scatter tools, in pixels.

  void add_boids(vec2 pixel);
  Grip place_item(vec2 pixel);
  void drag_item(vec2 pixel);
  void extend_stroke(vec2 pixel);
  void place_stream();
  void push_boids(float pull);

  Studio& studio_;
  std::optional<Tool> using_;
  vec2 pressed_at_{}, last_{};
  bool dragged_ = false;
  std::optional<Grip> grip_;
  bool places_on_click_ = false;  ///< Whether the press is on a solid that a click would build on.
  std::uint64_t version_at_press_ = 0;
  std::vector<vec3> stroke_;  ///< The points of the stream that is being drawn.
  std::vector<Id> pushed_;    ///< Sorted.
  std::uint32_t draws_ = 0;
};

}  // namespace volery::draw
