#include "view/sliders.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "api/scene_access.hpp"
#include "base/text.hpp"
#include "scene/scales.hpp"
#include "view/controls.hpp"

namespace volery::view {
namespace {

/// "vision" for "vision.radius".
std::string fold_of(const Key& key) {
  const std::size_t dot = key.within.rfind('.');
  return dot == std::string::npos ? "general" : key.within.substr(0, dot);
}

/// The usual range, doubled until it holds the number.
Interval ends_around(const Parameter& parameter, double number) {
  Interval ends = parameter.usual;
  while (std::isfinite(number) && number > ends.high) ends.high *= 2;
  while (number < ends.low) ends.low -= ends.high - ends.low;
  return {std::max(ends.low, parameter.range.low), std::min(ends.high, parameter.range.high)};
}

std::string help_of(const Lookup& item, const Key& key) {
  const Parameter& parameter = *key.parameter;
  std::string text = fmt::format("{}\n\n{}", parameter.help, key.path());
  if (!parameter.unit.empty()) text += fmt::format("\nUnit: {}", parameter.unit);
  text += "\nDefault: " +
          (parameter.derive ? std::string(parameter.derivation) : parameter.constant.to_toml());
  if (!item.applies(key.within))
    text += fmt::format("\nIt has no effect now: it needs {}.", parameter.applies.needs);
  return text;
}

}  // namespace

void Sliders::list(const draw::Studio& studio) {
  revision_ = studio.revision();
  sheets_.clear();
  for (const Key& key : list_keys(SceneAccess::settings(studio.world().scene()))) {
    const Key item{key.section, key.item, ""};
    if (sheets_.empty() || sheets_.back().item.path() != item.path())
      sheets_.push_back({item, {}, {}});
    Sheet& sheet = sheets_.back();
    if (key.parameter->main) sheet.main.push_back(key);
    const std::string title = fold_of(key);
    const auto fold = std::find_if(sheet.folds.begin(), sheet.folds.end(),
                                   [&](const Fold& other) { return other.title == title; });
    (fold == sheet.folds.end() ? sheet.folds.emplace_back(Fold{title, {}}) : *fold)
        .keys.push_back(key);
  }
  // The flock comes first, and the world after it.
  std::stable_partition(sheets_.begin(), sheets_.end(),
                        [](const Sheet& sheet) { return sheet.item.section == Section::kSpecies; });
}

std::optional<Edit> Sliders::show(const draw::Studio& studio) {
  if (revision_ != studio.revision()) list(studio);
  const Lookup world(SceneAccess::settings(studio.world().scene()));
  for (const Sheet& sheet : sheets_) {
    const bool open = sheet.item.section == Section::kSpecies
                          ? sheet.item.item == studio.model().species[studio.species].name
                          : sheet.item.section == Section::kWorld;
    ImGui::PushID(sheet.item.path().c_str());
    show_sheet(world.item_of(sheet.item), sheet, open);
    ImGui::PopID();
  }
  return std::exchange(edit_, std::nullopt);
}

void Sliders::show_sheet(const Lookup& item, const Sheet& sheet, bool open) {
  const std::string title = sheet.item.path();
  const bool place = item.section() == Section::kGoals || item.section() == Section::kObstacles;
  bool stays = true;
  const bool unfolded = ImGui::CollapsingHeader(title.c_str(), place ? &stays : nullptr,
                                                open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  if (!stays) edit_ = {title, {}};
  if (!unfolded) return;
  for (const Key& key : sheet.main)
    if (item.applies(key.within)) show_row(item, key, key.within);
  if (!ImGui::TreeNodeEx("All keys", ImGuiTreeNodeFlags_SpanAvailWidth)) return;
  for (const Fold& fold : sheet.folds) {
    if (!ImGui::TreeNodeEx(fold.title.c_str(), ImGuiTreeNodeFlags_SpanAvailWidth)) continue;
    for (const Key& key : fold.keys) show_row(item, key, split(key.within, '.').back());
    ImGui::TreePop();
  }
  ImGui::TreePop();
}

void Sliders::show_row(const Lookup& item, const Key& key, std::string_view label) {
  ImGui::PushID(key.within.c_str());
  const float alpha = item.applies(key.within) ? 1 : 0.45F;
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, alpha);
  ImGui::BeginGroup();
  caption(label, help_of(item, key));
  if (std::optional<Value> value = control(item, *key.parameter, item.get(key.within)))
    edit_ = {key.path(), std::move(value)};
  ImGui::EndGroup();
  ImGui::PopStyleVar();
  show_menu(item, key);
  ImGui::PopID();
}

void Sliders::show_menu(const Lookup& item, const Key& key) {
  if (!ImGui::BeginPopupContextItem("menu")) return;
  if (ImGui::MenuItem("Default", nullptr, false, item.given(key.within))) edit_ = {key.path(), {}};
  if (key.parameter->range.infinite && ImGui::MenuItem("Unlimited (inf)"))
    edit_ = {key.path(), kUnlimited};
  if (ImGui::MenuItem("Copy as --set"))
    ImGui::SetClipboardText(
        fmt::format("{}={}", key.path(), item.get(key.within).to_toml()).c_str());
  ImGui::EndPopup();
}

std::optional<Value> Sliders::control(const Lookup& item, const Parameter& parameter,
                                      const Value& value) {
  // A drag of 500 pixels covers the usual range or, for a place, the world.
  const double span = parameter.usual.high - parameter.usual.low;
  const double pace = (span > 0 ? span : shortest_side(item)) / 500;
  switch (parameter.type) {
    case Type::kFlag: return flag_control(value);
    case Type::kWhole:
    case Type::kNumber: return slider(parameter, value.number());
    case Type::kWord:
    case Type::kWordPerAxis: return word_control(value, parameter.choices);
    case Type::kVector: return vector_control(value, pace);
    case Type::kNumberOrVector:
      return value.is_list() ? vector_control(value, pace) : slider(parameter, value.number());
    case Type::kPoints: return points_control(value, pace, box_center(item));
    case Type::kSpeciesNames: return names_control(value, item);
    case Type::kFile: return file_control(value);
    case Type::kColor:
    case Type::kColors: return colors_control(value, parameter);
  }
  return {};
}

std::optional<Value> Sliders::slider(const Parameter& parameter, double number) {
  // Ends that followed the number would run away from the pointer.
  const ImGuiID id = ImGui::GetID("##number");
  const Interval ends = held_.first == id ? held_.second : ends_around(parameter, number);
  const bool whole = parameter.type == Type::kWhole;
  std::string format = whole || std::abs(number) >= 1000 ? "%.0f" : "%.3g";
  if (!parameter.unit.empty() && parameter.unit != "length")
    format += fmt::format(" {}", parameter.unit);
  if (std::isinf(number)) {
    number = ends.high;
    format = "unlimited";
  }
  const bool moved =
      ImGui::SliderScalar("##number", ImGuiDataType_Double, &number, &ends.low, &ends.high,
                          format.c_str(), ImGuiSliderFlags_NoRoundToFormat);
  if (ImGui::IsItemActive()) held_ = {id, ends};
  if (ImGui::IsItemDeactivated()) held_ = {};
  if (!moved) return {};
  if (whole) return std::round(number);
  return ImGui::IsMouseDown(ImGuiMouseButton_Left) ? draw::rounded(number, 3) : number;
}

}  // namespace volery::view
