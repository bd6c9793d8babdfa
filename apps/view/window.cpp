#include "view/window.hpp"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <string_view>
#include <thread>
#include <utility>

#include "base/text.hpp"
#include "view/lettering.hpp"

namespace volery::view {
namespace {

constexpr double kShortestFrame = 1.0 / 250;  // seconds, for displays without vsync
constexpr double kLongestWait = 0.25;  // seconds; files are still watched, and tooltips appear
constexpr int kSettlingFrames = 4;     // ImGui takes a few frames to react to an event

[[noreturn]] void give_up(std::string_view what, std::string_view remedy) {
  const char* why = nullptr;
  glfwGetError(&why);
  const std::string message = fmt::format("{} ({}). {}", what, why ? why : "no reason", remedy);
  glfwTerminate();
  throw std::runtime_error(message);
}

void set_colors(ImGuiStyle& style) {
  const auto paint = [&](ImU32 rgba, std::initializer_list<ImGuiCol> parts) {
    const auto channel = [&](int shift) { return static_cast<int>(rgba >> shift & 255); };
    for (const ImGuiCol part : parts)
      style.Colors[part] = ImColor(channel(24), channel(16), channel(8), channel(0));
  };
  paint(0xE4E8F2FF, {ImGuiCol_Text});
  paint(0x8790A6FF, {ImGuiCol_TextDisabled});
  paint(0x12151EEE, {ImGuiCol_WindowBg});
  paint(0x1A1E2BFF, {ImGuiCol_PopupBg});
  paint(0x00000000, {ImGuiCol_ScrollbarBg});
  paint(0x222838FF, {ImGuiCol_FrameBg, ImGuiCol_Separator});
  paint(0x2A3247FF, {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_ScrollbarGrab, ImGuiCol_Border});
  paint(0x36415EFF, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                     ImGuiCol_HeaderHovered});
  paint(0x3D6AA8FF, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab});
  paint(0x5B93DEFF, {ImGuiCol_SliderGrabActive});
  paint(0x7FD4FFFF, {ImGuiCol_CheckMark, ImGuiCol_PlotLines});
}

/// `scale` is the display's DPI scale, and `density` is the part of it that the display applies
/// itself.
void set_style(float scale, float density) {
  ImGuiStyle& style = ImGui::GetStyle();
  style = {};
  set_colors(style);
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 5};
  style.WindowRounding = style.PopupRounding = 7;
  style.FrameRounding = style.GrabRounding = 4;
  style.WindowBorderSize = 0;
  style.ScrollbarSize = 10;
  style.IndentSpacing = 8;
  style.ScaleAllSizes(scale / density);
  ImGuiIO& io = ImGui::GetIO();
  io.Fonts->Clear();
  add_font(*io.Fonts, std::round(15 * scale));
  io.FontGlobalScale = 1 / density;
}

/// GLFW's key codes are physical positions on a US keyboard. This maps a key to the letter that it
/// types, and keeps the position only if the layout has no Latin letters.
int code_of_letter(int key, int scancode) {
  const char* name = glfwGetKeyName(key, scancode);
  if (!name || static_cast<unsigned char>(name[0]) >= 0x80) return key;
  if (name[0] >= 'a' && name[0] <= 'z') return GLFW_KEY_A + (name[0] - 'a');
  return key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? GLFW_KEY_UNKNOWN : key;
}

/// Pixels per unit of the window's coordinates: more than 1 where the display scales them itself.
float density_of(GLFWwindow* window) {
  int units = 0;
  int pixels = 0;
  glfwGetWindowSize(window, &units, nullptr);
  glfwGetFramebufferSize(window, &pixels, nullptr);
  return units > 0 && pixels > 0 ? static_cast<float>(pixels) / static_cast<float>(units) : 1;
}

/// Overrides the mouse and Ctrl state that ImGui has queued for the next frame.
void tell_imgui(std::array<bool, 3> buttons, bool control, std::optional<draw::vec2> pixel) {
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18900
  io.ConfigInputTrickleEventQueue = false;  // so that the last event wins
  io.AddKeyEvent(ImGuiMod_Ctrl, control);
  if (pixel) io.AddMousePosEvent(pixel->x, pixel->y);
  for (int i = 0; i < 3; ++i) io.AddMouseButtonEvent(i, buttons[i]);
#else
  io.KeyCtrl = control;
  if (pixel) io.MousePos = {pixel->x, pixel->y};
  std::copy(buttons.begin(), buttons.end(), io.MouseDown);
#endif
}

void tell_imgui_of_enter(bool down) {
#if IMGUI_VERSION_NUM >= 18700
  ImGui::GetIO().AddKeyEvent(ImGuiKey_Enter, down);
#else
  ImGui::GetIO().KeysDown[GLFW_KEY_ENTER] = down;
#endif
}

Window& owner_of(GLFWwindow* window) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

}  // namespace

Window::Window(glm::ivec2 size) {
  if (!glfwInit())
    give_up("there is no display for a window",
            "Run this on a desktop or through ssh -X, or draw to a file with volery render");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  window_ = glfwCreateWindow(size.x, size.y, "Volery", nullptr, nullptr);
  if (!window_)
    give_up("the window needs OpenGL 3.3",
            "No graphics card is needed. On Debian or Ubuntu: apt install libgl1 libgl1-mesa-dri");
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);
  listen();

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwTerminate();
}

