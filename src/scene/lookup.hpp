// Reads a scene's keys with their defaults filled in.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/vec3.hpp"
#include "scene/model.hpp"
#include "scene/settings.hpp"

namespace volery {

/// What the defaults of other items take from all species together.
struct SpeciesScales {
  double top_speed = 0;
  double percher_radius = 0;  ///< The largest body among those that perch.
  bool any_sees_everyone = false;

  bool operator==(const SpeciesScales&) const = default;
};

/// A view of one item, or of a species in one of its states, good until the settings change. Keys
/// are given as in "vision.radius".
class Lookup {
 public:
  /// Views the world.
  explicit Lookup(const Settings& settings);
  /// The same for a caller that knows what would otherwise take a search of all items.
  Lookup(const Settings& settings, int dimensions, const SpeciesScales* scales = nullptr);
  const SpeciesScales* known_scales() const { return scales_; }

  Lookup world() const;
  Lookup item_of(const Key& key) const;
  std::vector<Lookup> all(Section section) const;
  /// A species in each of its states, which takes the species' keys where it sets none.
  std::vector<Lookup> states() const;
  /// Its states or, if it has none, itself.
  std::vector<Lookup> roles() const;
  /// The species of a state.
  Lookup stateless() const { return at(section_, *item_); }
  /// Empty if this is no state.
  std::string_view state_name() const { return last_part(state_); }

  const Settings& settings() const { return *settings_; }
  const std::string& name() const { return item_->first; }
  const Item& item() const { return item_->second; }
  Section section() const { return section_; }
  int dimensions() const { return dimensions_; }

  /// While a key's default or condition is worked out, its table, such as "flees.hawk".
  std::string_view table() const { return table_; }
  /// Another key of that table.
  std::string beside(std::string_view key) const {
    return std::string(table_).append(".").append(key);
  }
  bool has_table(std::string_view table) const;
  /// The tables of a species' or state's pair rules, such as "pairs.morse".
  std::vector<std::string> pair_rules() const;

  bool given(std::string_view key) const { return find(key) != nullptr; }
  bool given_by_state(std::string_view key) const { return given(key) && stored(key) != key; }
  bool applies(std::string_view key) const;

  Value get(std::string_view key) const;
  double number(std::string_view key) const { return get(key).number(); }
  bool is(std::string_view key, std::string_view word) const { return get(key).text() == word; }
  Vec3d vector(std::string_view key) const;

  /// The number that was given. Defaults that follow each other use it, so as not to go in circles.
  double given_or(std::string_view key, double otherwise) const;

  /// The place of a word among the key's choices.
  template <class Enum>
  Enum choice(std::string_view key, int axis = 0) const {
    return static_cast<Enum>(index_of_word(key, axis));
  }

  /// An obstacle's shape, which most of its keys ask for.
  ShapeKind shape() const;

  /// A vector as a value, with one number per axis.
  Value value_of(Vec3d vector) const;

  /// The whole path of a key, or of the item.
  std::string path(std::string_view key = {}) const;

  /// Where the key was given, or else its item.
  const Origin& origin(std::string_view key) const;

  /// "species.fish.speed.min = 3 (fish.toml:12)", for the second key in a message.
  std::string cite(std::string_view key) const;

  /// Throws "fish.toml:12: species.fish.speed.min = 3 " and the complaint.
  [[noreturn]] void refuse(std::string_view key, std::string_view complaint) const;

  /// The same without the value, for a key that is missing or long, or for the item itself.
  [[noreturn]] void refuse_at(std::string_view key, std::string_view complaint,
                              ErrorCode code = ErrorCode::kConflict) const;

  /// Says which key makes the world 2D or 3D.
  std::string cite_dimensions() const;

 private:
  Lookup at(Section section, const ByName<Item>::value_type& item) const;
  std::size_t index_of_word(std::string_view key, int axis) const;
  Lookup in_state(std::string_view table) const;
  /// The key as the item stores it: the state's own, unless only the species sets it.
  std::string stored(std::string_view key) const;
  const Setting* find(std::string_view key) const;

  const Settings* settings_;
  Section section_ = Section::kWorld;
  const ByName<Item>::value_type* item_;
  int dimensions_;
  const SpeciesScales* scales_;
  std::string_view state_;  ///< Such as "states.peck".
  std::string_view table_;
  mutable std::optional<ShapeKind> shape_;
};

/// Those of a species and of all its states, sorted.
std::vector<std::string> pair_rule_names(const Item& species);

/// A list of numbers, with 0 for a missing z.
Vec3d vector_of(const Value& list);

std::vector<Vec3d> points_of(const Value& list);

/// 2 or 3 if the value has one entry per axis, else 0.
int axes_of(const Parameter& parameter, const Value& value);

/// Every key that the scene's items can take, in the order in which to show them.
std::vector<Key> list_keys(const Settings& settings);

}  // namespace volery
