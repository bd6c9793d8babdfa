// What `--columns` says.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tracks/column_name.hpp"

namespace volery {

struct ColumnChoices {
  /// Takes "id=fish,x=2", or nothing.
  explicit ColumnChoices(std::string_view text);

  /// A name, a number from 1, or "none". Empty where the header decides.
  ByColumn<std::string> fields;
  std::string unit;              ///< Of the time.
  std::string format;            ///< Of the time, as strptime takes it.
  std::string part;              ///< The one point to take of each animal, as `ColumnName::words`.
  std::string wide;              ///< Whether several points in a row are "animals" or "parts".
  std::optional<double> cutoff;  ///< The least confidence of a point that counts.

  bool has(TableColumn column) const { return !fields[column].empty(); }

  bool has_frame_per_row() const { return fields[TableColumn::kStep] == "row"; }

  /// The field that a column was chosen by its number.
  FieldIndex number(TableColumn column) const;
};

}  // namespace volery