void Window::listen() {
  glfwSetWindowUserPointer(window_, this);
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int code, int action, int mods) {
    std::deque<Event>& events = owner_of(window).events_;
    // Dear ImGui learns only in a later frame that Enter has ended the typing.
    bool& has_entered = owner_of(window).has_entered_;
    has_entered = ImGui::GetIO().WantTextInput &&
                  (has_entered || (key == GLFW_KEY_ENTER && action == GLFW_PRESS));
    if (action == GLFW_PRESS || (action == GLFW_REPEAT && key == GLFW_KEY_RIGHT && events.empty()))
      if (!ImGui::GetIO().WantTextInput || has_entered || (mods & GLFW_MOD_CONTROL) != 0)
        events.push_back({Keystroke{code_of_letter(key, code), (mods & GLFW_MOD_CONTROL) != 0,
                                    (mods & GLFW_MOD_SHIFT) != 0}});
  });
  glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
    owner_of(window).cursor_ = {x, y};
  });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int mods) {
    Window& owner = owner_of(window);
    if (button >= static_cast<int>(owner.buttons_.size())) return;
    const bool control = (mods & GLFW_MOD_CONTROL) != 0;
    owner.has_entered_ = false;
    // Queue a drag to the release position first, and the release itself a frame later.
    if (action == GLFW_RELEASE) owner.events_.push_back({{}, button, true, control, owner.cursor_});
    owner.events_.push_back({{}, button, action == GLFW_PRESS, control, owner.cursor_});
  });
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** files) {
    if (count > 0) owner_of(window).dropped_file_ = files[0];
  });
}

/// Feeds ImGui one queued input event per frame, with the pointer position and Ctrl state that it
/// had. ImGui samples input once per frame, so at low frame rates it would otherwise merge clicks,
/// misplace them, and miss a tap of Enter.
void Window::replay_event() {
  keystroke_.reset();
  bool control = glfwGetKey(window_, GLFW_KEY_LEFT_CONTROL) == GLFW_PRESS ||
                 glfwGetKey(window_, GLFW_KEY_RIGHT_CONTROL) == GLFW_PRESS;
  std::optional<draw::vec2> pixel;
  if (!events_.empty()) {
    const Event event = events_.front();
    events_.pop_front();
    keystroke_ = event.keystroke;
    if (!keystroke_) {
      buttons_[event.button] = event.down;
      control = event.control;
      pixel = event.pixel;
    }
  }
  if (std::exchange(replayed_click_, pixel.has_value()) && !pixel) pixel = cursor_;
  tell_imgui(buttons_, control, pixel);
  tell_imgui_of_enter(keystroke_ && keystroke_->key == GLFW_KEY_ENTER);
}

/// Updates the style when the DPI scale changes. Wayland reports it only once the window is shown,
/// and the window may move to another screen.
void Window::follow_scale() {
  draw::vec2 now(1, density_of(window_));
  glfwGetWindowContentScale(window_, &now.x, nullptr);
  if (all(lessThan(abs(now - scaling_), draw::vec2(0.02F)))) return;
  scaling_ = now;
  set_style(now.x, now.y);
  ImGui_ImplOpenGL3_DestroyDeviceObjects();
  ImGui_ImplOpenGL3_CreateDeviceObjects();
}

bool Window::begin_frame(bool is_still) {
  std::this_thread::sleep_for(
      std::chrono::duration<double>(frame_began_ + kShortestFrame - glfwGetTime()));
  frame_began_ = glfwGetTime();
  dropped_file_.reset();
  if (!is_still || !events_.empty()) busy_frames_ = kSettlingFrames;
  if (busy_frames_ > 0) {
    --busy_frames_;
    glfwPollEvents();
  } else {
    glfwWaitEventsTimeout(kLongestWait);
    if (glfwGetTime() - frame_began_ < kLongestWait) busy_frames_ = kSettlingFrames;
  }
  if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED)) glfwWaitEventsTimeout(kLongestWait);
  if (is_closed_) return false;
  // The title bar's button asks to quit as the keys do.
  if (glfwWindowShouldClose(window_)) events_.push_back({Keystroke{GLFW_KEY_Q, true, false}});
  glfwSetWindowShouldClose(window_, GLFW_FALSE);
  follow_scale();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  replay_event();
  ImGui::NewFrame();
  return true;
}

void Window::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_);
}

bool Window::draws_in_software() const {
  const std::string_view name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  return name.starts_with("llvmpipe") || name.starts_with("softpipe");
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void Window::toggle_full_screen() {
  if (glfwGetWindowMonitor(window_))
    return glfwSetWindowMonitor(window_, nullptr, windowed_.x, windowed_.y, windowed_.z,
                                windowed_.w, GLFW_DONT_CARE);
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  const GLFWvidmode* mode = monitor ? glfwGetVideoMode(monitor) : nullptr;
  if (!mode) return;
  glfwGetWindowPos(window_, &windowed_.x, &windowed_.y);
  glfwGetWindowSize(window_, &windowed_.z, &windowed_.w);
  glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void Window::close() { is_closed_ = true; }

}  // namespace volery::view
