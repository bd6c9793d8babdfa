// What the name of a table's column says about it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace volery {

enum class TableColumn : std::uint8_t {
  kStep,
  kTime,
  kId,
  kSpecies,
  kX,
  kY,
  kZ,
  kVx,
  kVy,
  kVz,
  kMass,
  kState,
  kArena,
  kVisible
};
inline constexpr std::size_t kTableColumns = 14;

/// Volery's own names for them.
inline constexpr std::array<std::string_view, kTableColumns> kColumnNames{
    "frame", "time", "id", "species", "x",     "y",     "z",
    "vx",    "vy",   "vz", "mass",    "state", "arena", "visible"};

inline TableColumn position_column(int axis) {
  return static_cast<TableColumn>(static_cast<int>(TableColumn::kX) + axis);
}
inline TableColumn velocity_column(int axis) {
  return static_cast<TableColumn>(static_cast<int>(TableColumn::kVx) + axis);
}

struct ColumnName {
  explicit ColumnName(std::string_view field);

  /// In lower case, without the unit, and with one space for any punctuation: "pos x".
  std::string words;
  std::string unit;  ///< From "X (px)", "x/cm" or "time_ms".

  std::optional<TableColumn> column;
  std::size_t rank = 0;     ///< Of two names for one column, the lower wins.
  bool in_degrees = false;  ///< A longitude or latitude.

  /// For a coordinate of one thing among several, as "head.x" and "x2" are: its axis and its owner.
  std::optional<int> axis;
  std::string owner;

  /// Whether an unknown name has a word such as "fish" or "tag".
  bool hints_at_id() const;
};

/// How many seconds a unit such as "ms" is. None for "frame", or one that is unknown.
std::optional<double> seconds_in(std::string_view unit);

}  // namespace volery
