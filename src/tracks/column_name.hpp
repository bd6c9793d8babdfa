// What the name of a table's column says about it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace volery {

/// Those from `kX` to `kConfidence` belong to a point, and the others to the row.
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
  kConfidence,
  kMass,
  kState,
  kArena,
  kVisible,
  kDate
};
inline constexpr std::size_t kTableColumns = 16;

/// Volery's own names for them.
inline constexpr std::array<std::string_view, kTableColumns> kColumnNames{
    "frame", "time", "id",         "species", "x",     "y",     "z",       "vx",
    "vy",    "vz",   "confidence", "mass",    "state", "arena", "visible", "date"};

inline constexpr std::array kPointColumns{
    TableColumn::kX,  TableColumn::kY,  TableColumn::kZ,         TableColumn::kVx,
    TableColumn::kVy, TableColumn::kVz, TableColumn::kConfidence};

inline std::string_view name_of(TableColumn column) {
  return kColumnNames[static_cast<std::size_t>(column)];
}
inline TableColumn position_column(int axis) { return kPointColumns[axis]; }
inline TableColumn velocity_column(int axis) { return kPointColumns[3 + axis]; }

inline bool is_point_column(TableColumn column) {
  return column >= TableColumn::kX && column <= TableColumn::kConfidence;
}

/// A value for each column.
template <class T>
struct ByColumn : std::array<T, kTableColumns> {
  T& operator[](TableColumn column) { return this->at(static_cast<std::size_t>(column)); }
  const T& operator[](TableColumn column) const {
    return this->at(static_cast<std::size_t>(column));
  }
};

/// Where a field is in its row, from 0.
using FieldIndex = std::optional<std::size_t>;

struct ColumnName {
  ColumnName() = default;
  explicit ColumnName(std::string_view field);

  /// In lower case, without a unit in brackets, and with spaces between them: "head pos x".
  std::string words;
  std::string unit;  ///< From "X (px)", "x/cm", "time_ms" or "vx_mm_per_s".

  std::optional<TableColumn> column;
  /// Of two names for one column, the lower wins. An x and a y that are spelled alike have the
  /// same.
  std::size_t rank = 0;

  /// The words that say whose coordinate it is: "head" in "head.x", and "2" in "x2". They are empty
  /// for a plain x.
  std::string point;
  std::string animal;        ///< From a row of the header that names animals.
  bool in_degrees = false;   ///< It is a longitude or a latitude.
  bool is_altitude = false;  ///< It is a z by such a name.
  bool is_labeled = false;  ///< A row of the header says that its point is a body or a part of one.

  bool is(TableColumn other) const { return column == other; }
  bool is_position() const {
    return is(TableColumn::kX) || is(TableColumn::kY) || is(TableColumn::kZ);
  }

  /// For a column that the user names: takes the unit that a name such as "elapsed_ms" ends in.
  void find_unit_as(TableColumn chosen);

  /// Whether an unknown name has a word such as "time" or "slice".
  bool hints_at_time() const;

  /// Whether an unknown name has a word such as "fish" or "tag".
  bool hints_at_id() const;
};

}  // namespace volery
