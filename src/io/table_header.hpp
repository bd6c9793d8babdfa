// Finds the columns of a boid table by their names.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace volery {

enum class Column : std::uint8_t { kStep, kTime, kId, kSpecies, kX, kY, kZ, kVx, kVy, kVz, kMass };
inline constexpr std::size_t kColumns = 11;

inline Column position_column(int axis) {
  return static_cast<Column>(static_cast<int>(Column::kX) + axis);
}
inline Column velocity_column(int axis) {
  return static_cast<Column>(static_cast<int>(Column::kVx) + axis);
}

struct TableHeader {
  char separator = ',';
  std::size_t width = 0;  ///< All fields, the ignored ones too.
  std::array<std::optional<std::size_t>, kColumns> places;
  std::array<std::size_t, kColumns> ranks{};  ///< Which of its possible names each column has.
  std::optional<Column> repeated;             ///< A column that two fields claim equally.

  std::optional<std::size_t> place(Column column) const {
    return places[static_cast<std::size_t>(column)];
  }
  bool has(Column column) const { return place(column).has_value(); }

  /// The name that this table has for a column, or else Volery's own.
  std::string_view name(Column column) const;
};

/// The header that a line is, if it names x and y when cut at one of the usual separators.
std::optional<TableHeader> parse_header(std::string_view line);

}  // namespace volery
