// Finds the columns of a table by their names, or by the user's word.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tracks/column_name.hpp"

namespace volery {

/// What `--columns` says.
struct ColumnChoices {
  /// Takes "id=fish,x=2", or nothing.
  explicit ColumnChoices(std::string_view text);

  /// A name, a number from 1, or "none". Empty where the header decides.
  std::array<std::string, kTableColumns> fields;
  std::string unit;  ///< Of the time.
  std::string part;  ///< The one body part to take, as `ColumnName::words`.
  std::string wide;  ///< Whether several pairs of x and y are "animals" or "parts".
};

struct TableHeader {
  using Index = std::optional<std::size_t>;
  using Point = std::array<Index, 3>;

  /// A row holds one, or in a wide table several. Its place is the mean of its parts.
  struct Animal {
    std::string name;
    std::vector<Point> parts;
  };

  char separator = ',';
  std::vector<std::string> names;            ///< Of all fields, the ignored ones too.
  std::array<Index, kTableColumns> indices;  ///< For a position, those of the first part.
  std::vector<Animal> animals;
  Index second_step;  ///< Must agree with the first.
  bool is_wide = false, in_degrees = false;
  bool is_first_row = false;  ///< The table has no header.
  std::string length_unit, time_unit;
  std::string fault;  ///< Why it can't be used, if it can't.

  Index index(TableColumn column) const { return indices[static_cast<std::size_t>(column)]; }
  bool has(TableColumn column) const { return index(column).has_value(); }
  void drop(TableColumn column);

  /// The name that this table has for a column, or else Volery's own.
  std::string name(TableColumn column) const;

  /// Whether a field is read.
  bool uses(std::size_t field) const;
};

/// The header that a line is, if it names x and y when cut at one of the usual separators. `above`
/// has the few lines before it, which may be further rows of the header.
std::optional<TableHeader> parse_header(std::string_view line, std::span<const std::string> above,
                                        const ColumnChoices& choices);

}  // namespace volery
