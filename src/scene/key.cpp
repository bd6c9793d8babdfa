#include "scene/key.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace volery {
namespace {

/// The table's patterns as a tree, with one level per part of a path.
struct Branch {
  std::string_view part;
  const Parameter* parameter = nullptr;
  std::vector<Branch> branches;

  bool takes_names() const { return !branches.empty() && branches.front().part == "*"; }

  const Branch* find(std::string_view word) const {
    for (const Branch& branch : branches)
      if (branch.part == word) return &branch;
    return nullptr;
  }

  std::vector<std::string> words() const {
    std::vector<std::string> result;
    result.reserve(branches.size());
    for (const Branch& branch : branches) result.emplace_back(branch.part);
    return result;
  }
};

const Branch& root() {
  static const Branch tree = [] {
    Branch top;
    for (const Parameter& row : parameters()) {
      Branch* at = &top;
      for (const std::string_view part : split(row.pattern, '.')) {
        if (!at->find(part)) at->branches.push_back({part, nullptr, {}});
        at = &at->branches[at->find(part) - at->branches.data()];
      }
      at->parameter = &row;
    }
    return top;
  }();
  return tree;
}

std::string joined(std::string_view path, std::string_view part) {
  std::string result(path);
  if (!path.empty() && !part.empty()) result += '.';
  return result.append(part);
}

/// The key that other programs' word for it stands for: `position` for `at`, or `max_speed` for
/// `speed.max`. Empty if there is none.
std::string our_word(const Branch& at, std::string_view word) {
  if ((word == "position" || word == "center") && at.find("at")) return "at";
  if ((word == "mesh" || word == "path") && at.find("file")) return "file";
  const std::vector<std::string_view> halves = split(word, '_');
  if (halves.size() != 2) return "";
  for (const int first : {0, 1}) {
    const Branch* table = at.find(halves[first]);
    if (table && table->find(halves[1 - first])) return joined(halves[first], halves[1 - first]);
  }
  return "";
}

/// Suggests the right table for a key that stands one level too high, and else the nearest word.
std::string hint_for(const Branch& at, const std::string& word) {
  if (word.find('.') != std::string::npos) return " (a quoted key is one name; drop the quotes)";
  if (&at == &root() && (word == "stream" || word == "streams"))
    return " (a stream is a goal with a path and a width)";
  if (at.find("ease") && at.find("set") && root().find(word))
    return fmt::format(" (did you mean set.{}?)", word);
  if (const std::string ours = our_word(at, word); !ours.empty()) return suggest(ours, {ours});
  std::vector<std::string> deeper;
  for (const Branch& branch : at.branches) {
    if (branch.find(word)) deeper.push_back(joined(branch.part, word));
    if (branch.takes_names() && branch.branches.front().find(word) && &at == &root())
      deeper.push_back(fmt::format("{}.NAME.{}", branch.part, word));
  }
  if (!deeper.empty()) return fmt::format(" (did you mean {}?)", list_choices(deeper));
  return suggest(word, at.words());
}

/// `above` is the key so far, or null at the root.
const Branch& descend(const Branch& at, const Key* above, std::string_view part) {
  if (at.takes_names()) {
    check_name(part);
    return at.branches.front();
  }
  if (const Branch* next = at.find(part)) return *next;
  const std::string word = lower(trim(part));
  if (const Branch* next = at.find(word)) return *next;
  const std::string path = above ? above->path() : "";
  if (above && Nesting(above->within).rest.empty() && !above->within.empty() &&
      root().find("species")->branches.front().find(word))
    fail_with({ErrorCode::kUnknownKey, path + '.' + word},
              "{}.{} can't differ between states; set it for the whole species", path, word);
  const std::string hint =
      at.parameter ? fmt::format(" ({} takes a value: {})", path, allowed_values(*at.parameter))
                   : hint_for(at, word);
  fail_with({ErrorCode::kUnknownKey, path.empty() ? excerpt(part) : path + '.' + excerpt(part)},
            "unknown key {}{}{}{}", path, path.empty() ? "" : ".", excerpt(part), hint);
}

bool names_state(const std::vector<std::string_view>& parts) {
  return parts.size() == 3 && lower(parts[0]) == "species" && lower(parts[2]) == "state";
}

/// Takes a cue, and the parts that follow its "set".
Key parse_cued(Key cue, const std::vector<std::string_view>& parts) {
  try {
    const Key target = parse_key(parts);
    if (target.section == Section::kCues) fail("a cue can't change a cue");
    if (target.parameter && target.parameter->type == KeyType::kFile)
      fail("a cue can't load a file; give the scene both items, and change their other keys");
    cue.within = std::string(kCuePrefix) + target.path();
    cue.parameter = target.parameter;
    return cue;
  } catch (const Error& error) {
    fail_with({error.details().code, fmt::format("{}.set.{}", cue.path(), error.details().path)},
              "{}.set: {}", cue.path(), error.what());
  }
}

}  // namespace

