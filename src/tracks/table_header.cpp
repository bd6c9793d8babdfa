// Finds the row's own columns by their names or by the user's word, and hands the rest to the
// points.
#include "tracks/table_header.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "io/table_numbers.hpp"
#include "tracks/csv.hpp"
#include "tracks/header_rows.hpp"
#include "tracks/table_points.hpp"
#include "tracks/words.hpp"

namespace volery {
namespace {

bool is_headerless(const std::vector<std::string>& fields, const ColumnChoices& choices) {
  const FieldIndex x = choices.number(TableColumn::kX);
  return x && *x < fields.size() && TableNumbers().read<double>(fields[*x], 0);
}

/// TrackMate's ID is that of a spot.
void forget_spot_id(TableHeader& header) {
  const auto has = [&](std::string_view words) {
    return std::any_of(header.meanings.begin(), header.meanings.end(),
                       [&](const ColumnName& name) { return name.words == words; });
  };
  if (!has("position t") && !(has("position x") && has("track id"))) return;
  for (ColumnName& name : header.meanings)
    if (name.words == "id") name.column.reset();
}

void claim_row_columns_by_name(TableHeader& header, const ColumnChoices& choices) {
  ByColumn<FieldIndex> ties;
  for (std::size_t i = 0; i < header.meanings.size(); ++i) {
    const ColumnName& name = header.meanings[i];
    if (!name.column || is_point_column(*name.column) || choices.has(*name.column)) continue;
    FieldIndex& best = header.indices[*name.column];
    if (best && name.rank > header.meanings[*best].rank) continue;
    ties[*name.column] =
        best && name.rank == header.meanings[*best].rank ? FieldIndex(i) : FieldIndex();
    if (!ties[*name.column]) best = i;
  }
  header.second_step = std::exchange(ties[TableColumn::kStep], {});
  for (const FieldIndex tie : ties) {
    if (!tie) continue;
    const TableColumn column = *header.meanings[*tie].column;
    if (column >= TableColumn::kState) {
      header.indices[column].reset();  // Trackers have such columns, which mean other things.
    } else {
      header.fault = tie_fault(column, *tie);
    }
  }
}

/// A choice may leave out the unit.
std::vector<std::size_t> fields_named(const TableHeader& header, const std::string& choice) {
  const std::string words = without_spaces(ColumnName(choice).words);
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < header.names.size(); ++i) {
    if (header.names[i] == choice) return {i};
    const ColumnName& name = header.meanings[i];
    const std::string own = without_spaces(name.words);
    if (own == words || own == words + without_spaces(name.unit)) found.push_back(i);
  }
  return found;
}

/// A choice such as x=head.x,y=head.y that names no field stands for that part of every animal.
void choose_part_by_its_columns(const TableHeader& header, ColumnChoices& choices) {
  const ColumnName x(choices.fields[TableColumn::kX]), y(choices.fields[TableColumn::kY]);
  if (!x.is(TableColumn::kX) || !y.is(TableColumn::kY) || x.point.empty() || x.point != y.point ||
      fields_named(header, choices.fields[TableColumn::kX]).size() == 1)
    return;
  choices.part = x.point;
  for (const TableColumn column : kPointColumns)
    if (ColumnName(choices.fields[column]).point == x.point) choices.fields[column].clear();
}

/// Gives the fields that were chosen for a point's columns. False if x or y isn't there.
bool claim_by_choices(TableHeader& header, const ColumnChoices& choices, TablePoint& chosen) {
  for (std::size_t slot = 0; slot < kTableColumns; ++slot) {
    const auto column = static_cast<TableColumn>(slot);
    const std::string& choice = choices.fields[column];
    if (choice.empty() || choice == "none" ||
        (column == TableColumn::kStep && choices.has_frame_per_row()))
      continue;
    std::vector<std::size_t> found;
    if (const FieldIndex number = choices.number(column); !number) {
      found = fields_named(header, choice);
    } else if (*number < header.names.size()) {
      found = {*number};
    }
    if (found.empty() && (column == TableColumn::kX || column == TableColumn::kY)) return false;
    if (found.size() != 1)
      header.fault = fmt::format("--columns names \"{}\", which {}", excerpt(choice),
                                 found.empty() ? "is no column" + suggest(choice, header.names)
                                               : "several columns are (give its number)");
    if (found.empty()) continue;
    // An arena goes on telling ids apart, whatever else it is.
    const FieldIndex arena = header.indices[TableColumn::kArena];
    std::replace(header.indices.begin(), header.indices.end(), FieldIndex(found[0]), FieldIndex());
    header.indices[TableColumn::kArena] = arena;
    (is_point_column(column) ? chosen : header.indices)[column] = found[0];
    header.meanings[found[0]].find_unit_as(column);
    if (!is_point_column(column)) header.meanings[found[0]].column = column;
  }
  return true;
}

}  // namespace

std::optional<TableHeader> match_header(std::vector<std::string> fields, char separator,
                                        std::span<const std::string> above, ColumnChoices choices) {
  TableHeader header;
  header.separator = separator;
  header.is_first_row = is_headerless(fields, choices);
  header.names = std::move(fields);
  if (header.is_first_row) {
    header.meanings.resize(header.names.size());
    for (std::size_t i = 0; i < header.names.size(); ++i)
      if (!header.names[i].empty() || i + 1 < header.names.size())
        header.names[i] = fmt::format("column {}", i + 1);
  } else {
    read_header_rows(header, above);
  }
  forget_spot_id(header);
  claim_row_columns_by_name(header, choices);
  choose_part_by_its_columns(header, choices);
  TablePoint chosen;
  if (!claim_by_choices(header, choices, chosen) || !find_animals(header, choices, chosen))
    return {};
  return header;
}

std::string TableHeader::field_name(std::size_t field) const {
  return names[field].empty() ? fmt::format("column {}", field + 1) : excerpt(names[field]);
}

std::string TableHeader::name(TableColumn column) const {
  return has(column) ? field_name(*index(column)) : std::string(name_of(column));
}

bool TableHeader::is_boid_table() const {
  return name(TableColumn::kStep) == "step" && name(TableColumn::kTime) == "time" &&
         has(TableColumn::kStep) && has(TableColumn::kTime) && has(TableColumn::kVx) &&
         meaning(TableColumn::kVx).words == "vx";
}

bool TableHeader::knows(std::size_t field) const {
  return std::find(indices.begin(), indices.end(), field) != indices.end() ||
         (meanings[field].column && is_point_column(*meanings[field].column));
}

void TableHeader::drop(TableColumn column) {
  indices[column].reset();
  for (TableAnimal& animal : animals)
    for (TablePoint& part : animal.parts) part[column].reset();
}

void TableHeader::drop_velocities(std::string reason) {
  why_no_velocities = std::move(reason);
  for (int axis = 0; axis < 3; ++axis) drop(velocity_column(axis));
}

std::optional<TableHeader> parse_header(std::string_view line, std::span<const std::string> above,
                                        const ColumnChoices& choices) {
  if (line.starts_with('#')) line.remove_prefix(1);  // as NumPy writes a header
  std::vector<std::string> fields;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    if (!split_record(line, separator, fields) || fields.size() < 2) continue;
    if (std::optional<TableHeader> header = match_header(fields, separator, above, choices))
      return header;
  }
  return {};
}

}  // namespace volery
