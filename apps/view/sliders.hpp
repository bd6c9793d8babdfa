// A control for every key of a scene, made from the parameter table.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "draw/studio.hpp"
#include "scene/lookup.hpp"

namespace volery::view {

/// A change to one key. Without a value, the key or item is erased.
struct Edit {
  std::string path;
  std::optional<Value> value;
};

class Sliders {
 public:
  /// Shows the controls in the current ImGui window, and returns what the user changed.
  std::optional<Edit> show(const draw::Studio& studio);

 private:
  /// Keys that fold away together, such as a species' `vision`.
  struct Fold {
    std::string title;
    std::vector<Key> keys;
  };
  /// The world, or one species, goal or obstacle.
  struct Sheet {
    Key item;
    std::vector<Key> main;
    std::vector<Fold> folds;
  };

  void list(const draw::Studio& studio);
  void show_sheet(const Lookup& item, const Sheet& sheet, bool open);
  void show_row(const Lookup& item, const Key& key, std::string_view label);
  void show_menu(const Lookup& item, const Key& key);

  // Each returns the new value, if there is one.
  std::optional<Value> control(const Lookup& item, const Parameter& parameter, const Value& value);
  std::optional<Value> slider(const Parameter& parameter, double number);

  std::vector<Sheet> sheets_;
  std::optional<std::uint64_t> revision_;
  std::optional<Edit> edit_;
  std::pair<unsigned, Interval> held_{};  ///< The slider in hand, and its ends.
};

}  // namespace volery::view
