// The schema of scenes: all that an editor needs to offer every key.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "volery/value.hpp"

namespace volery {

enum class KeyType : std::uint8_t {
  kFlag,
  kWhole,
  kNumber,
  kWord,            ///< One of the choices.
  kWordPerAxis,     ///< One of the choices, or one per axis.
  kVector,          ///< One number per axis.
  kNumberOrVector,  ///< One number, or one per axis.
  kPoints,          ///< A list of vectors.
  kSpeciesNames,
  kFile,
  kColor,          ///< "#rrggbb", or one of the choices.
  kColors,         ///< One color, or a list of up to `kMaxColors`.
  kName,           ///< Of a state, species, goal, obstacle or clip. The empty one is none.
  kNames,          ///< Of states, perches or clips.
  kNumberOrRange,  ///< One number, or the lower and the upper end.
  kNumbers,        ///< A list of any length, such as the values of a curve.
};

inline constexpr std::size_t kMaxColors = 8;

/// The `format` of the scene files that are written, and the highest that is read.
inline constexpr int kSceneFormat = 1;

/// Such as "number" or "word_per_axis".
VOLERY_API std::string_view type_name(KeyType type);

struct KeyInfo {
  std::string path;  ///< Such as "species.*.flees.*.radius". Each `*` is a name.
  KeyType type = KeyType::kNumber;
  std::string meaning;
  std::string unit;
  std::string needs;  ///< When the key has an effect, such as "a capsule". Empty means always.
  std::vector<std::string> choices;

  double low = 0, high = 0;  ///< The range of each number, with both ends.
  bool allows_inf = false;
  double usual_low = 0, usual_high = 0;  ///< A slider's ends. They are equal if it has none.
  bool main = false;                     ///< One of the few to show first.

  std::optional<Value> default_value;  ///< None if the default is derived from other keys.
  std::string default_text;            ///< The default as TOML, or else in words.
};

/// Every key, in the order in which to show them.
VOLERY_API const std::vector<KeyInfo>& keys();

/// The entry for a path such as "species.fish.speed.max". An unknown one is an `Error`.
VOLERY_API const KeyInfo& key(std::string_view path);

}  // namespace volery
