#include "tracks/table_units.hpp"

#include "base/text.hpp"
#include "tracks/units.hpp"

namespace volery {
namespace {

/// The fields of all points on all axes.
std::vector<std::size_t> fields_of(const TableHeader& header, TableColumn (*column_of)(int)) {
  std::vector<std::size_t> fields;
  for (const TableAnimal& animal : header.animals)
    for (const TablePoint& part : animal.parts)
      for (int axis = 0; axis < 3; ++axis)
        if (const FieldIndex field = part[column_of(axis)]) fields.push_back(*field);
  return fields;
}

void scale_positions(TableHeader& header) {
  for (const std::size_t field : fields_of(header, position_column)) {
    const ColumnName& name = header.meanings[field];
    if (name.in_degrees) continue;
    if (header.length_unit.empty()) header.length_unit = name.unit;
    if (const std::optional<double> ratio = length_ratio(name.unit, header.length_unit)) {
      header.scales[field] = *ratio;
    } else {
      header.fault =
          fmt::format("\"{}\" is in {}, and other coordinates are in {}, which don't convert{}",
                      excerpt(header.names[field]), excerpt(name.unit), excerpt(header.length_unit),
                      name.is(TableColumn::kZ) ? " (--columns z=none leaves it out)" : "");
    }
  }
}

/// Gives the reason if they can't be scaled.
std::string scale_velocities(TableHeader& header, std::optional<double> fps) {
  std::string length = header.length_unit;
  for (const std::size_t field : fields_of(header, velocity_column)) {
    const std::string& text = header.meanings[field].unit;
    const std::optional<VelocityUnit> unit = parse_velocity_unit(text);
    if (!unit) return fmt::format("their unit \"{}\" is unknown", excerpt(text));
    if (length.empty()) length = unit->length;
    const std::optional<double> ratio = length_ratio(unit->length, length);
    if (!ratio)
      return fmt::format("{} don't convert to {}", excerpt(unit->length), excerpt(length));
    if (is_frame_unit(unit->time) && !fps) return "they are per frame (--fps converts them)";
    header.scales[field] =
        is_frame_unit(unit->time) ? *ratio * *fps : *ratio / seconds_in(unit->time).value_or(1);
  }
  return {};
}

}  // namespace

void unify_units(TableHeader& header, std::string_view wanted, std::optional<double> fps) {
  header.scales.assign(header.names.size(), 1);
  header.length_unit = header.in_degrees() ? "m" : wanted;
  scale_positions(header);
  if (std::string reason = scale_velocities(header, fps); !reason.empty())
    header.drop_velocities(std::move(reason));
}

}  // namespace volery
