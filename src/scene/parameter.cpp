#include "scene/parameter.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>
#include <unordered_map>

#include "base/errors.hpp"
#include "scene/row.hpp"
#include "scene/settings.hpp"

namespace volery {
namespace {

/// Empty if the value is not allowed.
using Accepted = std::optional<Value>;

Accepted accept_flag(const Value& value) {
  if (value.is_flag()) return value;
  const std::string word = value.is_text() ? lower(value.text()) : "";
  if (word != "true" && word != "false") return {};
  return Value(word == "true");
}

Accepted accept_number(const Parameter& parameter, const Value& value) {
  if (!value.is_number()) return {};
  const double number = value.number() + 0.0;  // TOML writes -0 as 0, so store it that way
  const Interval& range = parameter.range;
  if (number >= range.low && number <= range.high) return Value(number);
  if (range.infinite && std::isinf(number) && number > 0) return value;
  return {};
}

Accepted accept_whole(const Parameter& parameter, const Value& value) {
  if (!accept_number(parameter, value)) return {};
  if (value.is_whole()) return value;
  const double number = value.number();
  if (number != std::floor(number) || std::abs(number) > 0x1p53) return {};
  return Value(static_cast<std::int64_t>(number));
}

Accepted accept_word(const Parameter& parameter, const Value& value) {
  if (!value.is_text()) return {};
  const std::string word = lower(trim(value.text()));
  const auto& choices = parameter.choices;
  if (std::find(choices.begin(), choices.end(), word) == choices.end()) return {};
  return Value(word);
}

Accepted accept_text(const Parameter& /*parameter*/, const Value& value) {
  if (!value.is_text() || value.text().empty()) return {};
  return value;
}

Accepted accept_color(const Parameter& parameter, const Value& value) {
  if (!value.is_text()) return {};
  std::string text = lower(trim(value.text()));
  if (!text.starts_with('#')) return accept_word(parameter, value);
  if (text.size() == 4) text = {'#', text[1], text[1], text[2], text[2], text[3], text[3]};
  if (text.size() != 7 || text.find_first_not_of("0123456789abcdef", 1) != std::string::npos)
    return {};
  return Value(text);
}

using Accept = Accepted (*)(const Parameter&, const Value&);

Accepted accept_list(const Parameter& parameter, const Value& value, Accept accept_entry) {
  if (!value.is_list()) return {};
  Value::List entries;
  entries.reserve(value.list().size());
  for (const Value& entry : value.list()) {
    Accepted accepted = accept_entry(parameter, entry);
    if (!accepted) return {};
    entries.push_back(std::move(*accepted));
  }
  return Value(std::move(entries));
}

Accepted accept_axes(const Parameter& parameter, const Value& value, Accept accept_entry) {
  if (!value.is_list() || value.list().size() < 2 || value.list().size() > 3) return {};
  return accept_list(parameter, value, accept_entry);
}

Accepted accept_vector(const Parameter& parameter, const Value& value) {
  return accept_axes(parameter, value, accept_number);
}

Accepted accept_points(const Parameter& parameter, const Value& value) {
  Accepted points = accept_list(parameter, value, accept_vector);
  if (!points) return {};
  for (const Value& point : points->list())
    if (point.list().size() != points->list().front().list().size()) return {};
  return points;
}

Accepted accept_colors(const Parameter& parameter, const Value& value) {
  if (!value.is_list()) return accept_color(parameter, value);
  if (value.list().empty() || value.list().size() > kMaxColors) return {};
  return accept_list(parameter, value, accept_color);
}

Accepted accept_range(const Parameter& parameter, const Value& value) {
  if (!value.is_list()) return accept_number(parameter, value);
  Accepted ends = accept_list(parameter, value, accept_number);
  if (!ends || ends->list().size() != 2 || ends->list()[0].number() > ends->list()[1].number())
    return {};
  return ends;
}

Accepted accept_numbers(const Parameter& parameter, const Value& value) {
  if (value.is_list() && value.list().size() > kMaxKnots) return {};
  return accept_list(parameter, value.is_list() ? value : Value(Value::List(1, value)),
                     accept_number);
}

Accepted accept(const Parameter& parameter, const Value& value) {
  switch (parameter.type) {
    case KeyType::kFlag: return accept_flag(value);
    case KeyType::kWhole: return accept_whole(parameter, value);
    case KeyType::kNumber: return accept_number(parameter, value);
    case KeyType::kWord: return accept_word(parameter, value);
    case KeyType::kWordPerAxis:
      return value.is_list() ? accept_axes(parameter, value, accept_word)
                             : accept_word(parameter, value);
    case KeyType::kVector: return accept_vector(parameter, value);
    case KeyType::kNumberOrVector:
      return value.is_list() ? accept_vector(parameter, value) : accept_number(parameter, value);
    case KeyType::kPoints: return accept_points(parameter, value);
    case KeyType::kName: return value.is_text() ? Accepted(value) : std::nullopt;
    case KeyType::kNumberOrRange: return accept_range(parameter, value);
    case KeyType::kNumbers: return accept_numbers(parameter, value);
    case KeyType::kNames:
    case KeyType::kSpeciesNames:
      return accept_list(parameter, value.is_list() ? value : Value(Value::List(1, value)),
                         accept_text);
    case KeyType::kFile: return accept_text(parameter, value);
    case KeyType::kColor: return accept_color(parameter, value);
    case KeyType::kColors: return accept_colors(parameter, value);
  }
  return {};
}

/// "1e9" for "1e+09".
std::string short_number(double number) {
  std::string text = fmt::format("{:g}", number);
  const std::size_t e = text.find('e');
  return e == std::string::npos ? text
                                : fmt::format("{}e{}", text.substr(0, e), std::stoi(&text[e + 1]));
}

std::string range_text(const Interval& range) {
  if (std::isinf(range.high)) return "";
  return fmt::format(" from {} to {}{}", short_number(range.low), short_number(range.high),
                     range.infinite ? ", or inf" : "");
}

/// Adds a row under `species.*.states.*` for each of a species' keys that a state may set.
void add_state_rows(std::vector<Parameter>& rows) {
  constexpr std::string_view kSpecies = "species.*.";
  static std::deque<std::string> patterns;  // which the rows view
  for (Parameter row : std::vector(rows)) {
    if (!row.pattern.starts_with(kSpecies) || row.in_state == InState::kBarred) continue;
    row.pattern = patterns.emplace_back(
        fmt::format("species.*.states.*.{}", row.pattern.substr(kSpecies.size())));
    row.derive = [](const Lookup& /*state*/) { return Value(); };  // `Lookup` asks the species' row
    row.derivation = "the species'";
    row.main = false;
    rows.push_back(row);
  }
}

}  // namespace

std::string_view section_name(Section section) {
  constexpr std::array<std::string_view, kSections.size()> kNames{
      "world",    "species", "goals",     "obstacles",  "perches",
      "emitters", "sinks",   "observers", "formations", "cues"};
  return kNames[static_cast<std::size_t>(section)];
}

const std::vector<Parameter>& parameters() {
  static const std::vector<Parameter> table = [] {
    std::vector<Parameter> rows;
    for (const auto& part :
         {world_keys(), species_keys(), rule_keys(), research_keys(), motion_keys(), urge_keys(),
          pursuit_keys(), pair_keys(), gait_keys(), goal_keys(), shape_keys(), obstacle_keys(),
          site_keys(), lod_keys(), formation_keys(), cue_keys(), backdrop_keys(), look_keys()})
      rows.insert(rows.end(), part.begin(), part.end());
    add_state_rows(rows);
    for (const Parameter& row : trigger_keys()) rows.push_back(row);
    return rows;
  }();
  return table;
}

const Parameter& parameter_of(Section section, std::string_view key) {
  static const auto index = [] {
    std::array<std::unordered_map<std::string_view, const Parameter*>, kSections.size()> rows;
    for (const Parameter& row : parameters()) {
      const Key pattern = parse_key(row.pattern);
      const std::string_view within =
          row.pattern.substr(row.pattern.size() - pattern.within.size());
      rows[static_cast<std::size_t>(pattern.section)][within] = &row;
    }
    return rows;
  }();
  const auto& rows = index[static_cast<std::size_t>(section)];
  if (const auto found = rows.find(key); found != rows.end()) return *found->second;
  return single_parameter(parse_key(Key{section, "*", std::string(key)}.path()));
}

std::string allowed_values(const Parameter& parameter) {
  const std::string range = range_text(parameter.range);
  const std::string color = R"(a color such as "#ff8000")";
  switch (parameter.type) {
    case KeyType::kFlag: return "true or false";
    case KeyType::kWhole: return "a whole number" + range;
    case KeyType::kNumber: return "a number" + range;
    case KeyType::kWord: return list_choices(parameter.choices);
    case KeyType::kWordPerAxis:
      return list_choices(parameter.choices) + ", or a list of one per axis";
    case KeyType::kVector: return "[x, y] or [x, y, z], each" + range;
    case KeyType::kNumberOrVector: return "a number" + range + ", or a list of one per axis";
    case KeyType::kPoints: return "a list of points, all [x, y] or all [x, y, z]," + range;
    case KeyType::kSpeciesNames: return "a species' name or a list of them";
    case KeyType::kName: return "a name";
    case KeyType::kNames: return "a name or a list of them";
    case KeyType::kNumberOrRange: return "a number" + range + ", or [least, most]";
    case KeyType::kNumbers: return fmt::format("a list of up to {} numbers{}", kMaxKnots, range);
    case KeyType::kFile: return "a file's path";
    case KeyType::kColor:
      return parameter.choices.empty() ? color : color + ", or " + list_choices(parameter.choices);
    case KeyType::kColors: return fmt::format("{}, or a list of up to {}", color, kMaxColors);
  }
  return {};
}

Value checked_value(const Parameter& parameter, std::string_view path, const Value& value) {
  if (Accepted accepted = accept(parameter, value)) return std::move(*accepted);
  std::string hint;
  if (value.is_text() && !parameter.choices.empty())
    hint = suggest(value.text(), parameter.choices);
  if (!hint.starts_with(" (did")) hint.clear();  // the message lists the choices already
  fail_with({ErrorCode::kBadValue, std::string(path)}, "{} must be {}, not {}{}", path,
            allowed_values(parameter), excerpt(value.to_toml()), hint);
}

}  // namespace volery
