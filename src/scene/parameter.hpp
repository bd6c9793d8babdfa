// The parameter table. Parsing, defaults, messages, sliders and the reference page all read it.
// To add a key, add a row to one of the *_keys.cpp files and a line to make_model.cpp.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.hpp"
#include "volery/keys.hpp"

namespace volery {

class Lookup;

enum class Section : std::uint8_t {
  kWorld,
  kSpecies,
  kGoals,
  kObstacles,
  kPerches,
  kEmitters,
  kSinks,
  kObservers,
  kFormations,
  kCues
};

inline constexpr std::array kSections{
    Section::kWorld,      Section::kSpecies,  Section::kGoals, Section::kObstacles,
    Section::kPerches,    Section::kEmitters, Section::kSinks, Section::kObservers,
    Section::kFormations, Section::kCues};

/// The first part of a path, such as "species".
std::string_view section_name(Section section);

/// Includes both ends. For a vector it is the range of each number.
struct Interval {
  double low = -kLargestValue, high = kLargestValue;
  bool infinite = false;  ///< Whether `inf` is allowed too.
};

inline constexpr Interval kAnySign{};
inline constexpr Interval kFromZero{0, kLargestValue};
inline constexpr Interval kPositive{kSmallestValue, kLargestValue};
inline constexpr Interval kFromZeroOrInf{0, kLargestValue, true};
inline constexpr Interval kPositiveOrInf{kSmallestValue, kLargestValue, true};

/// When a key has an effect.
struct Condition {
  bool (*holds)(const Lookup& item) = nullptr;  ///< Null means always.
  std::string_view needs;                       ///< Completes "It needs ...".
};

/// What a species' key is in a state that doesn't set it, if the species doesn't either.
enum class InState : std::uint8_t {
  kDerived,    ///< The default, as it follows from the state's other keys.
  kInherited,  ///< The species' default.
  kBarred      ///< The same, and no state can set it.
};

/// What a running world has to rebuild when a key is edited.
enum class Invalidates : std::uint8_t {
  kItem,        ///< The key's own species, goal and so on, or the world's own numbers.
  kCount,       ///< Its species, which also spawns or removes boids to reach that count.
  kPosition,    ///< Its obstacle, which also loses the distance that it has drifted.
  kRotation,    ///< Its obstacle, which also loses the angle that it has spun.
  kAllSpecies,  ///< Every species, but no other item.
  kScene        ///< Everything.
};

struct Parameter {
  std::string_view pattern;  ///< Such as "species.*.flees.*.radius". Each `*` is a name.
  KeyType type = KeyType::kNumber;
  std::string_view help;
  std::string_view unit;
  Interval range;
  std::vector<std::string> choices;  ///< In the order of the model's enum.
  Value constant;                    ///< The default, unless there is a `derive`.
  Value (*derive)(const Lookup& item) = nullptr;
  std::string_view derivation;  ///< What `derive` does, in words.
  Interval usual{0, 0};         ///< For a slider. It is empty for places and names.
  bool main = false;            ///< One of the few to show first.
  Condition applies;
  InState in_state = InState::kDerived;
  Invalidates invalidates = Invalidates::kItem;
};

/// All rows, in the order in which to show them.
const std::vector<Parameter>& parameters();

/// The row of a key within an item, such as "vision.radius" or "flees.hawk.weight".
const Parameter& parameter_of(Section section, std::string_view key);

/// What a row takes, such as "a number from 0 to 360".
std::string allowed_values(const Parameter& parameter);

/// The value in its one stored form. One that the row doesn't take is an `Error` that names `path`.
Value checked_value(const Parameter& parameter, std::string_view path, const Value& value);

}  // namespace volery
