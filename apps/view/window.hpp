#pragma once

#include <optional>
#include <string>
#include <vector>

#include "draw/gl.hpp"

struct GLFWwindow;

namespace volery::view {

/// A key that was pressed, by its GLFW code.
struct Keystroke {
  int key;
  bool control;
};

/// The window, with its OpenGL context and Dear ImGui's.
class Window : draw::Pinned {
 public:
  /// If there is no display or no OpenGL, the exception says what to do.
  explicit Window(glm::ivec2 size);
  ~Window();

  /// Takes in events and starts a frame. False once the window is to close.
  bool begin_frame();
  void end_frame();

  /// What has come since the last frame. Unlike ImGui's state, these miss no quick press.
  const std::vector<Keystroke>& keystrokes() const { return keystrokes_; }
  const std::optional<std::string>& dropped_file() const { return dropped_file_; }

  /// Whether the processor does the drawing, for want of a graphics card.
  bool draws_in_software() const;

  void set_title(const std::string& title);
  void toggle_full_screen();
  void close();

 private:
  void listen();

  GLFWwindow* window_ = nullptr;
  std::vector<Keystroke> keystrokes_;
  std::optional<std::string> dropped_file_;
  std::string title_;
  glm::ivec4 windowed_{};  ///< The place and size to return to from the full screen.
};

}  // namespace volery::view