std::optional<Key> cued_key(Section section, std::string_view within) {
  if (section != Section::kCues || !within.starts_with(kCuePrefix)) return {};
  std::vector<std::string_view> parts = split(within.substr(kCuePrefix.size()), '.');
  if (names_state(parts)) parts.pop_back();
  return parse_key(parts);
}

std::string Key::path() const {
  const std::string name = section == Section::kWorld ? "" : item.value_or("");
  return joined(joined(section_name(section), name), within);
}

Key parse_key(const std::vector<std::string_view>& parts) {
  const Branch* at = &descend(root(), nullptr, parts.front());
  Key key;
  for (const Section section : kSections)
    if (section_name(section) == at->part) key.section = section;
  if (key.section == Section::kWorld) key.item = "";
  for (std::size_t i = 1; i < parts.size(); ++i) {
    if (key.section == Section::kCues && key.within == "set")
      if (const std::vector rest(parts.begin() + 3, parts.end()); !names_state(rest))
        return parse_cued({key.section, key.item, ""}, rest);
    at = &descend(*at, &key, parts[i]);
    if (key.item) {
      key.within = joined(key.within, at->part == "*" ? parts[i] : at->part);
    } else {
      key.item = parts[i];
    }
  }
  key.parameter = at->parameter;
  return key;
}

Key parse_key(std::string_view path) {
  if (path.empty()) fail_with({ErrorCode::kUnknownKey}, "the key's path is empty");
  return parse_key(split(path, '.'));
}

const Parameter& single_parameter(const Key& key) {
  if (key.parameter) return *key.parameter;
  if (const std::optional<Key> target = cued_key(key.section, key.within))
    return single_parameter(*target);
  if (key.section == Section::kCues && key.within == "set")
    fail_with({ErrorCode::kUnknownKey, key.path()},
              "{0} is a table of whole paths, as in {0}.world.camera.zoom", key.path());
  const std::string path = key.path();
  const Branch* at = &root();
  for (const std::string_view part : split(path, '.')) at = &descend(*at, nullptr, part);
  if (!key.item)
    fail_with({ErrorCode::kUnknownKey, path},
              "each of the {0} needs a table with a name: [{0}.NAME]", path);
  if (key.within.empty() && key.section != Section::kWorld)
    fail_with({ErrorCode::kUnknownKey, path}, "{} must be a table; keys go under [{}.NAME]", path,
              section_name(key.section));
  if (!at->takes_names()) {
    std::vector<std::string> keys = at->words();
    for (std::string& each : keys) each = joined(at->part, each);
    fail_with({ErrorCode::kUnknownKey, path}, "{} is a table of keys; set {}", path,
              list_choices(keys));
  }
  fail_with({ErrorCode::kUnknownKey, path}, "{0} is a table of names, as in {0}.NAME.{1}", path,
            at->branches.front().words().front());
}

Key single_key(std::string_view path) {
  Key key = parse_key(path);
  single_parameter(key);
  return key;
}

Nesting::Nesting(std::string_view within) : rest(within) {
  const auto first_two = [&] { return rest.substr(0, rest.find('.', rest.find('.') + 1)); };
  if (rest.starts_with("states.")) {
    state = first_two();
    rest.remove_prefix(std::min(state.size() + 1, rest.size()));
  }
  for (const std::string_view named : {"flees.", "chases.", "pairs.", "triggers."})
    if (rest.starts_with(named)) table = first_two();
}

Key table_key(std::string_view path) {
  Key key = parse_key(path);
  if (!key.item) single_parameter(key);  // That says that it needs a name.
  if (key.parameter)
    fail_with({ErrorCode::kBadValue, key.path()}, "{} is a key, not a table: set it to a value",
              key.path());
  return key;
}

void check_name(std::string_view name) {
  if (name.empty()) fail("a name can't be empty");
  if (!is_utf8(name)) fail("a name must be UTF-8 text");
  if (name.size() > kMaxNameBytes)
    fail("the name \"{}\" is longer than {} bytes", excerpt(name), kMaxNameBytes);
  const auto banned = [](unsigned char c) { return c == '.' || c < ' ' || c == 0x7f; };
  if (std::any_of(name.begin(), name.end(), banned))
    fail("the name \"{}\" can't hold dots or control characters", excerpt(name));
}

}  // namespace volery
