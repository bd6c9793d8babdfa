// `show` in the `volery-view` program: the window's frames, and what its keys and pointer do.
#include <GLFW/glfw3.h>

#include <cmath>

#include "base/text.hpp"
#include "cli/interrupt.hpp"
#include "draw/painter.hpp"
#include "view/lettering.hpp"
#include "view/panels.hpp"
#include "view/window.hpp"

namespace volery::view {
namespace {

using draw::vec2;

constexpr float kPanelWidth = 22;  // in font sizes
constexpr std::size_t kSoftwareTriangles = 60'000;

vec2 to_vec2(ImVec2 v) { return {v.x, v.y}; }
ImVec2 to_imgui(vec2 v) { return {v.x, v.y}; }
ImColor to_imgui(draw::vec4 color) { return {color.r, color.g, color.b, color.a}; }

/// All that decides the picture, so that one that is the same isn't painted again.
struct PictureKey {
  std::uint64_t reads;
  float interpolation;
  draw::mat4 to_clip;
  std::optional<Id> selected;
  std::uint32_t species;
  draw::Tool tool;
  std::array<bool, 5> switches;

  bool operator==(const PictureKey&) const = default;
};

class Viewer {
 public:
  explicit Viewer(const ViewRequest& request)
      : document_(request),
        window_({request.size[0], request.size[1]}),
        painter_(window_.draws_in_software() ? kSoftwareTriangles
                                             : draw::Painter::kUsualTriangles) {}

  void run() {
    while (!cli::interrupted() && window_.begin_frame(studio_.paused)) {
      const bool was_paused = studio_.paused;
      const ImGuiIO& io = ImGui::GetIO();
      if (window_.dropped_file()) document_.open(*window_.dropped_file());
      if (window_.keystroke()) obey(*window_.keystroke());
      document_.watch();
      if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) studio_.history().end_gesture();

      const vec2 corner(panels_shown_ ? kPanelWidth * ImGui::GetFontSize() : 0, 0);
      const Area picture{corner, max(to_vec2(io.DisplaySize) - corner, vec2(1))};
      studio_.camera.set_size(picture.size);
      document_.attempt([&] { follow_mouse(picture); });
      show_panels(picture);
      studio_.advance(was_paused ? 0 : io.DeltaTime);  // a paused window waits for events
      studio_.look_again();
      paint(picture);
      window_.set_title(fmt::format("{}, {}{} - Volery", document_.name(),
                                    cli::counted(studio_.world().count(), "boid"),
                                    studio_.paused ? ", paused" : ""));
      window_.end_frame();
    }
  }

 private:
  void obey(Keystroke stroke) {
    if (stroke.control) {
      if (stroke.key == GLFW_KEY_S) document_.save();
      if (stroke.key == GLFW_KEY_Q && document_.may_quit()) window_.close();
      if (ImGui::GetIO().WantTextInput) return;  // A field undoes its own typing.
      if (stroke.key == GLFW_KEY_Z || stroke.key == GLFW_KEY_Y)
        document_.attempt(
            [&] { stroke.key == GLFW_KEY_Y || stroke.shift ? studio_.redo() : studio_.undo(); });
      return;
    }
    const auto digit = static_cast<std::size_t>(stroke.key - GLFW_KEY_1);
    if (digit < draw::kTools.size()) pointer_.tool = static_cast<draw::Tool>(digit);
    switch (stroke.key) {
      case GLFW_KEY_SPACE: studio_.paused = !studio_.paused; break;
      case GLFW_KEY_RIGHT:
        studio_.paused = true;
        studio_.step();
        break;
      case GLFW_KEY_R: document_.restart(); break;
      case GLFW_KEY_F: studio_.following = !studio_.following; break;
      case GLFW_KEY_ESCAPE: document_.notice ? document_.notice.reset() : studio_.select({}); break;
      case GLFW_KEY_HOME: studio_.reset_camera(); break;
      case GLFW_KEY_TAB: panels_shown_ = !panels_shown_; break;
      case GLFW_KEY_F11: window_.toggle_full_screen(); break;
      default: break;
    }
  }

  void follow_mouse(Area picture) {
    const ImGuiIO& io = ImGui::GetIO();
    if (!io.MouseDown[ImGuiMouseButton_Left]) pointer_.release();
    if (!ImGui::IsMousePosValid()) return;
    const vec2 pixel = to_vec2(io.MousePos) - picture.corner;
    pointer_.hold(pixel);
    if (io.WantCaptureMouse) return;
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) pointer_.press(pixel);
    if (io.MouseWheel != 0) studio_.camera.zoom(std::pow(1.15F, io.MouseWheel), pixel);
    const auto drags = [](int button) { return ImGui::IsMouseDragging(button, 1); };
    if (drags(ImGuiMouseButton_Middle) || (drags(ImGuiMouseButton_Right) && io.KeyShift)) {
      studio_.camera.pan(to_vec2(io.MouseDelta));
    } else if (drags(ImGuiMouseButton_Right)) {
      studio_.camera.orbit(to_vec2(io.MouseDelta));
    }
  }

  void show_panels(Area picture) {
    if (panels_shown_) {
      show_side_panel(document_, sliders_, picture.corner.x);
      show_tools(pointer_, picture);
      show_plots(document_, picture);
      show_selection(studio_, picture);
    }
    show_notice(document_, picture);
  }

  void paint(Area picture) {
    const vec2 density = to_vec2(ImGui::GetIO().DisplayFramebufferScale);
    const glm::ivec2 size(max(picture.size * density, vec2(1)));
    const bool smooth = studio_.paused || !window_.draws_in_software();
    if (!canvas_ || canvas_->size() != size || canvas_->smooth() != smooth) {
      canvas_.emplace(size, smooth ? 4 : 0);
      painted_.reset();
    }
    const PictureKey key{studio_.reads(),
                         studio_.interpolation(),
                         studio_.camera.to_clip(),
                         studio_.selected,
                         studio_.species,
                         pointer_.tool,
                         {studio_.explaining, studio_.show_index, studio_.show_turbulence,
                          studio_.show_routes, pointer_.down()}};
    if (std::exchange(painted_, key) != key || pointer_.down()) {
      canvas_->bind();
      labels_ = painter_.paint(studio_, &pointer_);
    }
    canvas_->show_at(picture.corner * density);

    ImDrawList& over = *ImGui::GetBackgroundDrawList();
    for (const Plate& plate :
         lay_out(labels_, *ImGui::GetFont(), ImGui::GetFontSize(), picture.size)) {
      const vec2 corner = picture.corner + plate.corner;
      over.AddRectFilled(to_imgui(corner), to_imgui(corner + plate.size), to_imgui(Plate::kColor),
                         4);
      over.AddText(to_imgui(picture.corner + plate.words_at), to_imgui(draw::vec4(plate.ink(), 1)),
                   plate.label->text.c_str());
    }
  }

  Document document_;
  draw::Studio& studio_ = document_.studio;
  draw::Pointer pointer_{studio_};
  Window window_;
  draw::Painter painter_;
  std::optional<draw::Canvas> canvas_;
  std::optional<PictureKey> painted_;
  std::vector<draw::Label> labels_;
  Sliders sliders_;
  bool panels_shown_ = true;
};

}  // namespace

void show(const ViewRequest& request) {
  Viewer viewer(request);
  cli::catch_interrupts();
  viewer.run();
}

}  // namespace volery::view
