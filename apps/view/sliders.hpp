// A control for every key of a scene, made from the public schema.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "draw/studio.hpp"
#include "volery/keys.hpp"

namespace volery::view {

/// A change to one key. Without a value, the key or item is erased.
struct Edit {
  std::string path;
  std::optional<Value> value;
};

class Sliders {
 public:
  /// Shows the controls in the current ImGui window, and returns what the user changed.
  /// One click can both end the typing in a field and move a slider.
  std::vector<Edit> show(const draw::Studio& studio);

 private:
  struct Row {
    std::string path;
    std::string within;  ///< The path within its item, such as "vision.radius".
    const KeyInfo* info;
  };
  /// A collapsible group of keys, such as a species' `vision`.
  struct Fold {
    std::string title;
    std::vector<Row> rows;
  };
  /// The world, or one species, goal or obstacle.
  struct Sheet {
    std::string path;
    std::vector<Row> main;
    std::vector<Fold> folds;
  };
  struct Ends {
    double low, high;
  };

  static Ends ends_around(const KeyInfo& info, double number);
  void list(const Scene& scene);
  void show_sheet(const draw::Studio& studio, const Sheet& sheet);
  void show_row(const draw::Studio& studio, const Row& row, std::string_view label);
  void show_menu(const Scene& scene, const Row& row);

  // Each returns the new value, if there is one.
  std::optional<Value> control(const draw::Studio& studio, const Row& row);
  std::optional<Value> slider(const KeyInfo& info, double number);

  std::vector<Sheet> sheets_;
  std::optional<std::uint64_t> revision_;
  std::vector<Edit> edits_;
  std::pair<unsigned, Ends> held_{};  ///< The active slider's id and range.
  std::optional<double> typed_;       ///< What has been typed into it so far.
};

}  // namespace volery::view
