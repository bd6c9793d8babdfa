#include "scene/settings.hpp"

#include <algorithm>
#include <utility>

#include "base/errors.hpp"

namespace volery {
namespace {

/// Erases `path` and all that lies under it. An empty path stands for everything.
template <class T>
void erase_under(ByName<T>& entries, const std::string& path) {
  const std::string table = path.empty() ? "" : path + '.';
  for (auto at = entries.begin(); at != entries.end();)
    at = at->first == path || at->first.starts_with(table) ? entries.erase(at) : std::next(at);
}

void erase_within(Item& item, const std::string& within) {
  erase_under(item.keys, within);
  erase_under(item.tables, within);
  if (!item.has_file()) item.asset = {};
}

void forget_species(Section section, Item& item, const std::string& name) {
  if (section == Section::kCues) erase_within(item, fmt::format("{}species.{}", kCuePrefix, name));
  for (const auto& [table, origin] : ByName<Origin>(item.tables)) {
    const auto with = item.keys.find(table + ".with");
    if (Nesting(table).is_pursuit() ? last_part(table) == name
                                    : with != item.keys.end() && with->second.value == Value(name))
      erase_within(item, table);
  }
  for (auto& [key, setting] : item.keys) {
    if (parameter_of(section, key).type != KeyType::kSpeciesNames) continue;
    Value::List names = setting.value.list();
    names.erase(std::remove(names.begin(), names.end(), Value(name)), names.end());
    setting.value = std::move(names);
  }
}

}  // namespace

std::string Origin::text() const {
  if (!source) return "";
  return line == 0 ? *source : fmt::format("{}:{}", *source, line);
}

std::string Origin::prefix() const { return source ? text() + ": " : ""; }

ErrorDetails Origin::details(ErrorCode code, std::string path) const {
  return {code, std::move(path), line > 0 ? *source : "", line};
}

std::vector<std::string> Item::names_under(std::string_view table) const {
  std::vector<std::string> names;
  if (tables.empty()) return names;
  const std::string start = std::string(table) + '.';
  for (auto at = tables.lower_bound(start); at != tables.end() && at->first.starts_with(start);
       ++at)
    if (at->first.find('.', start.size()) == std::string::npos)
      names.push_back(at->first.substr(start.size()));
  return names;
}

Settings::Settings(const Origin& origin) { edit(Section::kWorld)[""].origin = origin; }

const ByName<Item>& Settings::items(Section section) const {
  return sections_[static_cast<std::size_t>(section)];
}

ByName<Item>& Settings::edit(Section section) {
  return sections_[static_cast<std::size_t>(section)];
}

const ByName<Item>::value_type& Settings::item_of(const Key& key) const {
  const ByName<Item>& all = items(key.section);
  const std::string name = key.item.value_or("");
  if (const auto found = all.find(name); found != all.end()) return *found;
  std::vector<std::string> names;
  for (const auto& entry : all) names.push_back(entry.first);
  fail_with({ErrorCode::kNotFound, Key{key.section, name, ""}.path()}, "the scene has no {}.{}{}",
            section_name(key.section), name, suggest(name, names));
}

const Item* Settings::find(const Key& key) const {
  const ByName<Item>& all = items(key.section);
  const auto found = all.find(key.item.value_or(""));
  return found == all.end() ? nullptr : &found->second;
}

Item* Settings::find(const Key& key) { return const_cast<Item*>(std::as_const(*this).find(key)); }

bool Settings::given(const Key& key) const {
  const Item* item = find(key);
  return item && item->keys.contains(key.within);
}

void Settings::mention(const Key& key, const Origin& origin) {
  if (!key.item) return;
  const auto [at, is_new] = edit(key.section).try_emplace(*key.item);
  if (is_new) at->second.origin = origin;
  const Nesting nesting(key.within);
  if (!nesting.state.empty()) at->second.tables.emplace(nesting.state, origin);
  if (!nesting.table.empty())
    at->second.tables.emplace(
        key.within.substr(0, key.within.size() - nesting.rest.size() + nesting.table.size()),
        origin);
}

void Settings::set(const Key& key, const Value& value, const Origin& origin, Asset asset) {
  const Parameter& parameter = single_parameter(key);
  Value checked = checked_value(parameter, key.path(), value);
  mention(key, origin);
  Item& item = edit(key.section)[key.item.value_or("")];
  item.keys[key.within] = {std::move(checked), origin};
  if (parameter.type == KeyType::kFile) item.asset = std::move(asset);
}

void Settings::erase(const Key& key) {
  if (!key.item) {
    while (!items(key.section).empty())
      erase_item(key.section, std::string(items(key.section).begin()->first));
    return;
  }
  const std::string name = item_of(key).first;
  if (key.within.empty() && key.section != Section::kWorld) {
    erase_item(key.section, name);
  } else {
    erase_within(edit(key.section)[name], key.within);
  }
}

void Settings::restore(Section section, const std::string& name, std::optional<Item> item) {
  if (item) {
    edit(section)[name] = std::move(*item);
  } else {
    edit(section).erase(name);
  }
}

void Settings::erase_item(Section section, const std::string& name) {
  edit(section).erase(name);
  if (section != Section::kSpecies) return;
  for (const Section others : kSections)
    for (auto& entry : edit(others)) forget_species(others, entry.second, name);
}

void refuse_species(const Settings& settings, std::string_view name) {
  std::vector<std::string> names;
  for (const auto& entry : settings.items(Section::kSpecies)) names.push_back(entry.first);
  fail_with({ErrorCode::kNotFound, fmt::format("species.{}", name)},
            "the scene has no species \"{}\"{}", excerpt(name), suggest(name, names));
}

}  // namespace volery
