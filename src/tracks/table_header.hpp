// The one model of a table: a row has some columns of its own, and one or more animals. An animal
// is one or more points, and each coordinate, velocity and confidence belongs to one point.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tracks/column_choices.hpp"

namespace volery {

/// The fields of one point. Only those of `kPointColumns` are set.
using TablePoint = ByColumn<FieldIndex>;

struct TableAnimal {
  std::string name;  ///< Empty unless the table is wide.
  std::vector<TablePoint> parts;
};

struct TableHeader {
  char separator = ',';
  std::vector<std::string> names;    ///< Of all fields, the ignored ones too.
  std::vector<ColumnName> meanings;  ///< By field.
  std::vector<double> scales;        ///< By field: what turns it into `length_unit` and seconds.
  ByColumn<FieldIndex> indices;      ///< For a point's columns, those of the first point.
  std::vector<TableAnimal> animals;
  FieldIndex second_step;           ///< Must agree with the first.
  bool is_wide = false;             ///< A row has several animals, which the header names.
  bool is_first_row = false;        ///< The table has no header.
  std::string length_unit;          ///< Empty if no column says.
  std::vector<std::string> unused;  ///< Points and the like that a user might expect to be read.
  std::string why_no_velocities;    ///< Why velocity columns that it has aren't read.
  std::string fault;                ///< Why it can't be used, if it can't.

  FieldIndex index(TableColumn column) const { return indices[column]; }
  bool has(TableColumn column) const { return index(column).has_value(); }

  /// Of a column that the table has.
  const ColumnName& meaning(TableColumn column) const { return meanings[*index(column)]; }
  bool in_degrees() const { return meaning(TableColumn::kX).in_degrees; }

  /// For a message. A field without a name goes by its number.
  std::string field_name(std::size_t field) const;

  /// The name that this table has for a column, or else Volery's own.
  std::string name(TableColumn column) const;

  /// Whether it begins as Volery writes one. Its times and velocities are then taken as they are.
  bool is_boid_table() const;

  /// Whether a field is read, or at least is part of some point.
  bool knows(std::size_t field) const;

  /// Also from all points.
  void drop(TableColumn column);
  void drop_velocities(std::string reason);
};

/// The same as `parse_header`, for a line that is already cut.
std::optional<TableHeader> match_header(std::vector<std::string> fields, char separator,
                                        std::span<const std::string> above, ColumnChoices choices);

/// The header that a line is, if it names x and y when cut at one of the usual separators. `above`
/// has the few lines before it, which may be further rows of the header.
std::optional<TableHeader> parse_header(std::string_view line, std::span<const std::string> above,
                                        const ColumnChoices& choices);

}  // namespace volery
