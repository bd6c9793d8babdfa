#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>

#include "draw/gl.hpp"

struct GLFWwindow;

namespace volery::view {

/// A key press, as a GLFW key code. Letters follow the keyboard layout.
struct Keystroke {
  int key;
  bool control, shift;
};

/// The window, with its OpenGL context and Dear ImGui's.
class Window : draw::Pinned {
 public:
  /// If there is no display or no OpenGL, the exception says what to do.
  explicit Window(glm::ivec2 size);
  ~Window();

  /// Polls events and starts a frame. Returns false when the window should close. While the
  /// picture `is_still`, it sleeps until there is an event, or for a quarter of a second.
  bool begin_frame(bool is_still);
  void end_frame();

  // The input for this frame.
  const std::optional<Keystroke>& keystroke() const { return keystroke_; }
  const std::optional<std::string>& dropped_file() const { return dropped_file_; }

  /// Returns whether OpenGL is running on a software renderer.
  bool draws_in_software() const;

  void set_title(const std::string& title);
  void toggle_full_screen();
  void close();

 private:
  /// A mouse button going down or up, or else a keystroke.
  struct Event {
    std::optional<Keystroke> keystroke;
    int button = 0;
    bool down = false, control = false;
    draw::vec2 pixel{};
  };

  void listen();
  void replay_event();
  void follow_scale();

  GLFWwindow* window_ = nullptr;
  std::deque<Event> events_;
  draw::vec2 cursor_{};
  draw::vec2 scaling_{};  ///< The scale and the density that the style was made for.
  std::array<bool, 3> buttons_{};
  bool replayed_click_ = false, is_closed_ = false, has_entered_ = false;
  double frame_began_ = 0;
  int busy_frames_ = 0;  ///< How many more frames come without waiting for an event.
  std::optional<Keystroke> keystroke_;
  std::optional<std::string> dropped_file_;
  std::string title_;
  glm::ivec4 windowed_{};  ///< The position and size to restore after full screen.
};

}  // namespace volery::view
