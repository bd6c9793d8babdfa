#include "view/sliders.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/text.hpp"
#include "view/controls.hpp"

namespace volery::view {
namespace {

/// "species.fish" for "species.fish.vision.radius", and "world" for the world's keys.
std::string item_of(const std::string& path) {
  const std::size_t dot = path.find('.');
  return path.substr(0, path.starts_with("world.") ? dot : path.find('.', dot + 1));
}

/// "vision" for "vision.radius".
std::string fold_of(const std::string& within) {
  const std::size_t dot = within.rfind('.');
  return dot == std::string::npos ? "general" : within.substr(0, dot);
}

std::string help_of(const std::string& path, const KeyInfo& info, bool applies) {
  std::string text = fmt::format("{}\n\n{}", info.meaning, path);
  if (!info.unit.empty()) text += fmt::format("\nUnit: {}", info.unit);
  text += "\nDefault: " + info.default_text;
  if (!applies) text += fmt::format("\nIt has no effect now: it needs {}.", info.needs);
  return text;
}

std::vector<std::string> other_species(const Scene& scene, const std::string& path) {
  std::vector<std::string> names = scene.names("species");
  std::erase_if(names, [&](const std::string& name) { return "species." + name == item_of(path); });
  return names;
}

/// What a key of `KeyType::kName` or `KeyType::kNames` may name.
std::vector<std::string> names_for(const Scene& scene, const std::string& path) {
  std::vector<std::string> tables{item_of(path) + ".states"}, names;
  if (path.ends_with(".perches")) tables = {"perches"};
  if (path.starts_with("perches.")) tables = {"obstacles"};
  if (path.ends_with(".species") || path.ends_with(".with")) tables = {"species"};
  if (path.ends_with(".near") || path.ends_with(".far")) {
    tables = {"species", "goals", "obstacles"};
    names.emplace_back();
  }
  if (path.ends_with(".states")) {
    tables = scene.names("species");
    for (std::string& table : tables) table = fmt::format("species.{}.states", table);
  }
  for (const std::string& table : tables)
    for (const std::string& name : scene.names(table))
      if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  return names;
}

double shortest_side(const draw::WorldBounds& bounds) {
  const Vec3f size = draw::from_glm(bounds.size());
  return *std::min_element(size.at.begin(), size.at.begin() + bounds.dimensions);
}

Value center_of(const draw::WorldBounds& bounds) {
  const Vec3d center = Vec3d(draw::from_glm(bounds.low + bounds.high)) / 2;
  return Value::List(center.at.begin(), center.at.begin() + bounds.dimensions);
}

}  // namespace

/// Returns a slider's range: the key's usual range, doubled until it contains the number.
Sliders::Ends Sliders::ends_around(const KeyInfo& info, double number) {
  Ends ends{info.usual_low, info.usual_high};
  while (std::isfinite(number) && number > ends.high) ends.high *= 2;
  while (number < ends.low) ends.low -= ends.high - ends.low;
  return {std::max(ends.low, info.low), std::min(ends.high, info.high)};
}

void Sliders::list(const Scene& scene) {
  sheets_.clear();
  for (const std::string& path : scene.paths()) {
    const std::string item = item_of(path);
    if (sheets_.empty() || sheets_.back().path != item) sheets_.push_back({item, {}, {}});
    Sheet& sheet = sheets_.back();
    const Row row{path, path.substr(item.size() + 1), &key(path)};
    if (row.info->main) sheet.main.push_back(row);
    const std::string title = fold_of(row.within);
    const auto fold = std::find_if(sheet.folds.begin(), sheet.folds.end(),
                                   [&](const Fold& other) { return other.title == title; });
    (fold == sheet.folds.end() ? sheet.folds.emplace_back(Fold{title, {}}) : *fold)
        .rows.push_back(row);
  }
  // The flock comes first, and the world after it.
  std::stable_partition(sheets_.begin(), sheets_.end(),
                        [](const Sheet& sheet) { return sheet.path.starts_with("species."); });
}

std::vector<Edit> Sliders::show(const draw::Studio& studio) {
  if (std::exchange(revision_, studio.revision()) != studio.revision()) list(studio.document());
  for (const Sheet& sheet : sheets_) {
    ImGui::PushID(sheet.path.c_str());
    show_sheet(studio, sheet);
    ImGui::PopID();
  }
  return std::exchange(edits_, {});
}

void Sliders::show_sheet(const draw::Studio& studio, const Sheet& sheet) {
  const bool open = sheet.path == "world" ||
                    sheet.path == "species." + studio.cache().species[studio.species].name;
  const bool erasable = sheet.path != "world" && !sheet.path.starts_with("species.");
  bool stays = true;
  const bool unfolded = ImGui::CollapsingHeader(sheet.path.c_str(), erasable ? &stays : nullptr,
                                                open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  if (!stays) edits_.push_back({sheet.path, {}});
  if (!unfolded) return;
  for (const Row& row : sheet.main)
    if (studio.document().applies(row.path)) show_row(studio, row, row.within);
  if (!ImGui::TreeNodeEx("All keys", ImGuiTreeNodeFlags_SpanAvailWidth)) return;
  for (const Fold& fold : sheet.folds) {
    if (!ImGui::TreeNodeEx(fold.title.c_str(), ImGuiTreeNodeFlags_SpanAvailWidth)) continue;
    for (const Row& row : fold.rows) show_row(studio, row, split(row.within, '.').back());
    ImGui::TreePop();
  }
  ImGui::TreePop();
}

void Sliders::show_row(const draw::Studio& studio, const Row& row, std::string_view label) {
  const Scene& scene = studio.document();
  const bool applies = scene.applies(row.path);
  ImGui::PushID(row.within.c_str());
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, applies ? 1 : 0.45F);
  ImGui::BeginGroup();
  caption(label, help_of(row.path, *row.info, applies));
  if (std::optional<Value> value = control(studio, row))
    edits_.push_back({row.path, std::move(value)});
  ImGui::EndGroup();
  ImGui::PopStyleVar();
  show_menu(scene, row);
  ImGui::PopID();
}

void Sliders::show_menu(const Scene& scene, const Row& row) {
  if (!ImGui::BeginPopupContextItem("menu")) return;
  if (ImGui::MenuItem("Default", nullptr, false, scene.is_set(row.path)))
    edits_.push_back({row.path, {}});
  if (row.info->allows_inf && ImGui::MenuItem("Unlimited (inf)"))
    edits_.push_back({row.path, std::numeric_limits<double>::infinity()});
  if (ImGui::MenuItem("Copy as --set"))
    ImGui::SetClipboardText(fmt::format("{}={}", row.path, scene.get(row.path).to_toml()).c_str());
  ImGui::EndPopup();
}

std::optional<Value> Sliders::control(const draw::Studio& studio, const Row& row) {
  const Scene& scene = studio.document();
  const draw::WorldBounds& bounds = studio.cache().bounds;
  const KeyInfo& info = *row.info;
  const Value value = draw::shown_value(scene, row.path);
  // A drag of 500 pixels covers the usual range or, for a position, the world.
  const double span = info.usual_high - info.usual_low;
  const double pace = (span > 0 ? span : shortest_side(bounds)) / 500;
  switch (info.type) {
    case KeyType::kFlag: return flag_control(value);
    case KeyType::kWhole:
    case KeyType::kNumber: return slider(info, value.number());
    case KeyType::kWord:
    case KeyType::kWordPerAxis: return word_control(value, info.choices);
    case KeyType::kVector: return vector_control(value, pace);
    case KeyType::kNumberOrRange:
    case KeyType::kNumberOrVector:
      return value.is_list() ? vector_control(value, pace) : slider(info, value.number());
    case KeyType::kPoints: return points_control(value, pace, center_of(bounds));
    case KeyType::kSpeciesNames: return names_control(value, other_species(scene, row.path));
    case KeyType::kName: return word_control(value, names_for(scene, row.path));
    case KeyType::kNames: return names_control(value, names_for(scene, row.path));
    case KeyType::kNumbers: return curve_control(value);
    case KeyType::kFile: return file_control(value);
    case KeyType::kColor:
    case KeyType::kColors: return colors_control(value, info);
  }
  return {};
}

std::optional<Value> Sliders::slider(const KeyInfo& info, double number) {
  // Freeze the range during a drag, or the handle would move away from the pointer.
  const ImGuiID id = ImGui::GetID("##number");
  const Ends ends = held_.first == id ? held_.second : ends_around(info, number);
  const bool whole = info.type == KeyType::kWhole;
  std::string format = whole || std::abs(number) >= 1000 ? "%.0f" : "%.3g";
  if (!info.unit.empty() && info.unit != "length") format += fmt::format(" {}", info.unit);
  if (std::isinf(number)) {
    number = ends.high;
    format = "unlimited";
  }
  ImGuiIO& io = ImGui::GetIO();
  // A comma in a whole number marks thousands, where Dear ImGui would take it for a decimal point.
  if (whole && held_.first == id)
    while (io.InputQueueCharacters.find_erase(',')) {
    }
  bool moved = ImGui::SliderScalar("##number", ImGuiDataType_Double, &number, &ends.low, &ends.high,
                                   format.c_str(), ImGuiSliderFlags_NoRoundToFormat);
  if (ImGui::IsItemActive()) held_ = {id, ends};
  // Apply a typed number when editing ends, not after each digit.
  if (moved && io.WantTextInput) typed_ = number;
  moved &= !io.WantTextInput;
  if (ImGui::IsItemDeactivated()) {
    held_ = {};
    moved |= typed_.has_value();
    number = std::exchange(typed_, {}).value_or(number);
  }
  if (!moved) return {};
  if (whole) return std::round(number);
  return ImGui::IsMouseDown(ImGuiMouseButton_Left) ? draw::rounded(number, 3) : number;
}

}  // namespace volery::view
