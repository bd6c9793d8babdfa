#include "view/panels.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cfloat>

#include "base/text.hpp"
#include "draw/overlays.hpp"
#include "view/controls.hpp"

namespace volery::view {
namespace {

using draw::vec2;

constexpr double kNoticeSeconds = 6;

constexpr const char* kKeysHelp = R"(Space: pause
Right arrow: one step
R: reset
1 to 7: the tools
F: follow the selected boid
Esc: close a message, or select none
Home: the scene's own camera
Tab: hide the panels
F11: full screen
Ctrl+Z: undo
Ctrl+Shift+Z or Ctrl+Y: redo
Ctrl+S: save
Ctrl+Q: quit

Right drag: orbit (3D) or pan (2D)
Middle drag, or Shift and right drag: pan
Wheel: zoom

Point at a key's name for its help. Ctrl+click a slider to type a number, and right-click it for its default. Drop a scene's file on the window to open it.)";

float em(float count) { return count * ImGui::GetFontSize(); }

void faint_text(const std::string& text) { ImGui::TextDisabled("%s", text.c_str()); }

/// A button that stays lit while it is the chosen one.
bool choice_button(const char* label, bool chosen, float width = 0) {
  const ImGuiStyle& style = ImGui::GetStyle();
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered})
    ImGui::PushStyleColor(part, style.Colors[chosen ? ImGuiCol_ButtonActive : part]);
  const bool pressed = ImGui::Button(label, {width, 0});
  ImGui::PopStyleColor(2);
  return pressed;
}

/// Begins a small window at an edge of the picture. `anchor` runs from 0 to 1 across it.
void begin_card(const char* name, Area picture, vec2 anchor, ImGuiWindowFlags flags = 0) {
  const vec2 at = picture.corner + em(0.7F) + (picture.size - em(1.4F)) * anchor;
  ImGui::SetNextWindowPos({at.x, at.y}, ImGuiCond_Always, {anchor.x, anchor.y});
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
}

void show_picker(Document& document) {
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (!ImGui::BeginCombo("##scene", document.name().c_str(), ImGuiComboFlags_HeightLargest)) return;
  for (const std::string& name : scenes()) {
    if (ImGui::Selectable(name.c_str(), name == document.name())) document.open(name);
    ImGui::SameLine(em(8));
    faint_text(std::string(describe_scene(name)));
  }
  ImGui::EndCombo();
}

void show_clock(Document& document) {
  draw::Studio& studio = document.studio;
  const float third = (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
  if (choice_button(studio.paused ? "Play###pause" : "Pause###pause", studio.paused, third))
    studio.paused = !studio.paused;
  ImGui::SameLine();
  if (ImGui::Button("Step", {third, 0})) {
    studio.paused = true;
    studio.step();
  }
  ImGui::SameLine();
  if (ImGui::Button("Reset", {third, 0})) document.restart();
  hover_tip("Starts over, with the keys as they are now.");
  caption("time scale", "Simulated seconds per real second. A right click returns it to 1.");
  ImGui::SliderFloat("##scale", &studio.time_scale, 0.01F, 100, "%.2f ×",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) studio.time_scale = 1;
}

void show_saving(Document& document) {
  ImGui::SetNextItemWidth(-em(4.4F));
  const bool entered =
      ImGui::InputText("##save as", &document.save_as, ImGuiInputTextFlags_EnterReturnsTrue);
  ImGui::SameLine();
  if (ImGui::Button("Save", {-FLT_MIN, 0}) || entered) document.save();
  hover_tip("Writes the scene as it is tuned. A name that ends in .volery keeps the boids too.");
}

void show_overlay_switches(draw::Studio& studio) {
  faint_text("Show");
  ImGui::SameLine();
  ImGui::Checkbox("index", &studio.show_index);
  hover_tip("The grid's cells or the tree's nodes, by which neighbors are found.");
  ImGui::SameLine();
  ImGui::Checkbox("turbulence", &studio.show_turbulence);
  hover_tip("The field that turns whole flocks. It needs a turbulence.weight.");
  ImGui::SameLine();
  ImGui::Checkbox("routes", &studio.show_routes);
  hover_tip("The ways around solids to each goal that has route = true.");
  const std::vector<draw::SceneCache::Species>& all = studio.cache().species;
  if (all.size() == 1) return;
  caption("species in hand", "The one that the Add tool adds, and whose overlays are shown.");
  if (!ImGui::BeginCombo("##species", all[studio.species].name.c_str())) return;
  for (std::uint32_t i = 0; i < all.size(); ++i)
    if (ImGui::Selectable(all[i].name.c_str(), i == studio.species)) studio.species = i;
  ImGui::EndCombo();
}

void show_plot(const char* title, const draw::Plot& plot, const char* unit, float top) {
  faint_text(title);
  ImGui::SameLine(em(7.5F));
  ImGui::TextUnformatted(
      plot.values.empty() ? "" : fmt::format("{:.2f} {}", plot.values.back(), unit).c_str());
  ImGui::PushID(title);
  ImGui::PlotLines("##plot", plot.values.data(), static_cast<int>(plot.values.size()), 0, nullptr,
                   0, top, {em(14), em(2.6F)});
  ImGui::PopID();
}

void show_index_choice(Document& document) {
  const Value now = document.studio.document().get("world.index");
  const KeyInfo& index = key("world.index");
  for (const std::string& choice : index.choices) {
    if (choice != index.choices.front()) ImGui::SameLine(0, em(0.2F));
    if (choice_button(choice.c_str(), choice == now.text(), em(3.35F)))
      document.edit("world.index", choice);
    hover_tip(index.meaning);
  }
}

}  // namespace

