// The writing half of scene_file.hpp.
#include <algorithm>

#include "base/text.hpp"
#include "io/scene/assets.hpp"
#include "io/scene/scene_file.hpp"

namespace volery {
namespace {

/// A dotted path with quotes around the parts that need them.
std::string toml_key(std::string_view path) {
  constexpr std::string_view kBare =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  std::string result;
  for (const std::string_view part : split(path, '.')) {
    const bool bare = part.find_first_not_of(kBare) == std::string_view::npos;
    result += (result.empty() ? "" : ".");
    result += bare ? std::string(part) : Value(std::string(part)).to_toml();
  }
  return result;
}

/// A line of the file: one key, or an inline table such as `vision = { radius = 4, angle = 270 }`.
struct Line {
  std::string key;
  bool is_table = false;
  std::string text;
};

Line& table_line(std::vector<Line>& lines, std::string_view key) {
  for (Line& line : lines)
    if (line.key == key) return line;
  return lines.emplace_back(Line{std::string(key), true, ""});
}

/// Those of one state, such as "states.peck", or else those that are in none.
std::vector<Line> lines_of(Section section, const Item& item, std::string_view state,
                           const std::filesystem::path& folder) {
  std::vector<std::pair<const Parameter*, std::string_view>> keys;
  for (const auto& entry : item.keys)
    if (Nesting(entry.first).state == state)
      keys.emplace_back(&parameter_of(section, entry.first), entry.first);
  std::sort(keys.begin(), keys.end());  // in the table's order

  std::vector<Line> lines;
  for (const auto& [parameter, within] : keys) {
    Value value = item.keys.find(within)->second.value;
    const std::string_view key = Nesting(within).rest;
    if (parameter->type == KeyType::kFile) {
      const std::string text = inline_file(value, item.asset);
      if (!text.empty() && !item.asset.model) {
        lines.push_back({std::string(key), false, fmt::format("'''{}'''", text)});
        continue;
      }
      value = !text.empty() ? text : path_from_folder(value.text(), folder);
    }
    const std::size_t dot = key.rfind('.');
    // An inline table can't be extended, and a cue's keys may lie at any depth.
    if (dot == std::string_view::npos || section == Section::kCues) {
      lines.push_back({std::string(key), false, value.to_toml()});
    } else {
      std::string& text = table_line(lines, key.substr(0, dot)).text;
      text +=
          fmt::format("{} {} = {}", text.empty() ? "" : ",", key.substr(dot + 1), value.to_toml());
    }
  }
  for (const auto& entry : item.tables)
    if (const Nesting nesting(entry.first); nesting.state == state && !nesting.table.empty())
      table_line(lines, nesting.table);
  return lines;
}

std::string table_text(const Key& table, const Item& item, const std::filesystem::path& folder) {
  std::string text = fmt::format("\n[{}]\n", toml_key(table.path()));
  for (const Line& line : lines_of(table.section, item, table.within, folder))
    text += fmt::format("{} = {}\n", toml_key(line.key),
                        line.is_table ? "{" + line.text + " }" : line.text);
  return text;
}

}  // namespace

std::string scene_to_toml(const Settings& settings, const std::filesystem::path& folder) {
  std::string toml = fmt::format("format = {}\n", kSceneFormat);
  for (const Section section : kSections) {
    for (const auto& [name, item] : settings.items(section)) {
      if (section == Section::kWorld && item.keys.empty()) continue;
      toml += table_text({section, name, ""}, item, folder);
      for (const std::string& state : item.names_under("states"))
        toml += table_text({section, name, "states." + state}, item, folder);
    }
  }
  if (toml.size() > kMaxSceneBytes)
    fail("the scene would take {} as TOML, and a scene file holds at most {}; save a checkpoint",
         size_text(static_cast<double>(toml.size())), size_text(kMaxSceneBytes));
  return toml;
}

}  // namespace volery
