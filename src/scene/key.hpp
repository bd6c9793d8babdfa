// Dotted paths, resolved against the parameter table.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/parameter.hpp"

namespace volery {

/// A key such as `species.fish.vision.radius`, or a table of keys such as `species.fish.vision`.
struct Key {
  Section section = Section::kWorld;
  /// "fish". The world's name is "", and a bare section has none.
  std::optional<std::string> item;
  std::string within;                    ///< "vision.radius"
  const Parameter* parameter = nullptr;  ///< Null for a table.

  std::string path() const;
};

/// Ignores letter case, except in names. An unknown key or a bad name is an `Error`.
Key parse_key(const std::vector<std::string_view>& parts);
Key parse_key(std::string_view path);

/// What begins the keys that a cue sets, such as "set.world.camera.zoom". Such a key has the row of
/// the key that it sets.
inline constexpr std::string_view kCuePrefix = "set.";

/// The key or table that one within a cue sets. A state is no key, so there it gives the species.
std::optional<Key> cued_key(Section section, std::string_view within);

/// Refuses a table, with a message that lists its keys.
const Parameter& single_parameter(const Key& key);

/// Parses the path of a key, and refuses that of a table.
Key single_key(std::string_view path);

/// Parses the path of an item or of a table within one, and refuses any other.
Key table_key(std::string_view path);

/// A key within an item, cut at the tables that have names. For "states.peck.flees.dog.radius" they
/// are "states.peck" and "flees.dog", and the rest is "flees.dog.radius".
struct Nesting {
  explicit Nesting(std::string_view within);
  std::string_view state;  ///< Empty for a key that is in no state.
  std::string_view rest;   ///< What follows the state.
  std::string_view table;  ///< Under `flees`, `chases`, `pairs` or `triggers`, or else empty.

  bool is_pursuit() const { return table.starts_with("flees.") || table.starts_with("chases."); }
};

/// "hawk" for "flees.hawk".
inline std::string_view last_part(std::string_view path) {
  return path.substr(path.rfind('.') + 1);
}

/// Refuses what can't be a name.
void check_name(std::string_view name);

}  // namespace volery