void show_side_panel(Document& document, Sliders& sliders, float width) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({width, ImGui::GetIO().DisplaySize.y});
  ImGui::SetNextWindowBgAlpha(1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::Begin("side", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  show_picker(document);
  show_clock(document);
  ImGui::Separator();
  const float row = ImGui::GetFrameHeightWithSpacing();
  const float rows_below = document.studio.cache().species.size() > 1 ? 3 : 2;
  ImGui::BeginChild("keys", {0, -(rows_below + 0.3F) * row});
  const std::vector<Edit> edits = sliders.show(document.studio);
  ImGui::EndChild();
  ImGui::Separator();
  show_overlay_switches(document.studio);
  show_saving(document);
  ImGui::End();
  for (const Edit& edit : edits) document.edit(edit.path, edit.value);
}

void show_tools(draw::Pointer& pointer, Area picture) {
  begin_card("tools", picture, {0.5F, 0});
  for (std::size_t i = 0; i < draw::kTools.size(); ++i) {
    const auto tool = static_cast<draw::Tool>(i);
    if (choice_button(draw::kTools[i].name, pointer.tool == tool)) pointer.tool = tool;
    hover_tip(fmt::format("{} (key {})", draw::kTools[i].help, i + 1));
    ImGui::SameLine();
  }
  ImGui::Button("?");
  hover_tip(kKeysHelp);
  faint_text(draw::kTools[static_cast<std::size_t>(pointer.tool)].help);
  ImGui::End();
}

void show_plots(Document& document, Area picture) {
  const draw::Studio& studio = document.studio;
  begin_card("plots", picture, {1, 1});
  show_plot("polarization", studio.polarization(), "", 1);
  hover_tip("1 when all boids head the same way, and near 0 in disorder.");
  float longest = 0;
  for (const float time : studio.step_milliseconds().values) longest = std::max(longest, time);
  show_plot("step time", studio.step_milliseconds(), "ms", 1.1F * longest);
  show_index_choice(document);
  faint_text(fmt::format("{}, {:.1f} s", cli::counted(studio.world().count(), "boid"),
                         studio.world().time()));
  std::string speed = fmt::format("{:.0f} fps", ImGui::GetIO().Framerate);
  if (studio.pace() < 0.9) speed += fmt::format(", {:.0f}% speed", 100 * studio.pace());
  faint_text(studio.paused ? "paused" : speed);
  ImGui::End();
}

void show_selection(draw::Studio& studio, Area picture) {
  if (!studio.selected) return;
  const Boid boid = studio.world().boid(*studio.selected);
  const Explanation why = studio.world().explain(boid.id);
  begin_card("selection", picture, {0, 1});
  ImGui::Text("%s %u", studio.cache().species[boid.species].name.c_str(), boid.id);
  faint_text(fmt::format("speed {:.3g}", length(draw::to_glm(boid.velocity))));
  faint_text(fmt::format("sees {}, {}", cli::counted(why.flockmates.size(), "flockmate"),
                         cli::counted(why.strangers.size(), "stranger")));
  for (const Explanation::Share& share : why.shares) {
    const draw::vec3 color = draw::color_of_share(share.name);
    ImGui::Text("%.2f", length(draw::to_glm(share.acceleration)));
    ImGui::SameLine(em(4.5F));
    ImGui::TextColored({color.r, color.g, color.b, 1}, "%s", share.name.c_str());
  }
  if (studio.selection_is_out_of_view()) faint_text("It is out of the picture.");
  ImGui::Checkbox("Why it turns", &studio.explaining);
  ImGui::SameLine();
  ImGui::Checkbox("Follow", &studio.following);
  ImGui::Dummy({em(15), 0});  // keeps the width steady while the numbers change
  ImGui::End();
}

void show_notice(Document& document, Area picture) {
  if (document.notice && !document.notice->bad && document.notice->age.seconds() > kNoticeSeconds)
    document.notice.reset();
  if (!document.notice && document.fault.empty()) return;
  const bool bad = !document.notice || document.notice->bad;
  ImGui::PushStyleColor(ImGuiCol_WindowBg,
                        bad ? IM_COL32(122, 30, 38, 255) : IM_COL32(28, 74, 58, 255));
  begin_card("notice", {picture.corner + vec2(0, em(5)), picture.size}, {0.5F, 0},
             ImGuiWindowFlags_NoInputs);
  ImGui::PushTextWrapPos(std::min(em(44), picture.size.x - em(3)));
  ImGui::TextUnformatted((document.notice ? document.notice->text : document.fault).c_str());
  ImGui::PopTextWrapPos();
  if (bad && document.notice) ImGui::TextDisabled("Esc closes this.");
  ImGui::End();
  ImGui::PopStyleColor();
}

}  // namespace volery::view
