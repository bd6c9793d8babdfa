#include "scene/lookup.hpp"

#include <algorithm>
#include <set>

#include "base/errors.hpp"

namespace volery {
namespace {

/// The key that decides the number of axes.
struct Witness {
  int dimensions = 2;
  Section section = Section::kWorld;
  const ByName<Item>::value_type* item = nullptr;  ///< Null if no key does.
  std::string_view key;
};

/// It is `world.size`, else the first key with one entry per axis, else a terrain's file.
Witness find_witness(const Settings& settings) {
  const auto& world = *settings.items(Section::kWorld).begin();
  if (const auto size = world.second.keys.find("size"); size != world.second.keys.end())
    return {static_cast<int>(size->second.value.list().size()), Section::kWorld, &world, "size"};
  Witness terrain;
  for (const Section section : kSections) {
    for (const auto& item : settings.items(section)) {
      if (item.second.asset.heights) terrain = {3, section, &item, "file"};
      for (const auto& [key, setting] : item.second.keys)
        if (const int axes = axes_of(parameter_of(section, key), setting.value))
          return {axes, section, &item, key};
    }
  }
  return terrain;
}

/// A value for a message. Of a path it keeps the end, which says the most.
std::string shown(const Lookup& item, std::string_view key) {
  Value value = item.get(key);
  if (parameter_of(item.section(), key).type == KeyType::kFile)
    value = std::string(split(value.text(), '/').back());
  return excerpt(value.to_toml());
}

/// Adds the keys that one row stands for in one item, with a name for each `*` from `from` on.
void list_row(const Lookup& item, Key key, std::size_t from, std::vector<Key>& keys) {
  const std::string pattern = key.within;
  const std::size_t star = pattern.find('*', from);
  if (star == std::string::npos) return keys.push_back(std::move(key));
  const std::string table = pattern.substr(0, star - 1);
  std::vector<std::string> names;
  if (table == "states" || table == "triggers") {
    names = item.item().names_under(table);
  } else if (last_part(table) == "pairs") {
    names = pair_rule_names(item.item());
  } else {
    for (const auto& other : item.settings().items(Section::kSpecies))
      if (other.first != item.name() || item.section() == Section::kCues)
        names.push_back(other.first);
  }
  for (const std::string& name : names) {
    key.within = std::string(pattern).replace(star, 1, name);
    list_row(item, key, star + name.size(), keys);
  }
}

/// The state or trigger that a key is shown under.
std::string_view group_of(const Key& key) {
  const Nesting nesting(key.within);
  return nesting.table.starts_with("triggers.") ? nesting.table : nesting.state;
}

}  // namespace

Lookup::Lookup(const Settings& settings) : Lookup(settings, find_witness(settings).dimensions) {}

Lookup::Lookup(const Settings& settings, int dimensions, const SpeciesScales* scales)
    : settings_(&settings),
      item_(&*settings.items(Section::kWorld).begin()),
      dimensions_(dimensions),
      scales_(scales) {}

Lookup Lookup::at(Section section, const ByName<Item>::value_type& item) const {
  Lookup other = *this;
  other.section_ = section;
  other.item_ = &item;
  other.state_ = {};
  other.shape_.reset();
  return other;
}

Lookup Lookup::world() const {
  return at(Section::kWorld, *settings_->items(Section::kWorld).begin());
}

Lookup Lookup::item_of(const Key& key) const { return at(key.section, settings_->item_of(key)); }

std::vector<Lookup> Lookup::all(Section section) const {
  std::vector<Lookup> items;
  items.reserve(settings_->items(section).size());
  for (const auto& item : settings_->items(section)) items.push_back(at(section, item));
  return items;
}

Lookup Lookup::in_state(std::string_view table) const {
  Lookup state = *this;
  state.state_ = table;
  return state;
}

std::vector<Lookup> Lookup::states() const {
  std::vector<Lookup> found;
  for (const auto& entry : item().tables)
    if (Nesting(entry.first).state == entry.first) found.push_back(in_state(entry.first));
  return found;
}

std::vector<Lookup> Lookup::roles() const {
  std::vector<Lookup> found = states();
  if (found.empty()) found.push_back(*this);
  return found;
}

bool Lookup::has_table(std::string_view table) const {
  return item().tables.contains(table) ||
         (!state_.empty() && item().tables.contains(fmt::format("{}.{}", state_, table)));
}

std::vector<std::string> Lookup::pair_rules() const {
  std::vector<std::string> tables;
  for (const std::string& name : pair_rule_names(item()))
    if (has_table("pairs." + name)) tables.push_back("pairs." + name);
  return tables;
}

std::string Lookup::stored(std::string_view key) const {
  if (state_.empty()) return std::string(key);
  if (key.empty()) return std::string(state_);
  std::string own = fmt::format("{}.{}", state_, key);
  return item().keys.contains(own) || !item().keys.contains(key) ? own : std::string(key);
}

const Setting* Lookup::find(std::string_view key) const {
  const auto found = state_.empty() ? item().keys.find(key) : item().keys.find(stored(key));
  return found == item().keys.end() ? nullptr : &found->second;
}

bool Lookup::applies(std::string_view key) const {
  const Nesting nesting(key);
  if (!nesting.state.empty()) return in_state(nesting.state).applies(nesting.rest);
  const Parameter& parameter = parameter_of(section_, key);
  if (!parameter.applies.holds || key.starts_with(kCuePrefix)) return true;
  Lookup asking = *this;
  asking.table_ = nesting.table;
  if (parameter.applies.holds(asking)) return true;
  if (!state_.empty() || parameter.in_state == InState::kBarred) return false;
  const std::vector<Lookup> all = states();
  return std::any_of(all.begin(), all.end(),
                     [&](const Lookup& state) { return state.applies(key); });
}

Value Lookup::get(std::string_view key) const {
  if (const Setting* setting = find(key)) return setting->value;
  const Nesting nesting(key);
  if (!nesting.state.empty()) return in_state(nesting.state).get(nesting.rest);
  const Parameter& parameter = parameter_of(section_, key);
  if (section_ == Section::kCues && !parameter.pattern.starts_with("cues."))
    refuse_at(key, "isn't set", ErrorCode::kNotFound);
  if (!parameter.derive) return parameter.constant;
  Lookup asking = parameter.in_state == InState::kDerived ? *this : stateless();
  asking.table_ = nesting.table;
  Value derived = parameter.derive(asking);
  if (parameter.type != KeyType::kNumber || std::isinf(derived.number())) return derived;
  return std::clamp(derived.number(), parameter.range.low, parameter.range.high);
}

Vec3d Lookup::vector(std::string_view key) const {
  const Setting* setting = find(key);
  return setting ? vector_of(setting->value) : vector_of(get(key));
}

ShapeKind Lookup::shape() const {
  if (!shape_) shape_ = choice<ShapeKind>("shape");
  return *shape_;
}

double Lookup::given_or(std::string_view key, double otherwise) const {
  return given(key) ? number(key) : otherwise;
}

std::size_t Lookup::index_of_word(std::string_view key, int axis) const {
  const Value value = get(key);
  const Value& word =
      value.is_list() ? value.list()[std::min<std::size_t>(axis, value.list().size() - 1)] : value;
  const auto& choices = parameter_of(section_, key).choices;
  return std::find(choices.begin(), choices.end(), word.text()) - choices.begin();
}

Value Lookup::value_of(Vec3d vector) const {
  return Value::List(vector.at.begin(), vector.at.begin() + dimensions_);
}

std::string Lookup::path(std::string_view key) const {
  return Key{section_, name(), stored(key)}.path();
}

const Origin& Lookup::origin(std::string_view key) const {
  if (const Setting* setting = find(key)) return setting->origin;
  const auto table = item().tables.find(state_.empty() ? Nesting(key).table : state_);
  return table == item().tables.end() ? item().origin : table->second;
}

std::string Lookup::cite(std::string_view key) const {
  const std::string where = given(key) ? origin(key).text() : "the default";
  return fmt::format("{} = {}{}", path(key), shown(*this, key),
                     where.empty() ? "" : " (" + where + ")");
}

void Lookup::refuse(std::string_view key, std::string_view complaint) const {
  refuse_at(key, fmt::format("= {} {}", shown(*this, key), complaint));
}

void Lookup::refuse_at(std::string_view key, std::string_view complaint, ErrorCode code) const {
  fail_with(origin(key).details(code, path(key)), "{}{} {}", origin(key).prefix(), path(key),
            complaint);
}

std::string Lookup::cite_dimensions() const {
  const Witness witness = find_witness(*settings_);
  return fmt::format(
      "{} makes the world {}D",
      witness.item ? at(witness.section, *witness.item).cite(witness.key) : world().cite("size"),
      dimensions_);
}

std::vector<std::string> pair_rule_names(const Item& species) {
  std::set<std::string> names;
  for (const auto& entry : species.tables)
    if (const std::string_view table = Nesting(entry.first).table; table.starts_with("pairs."))
      names.emplace(last_part(table));
  return {names.begin(), names.end()};
}

Vec3d vector_of(const Value& list) {
  Vec3d vector;
  for (std::size_t k = 0; k < list.list().size(); ++k) vector.at[k] = list.list()[k].number();
  return vector;
}

std::vector<Vec3d> points_of(const Value& list) {
  std::vector<Vec3d> points;
  for (const Value& point : list.list()) points.push_back(vector_of(point));
  return points;
}

int axes_of(const Parameter& parameter, const Value& value) {
  if (!value.is_list() || value.list().empty()) return 0;
  for (const KeyType plain : {KeyType::kSpeciesNames, KeyType::kNames, KeyType::kColors,
                              KeyType::kNumberOrRange, KeyType::kNumbers})
    if (parameter.type == plain) return 0;
  const Value& axes = parameter.type == KeyType::kPoints ? value.list().front() : value;
  return static_cast<int>(axes.list().size());
}

std::vector<Key> list_keys(const Settings& settings) {
  std::vector<Key> patterns;
  for (const Parameter& row : parameters()) patterns.push_back(parse_key(row.pattern));
  std::vector<Key> keys;
  const Lookup world(settings);
  for (const Section section : kSections) {
    for (const Lookup& item : world.all(section)) {
      const auto first = static_cast<std::ptrdiff_t>(keys.size());
      for (const Key& pattern : patterns)
        if (pattern.section == section)
          list_row(item, {section, item.name(), pattern.within, pattern.parameter}, 0, keys);
      for (const auto& [within, setting] : item.item().keys)
        if (const auto cued = cued_key(section, within); cued && cued->parameter)
          keys.push_back({section, item.name(), within, cued->parameter});
      std::stable_sort(keys.begin() + first, keys.end(),
                       [](const Key& a, const Key& b) { return group_of(a) < group_of(b); });
    }
  }
  return keys;
}

}  // namespace volery
