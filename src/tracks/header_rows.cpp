#include "tracks/header_rows.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "tracks/csv.hpp"
#include "tracks/words.hpp"

namespace volery {
namespace {

using Row = std::vector<std::string>;

/// The rows of labels, the nearest first.
std::vector<Row> rows_above(const TableHeader& header, std::span<const std::string> above) {
  std::vector<Row> rows;
  Row row;
  for (auto line = above.rbegin(); line != above.rend(); ++line) {
    if (!split_record(*line, header.separator, row)) break;
    if (std::all_of(row.begin(), row.end(), [](auto& field) { return field.empty(); })) continue;
    // A spreadsheet pads titles to the table's width.
    const bool is_title =
        std::all_of(row.begin() + 1, row.end(), [](auto& field) { return field.empty(); });
    if (row.size() != header.names.size() || is_title || lower(row[0]) == "scorer") break;
    rows.push_back(row);
    // This is the first row of labels in Motive's export.
    if (lower(row[0]) == "type" || lower(row[1]) == "type") break;
  }
  return rows;
}

/// Takes the rows by their labels. False if they are not DeepLabCut's.
bool label_pose_parts(TableHeader& header, const std::map<std::string, Row>& rows) {
  const auto parts = rows.find("bodyparts"), animals = rows.find("individuals");
  if (parts == rows.end() || rows.size() != 1U + (animals != rows.end())) return false;
  for (std::size_t i = 0; i < header.names.size(); ++i) {
    ColumnName& meaning = header.meanings[i];
    if (!meaning.column || !is_point_column(*meaning.column)) continue;
    const std::string words = meaning.words;
    meaning = ColumnName(split(header.names[i], '.').back());
    meaning.words = words;
    meaning.point = fmt::format("{}", fmt::join(words_of(normalized(parts->second[i])), " "));
    meaning.is_labeled = true;
    if (animals != rows.end()) meaning.animal = normalized(animals->second[i]);
    // "single" has the landmarks that belong to no animal.
    if (meaning.animal == "single") meaning.column.reset();
  }
  return true;
}

/// In motion capture, each rigid body is an animal, and its markers are left out.
void label_rigid_bodies(TableHeader& header, const std::map<std::string, Row>& rows) {
  const auto types = rows.find("type"), bodies = rows.find("name");
  if (types == rows.end() || bodies == rows.end() ||
      std::count(types->second.begin(), types->second.end(), "Rigid Body") == 0)
    return;
  for (std::size_t i = 0; i < header.names.size(); ++i) {
    ColumnName& meaning = header.meanings[i];
    if (!meaning.is_position()) continue;
    const std::string words = meaning.words;
    meaning = ColumnName(split(header.names[i], '.').back());
    meaning.words = words;
    meaning.animal = normalized(bodies->second[i]);
    if (types->second[i] != "Rigid Body" ||
        !lower(header.names[i])
             .ends_with(lower(fmt::format("position.{}", split(header.names[i], '.').back()))))
      meaning.column.reset();
  }
}

}  // namespace

void read_header_rows(TableHeader& header, std::span<const std::string> above) {
  Row& names = header.names;
  const auto is_x = [](const std::string& name) { return lower(name) == "x"; };
  const bool is_deeplabcut = lower(names[0]) == "coords";
  std::map<std::string, Row> labeled;
  if (is_deeplabcut || std::count_if(names.begin(), names.end(), is_x) > 1) {
    const Row own = names;
    const std::size_t first = std::find_if(own.begin(), own.end(), is_x) - own.begin();
    for (Row& row : rows_above(header, above)) {
      for (std::size_t i = 1 - (first == 0); i < row.size(); ++i) {
        // A merged cell is saved in its first column only.
        if (row[i].empty() && i > first) row[i] = row[i - 1];
        if (row[i].empty() || (i < first && !own[i].empty())) continue;
        names[i] = names[i].empty() ? row[i] : row[i] + '.' + names[i];
      }
      labeled.emplace(lower(row[0].empty() ? row[1] : row[0]), row);
    }
    if (is_deeplabcut) names[0] = "frame";
  }
  for (const std::string& name : names) header.meanings.emplace_back(name);
  if (!label_pose_parts(header, labeled)) label_rigid_bodies(header, labeled);
}

}  // namespace volery
