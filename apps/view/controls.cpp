#include "view/controls.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cfloat>

#include "base/text.hpp"
#include "draw/studio.hpp"

namespace volery::view {
namespace {

constexpr float kCaptionWidth = 9.6F;  // in font sizes

/// Shows buttons that append `next` to a list and remove its last item. Returns whether one was
/// pressed.
bool resize_buttons(Value::List& list, const Value& next, std::size_t min_size,
                    std::size_t max_size) {
  const std::size_t before = list.size();
  const ImVec2 square(ImGui::GetFrameHeight(), 0);
  if (before < max_size) {
    if (ImGui::Button("+", square)) list.push_back(next);
    if (before > min_size) ImGui::SameLine(0, 2);
  }
  if (before > min_size && ImGui::Button("-", square)) list.pop_back();
  return list.size() != before;
}

bool color_button(Value& color) {
  draw::vec3 rgb = draw::colors_of(color).front();
  if (!ImGui::ColorEdit3("##color", &rgb.x, ImGuiColorEditFlags_NoInputs)) return false;
  const draw::Bytes bytes = draw::to_bytes(draw::vec4(rgb, 1));
  color = fmt::format("#{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b);
  return true;
}

}  // namespace

void caption(std::string_view name, const std::string& help) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(name.data(), name.data() + name.size());
  hover_tip(help);
  ImGui::SameLine();
  const float column = ImGui::GetWindowContentRegionMin().x + kCaptionWidth * ImGui::GetFontSize();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), column));
  ImGui::SetNextItemWidth(-FLT_MIN);
}

void hover_tip(const std::string& text) {
  if (!ImGui::IsItemHovered()) return;
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(24 * ImGui::GetFontSize());
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
  ImGui::PopStyleVar();
}

std::optional<Value> flag_control(const Value& value) {
  bool flag = value.flag();
  if (!ImGui::Checkbox("##flag", &flag)) return {};
  return flag;
}

std::optional<Value> word_control(const Value& value, const std::vector<std::string>& choices) {
  std::string shown;
  for (const Value& word : value.is_list() ? value.list() : Value::List(1, value))
    shown += (shown.empty() ? "" : ", ") + word.text();
  if (!ImGui::BeginCombo("##word", shown.c_str())) return {};
  std::optional<Value> chosen;
  for (const std::string& choice : choices)
    if (ImGui::Selectable(choice.empty() ? "(none)" : choice.c_str(), choice == shown))
      chosen = choice;
  ImGui::EndCombo();
  return chosen;
}

std::optional<Value> vector_control(const Value& value, double pace) {
  Value::List list = value.list();
  Vec3d numbers;
  for (std::size_t k = 0; k < list.size(); ++k) numbers.at[k] = list[k].number();
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {1, ImGui::GetStyle().FramePadding.y});
  const bool moved = ImGui::DragScalarN("##vector", ImGuiDataType_Double, numbers.at.data(),
                                        list.size(), static_cast<float>(pace), nullptr, nullptr,
                                        "%.4g", ImGuiSliderFlags_NoRoundToFormat);
  ImGui::PopStyleVar();
  if (!moved) return {};
  for (std::size_t k = 0; k < list.size(); ++k)
    if (numbers[k] != list[k].number()) list[k] = draw::rounded(numbers[k]);
  return list;
}

std::optional<Value> points_control(const Value& value, double pace, const Value& first) {
  Value::List points = value.list();
  bool changed = false;
  ImGui::BeginGroup();
  for (std::size_t i = 0; i < points.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (const std::optional<Value> moved = vector_control(points[i], pace)) {
      points[i] = *moved;
      changed = true;
    }
    ImGui::PopID();
  }
  changed |= resize_buttons(points, Value(points.empty() ? first : points.back()), 0, SIZE_MAX);
  ImGui::EndGroup();
  return changed ? std::optional<Value>(points) : std::nullopt;
}

std::optional<Value> curve_control(const Value& value) {
  constexpr std::size_t kNewCurve = 9;
  Value::List knots =
      value.list().size() > 1
          ? value.list()
          : Value::List(kNewCurve, value.list().empty() ? Value(0.0) : value.list()[0]);
  std::vector<float> heights;
  for (const Value& knot : knots) heights.push_back(static_cast<float>(knot.number()));
  // Freeze the vertical scale during a drag, or the curve would move away from the pointer.
  float& reach = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("reach"));
  if (reach == 0 || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    const auto [lowest, highest] = std::minmax_element(heights.begin(), heights.end());
    reach = 1.25F * std::max(-*lowest, *highest);
    if (reach == 0) reach = 1;
  }
  const ImVec2 corner = ImGui::GetCursorScreenPos(),
               size(ImGui::CalcItemWidth(), 4 * ImGui::GetFontSize());
  ImGui::InvisibleButton("##drawn", size);
  const bool held = ImGui::IsItemActive();
  ImGui::SetCursorScreenPos(corner);
  ImGui::PlotLines("##curve", heights.data(), static_cast<int>(heights.size()), 0,
                   fmt::format("±{:.3g}", reach).c_str(), -reach, reach, size);
  if (!held) return {};
  const ImVec2 pointer = ImGui::GetMousePos();
  const float along = std::clamp((pointer.x - corner.x) / size.x, 0.F, 1.F);
  const float up = std::clamp(1 - 2 * (pointer.y - corner.y) / size.y, -1.F, 1.F);
  knots[std::lround(along * static_cast<float>(knots.size() - 1))] = draw::rounded(up * reach, 3);
  return knots;
}

std::optional<Value> names_control(const Value& value, const std::vector<std::string>& species) {
  std::optional<Value> changed;
  ImGui::BeginGroup();
  for (const std::string& name : species) {
    Value::List names = value.list();
    bool listed = std::erase(names, Value(name)) > 0;
    if (!ImGui::Checkbox(name.c_str(), &listed)) continue;
    if (listed) names.emplace_back(name);
    changed = names;
  }
  ImGui::EndGroup();
  return changed;
}

std::optional<Value> file_control(const Value& value) {
  std::string path = value.text();
  if (!ImGui::InputText("##file", &path, ImGuiInputTextFlags_EnterReturnsTrue)) return {};
  return path;
}

std::optional<Value> colors_control(const Value& value, const KeyInfo& info) {
  if (!info.choices.empty()) {
    bool colored = value.text() != info.choices.front();
    if (ImGui::Checkbox("##colored", &colored)) return colored ? "#1c2230" : info.choices.front();
    if (!colored) return {};
    ImGui::SameLine();
  }
  Value::List colors = value.is_list() ? value.list() : Value::List(1, value);
  bool changed = false;
  ImGui::BeginGroup();
  for (std::size_t i = 0; i < colors.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    changed |= color_button(colors[i]);
    ImGui::PopID();
    if (info.type == KeyType::kColors && i % 4 != 3) ImGui::SameLine(0, 2);
  }
  if (info.type == KeyType::kColors)
    changed |= resize_buttons(colors, Value(colors.back()), 1, kMaxColors);
  ImGui::EndGroup();
  if (!changed) return {};
  return colors.size() == 1 ? colors.front() : Value(colors);
}

}  // namespace volery::view
