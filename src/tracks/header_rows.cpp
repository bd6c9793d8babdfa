#include "tracks/header_rows.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "tracks/csv.hpp"
#include "tracks/words.hpp"

namespace volery {
namespace {

using Row = std::vector<std::string>;

bool is_x(const std::string& name) { return lower(name) == "x"; }

std::size_t first_axis(const Row& bare) {
  const auto is_axis = [](auto& name) { return is_among("x,y,z,likelihood", lower(name)); };
  return std::find_if(bare.begin(), bare.end(), is_axis) - bare.begin();
}

bool labels_animals(const std::string& label) {
  return label == "individuals" || ColumnName(label).is(TableColumn::kId);
}

bool has_several_rows(const Row& bare, std::span<const std::string> above) {
  return std::count_if(bare.begin(), bare.end(), is_x) > 1 ||
         std::count(bare.begin(), bare.end(), "coords") > 0 ||
         (!above.empty() && above.back().starts_with("bodyparts"));
}

struct LabelRow {
  std::string label;  ///< What the row is about, in lower case: "bodyparts".
  Row cells;
};

/// The rows of labels, the nearest first. Each has its own label in the field `labels` or the next.
std::vector<LabelRow> rows_above(const TableHeader& header, std::span<const std::string> above,
                                 std::size_t labels) {
  std::vector<LabelRow> rows;
  Row row;
  const auto is_blank = [](const std::string& field) { return field.empty(); };
  for (auto line = above.rbegin(); line != above.rend(); ++line) {
    if (!split_record(*line, header.separator, row)) break;
    if (std::all_of(row.begin(), row.end(), is_blank)) continue;
    // A spreadsheet pads titles to the table's width.
    if (row.size() != header.names.size() || std::all_of(row.begin() + 1, row.end(), is_blank))
      break;
    const std::string label = lower(row[labels == 0 && row[0].empty() ? 1 : labels]);
    if (label == "scorer") break;
    rows.push_back({label, row});
    // This is the first row of labels in Motive's export.
    if (label == "type") break;
  }
  return rows;
}

/// Goes by the last row's name alone, so that no label is taken for an axis or a unit.
void reread_bare(ColumnName& meaning, const std::string& bare) {
  const std::string words = meaning.words;
  meaning = ColumnName(bare);
  meaning.words = words;
}

/// Takes the rows by their labels. False unless they name just animals and their parts.
bool label_pose_parts(TableHeader& header, const Row& bare,
                      const std::map<std::string, Row>& rows) {
  const auto parts = rows.find("bodyparts");
  const auto animals =
      std::find_if(rows.begin(), rows.end(), [](auto& row) { return labels_animals(row.first); });
  if (rows.empty() || rows.size() != 0U + (parts != rows.end()) + (animals != rows.end()))
    return false;
  for (std::size_t i = 0; i < header.names.size(); ++i) {
    ColumnName& meaning = header.meanings[i];
    if (!meaning.column || !is_point_column(*meaning.column)) continue;
    reread_bare(meaning, bare[i]);
    if (parts != rows.end())
      meaning.point = fmt::format("{}", fmt::join(words_of(simplified(parts->second[i])), " "));
    meaning.is_labeled = true;
    if (animals != rows.end()) meaning.animal = normalized(animals->second[i]);
    // "single" has the landmarks that belong to no animal.
    if (meaning.animal == "single") meaning.column.reset();
  }
  return true;
}

/// In motion capture, each rigid body is an animal, and its markers are left out.
void label_rigid_bodies(TableHeader& header, const Row& bare,
                        const std::map<std::string, Row>& rows) {
  const auto types = rows.find("type"), bodies = rows.find("name");
  if (types == rows.end() || bodies == rows.end() ||
      std::count(types->second.begin(), types->second.end(), "Rigid Body") == 0)
    return;
  for (std::size_t i = 0; i < header.names.size(); ++i) {
    ColumnName& meaning = header.meanings[i];
    if (!meaning.is_position()) continue;
    reread_bare(meaning, bare[i]);
    meaning.animal = normalized(bodies->second[i]);
    if (types->second[i] != "Rigid Body" || !header.names[i].ends_with("Position." + bare[i]))
      meaning.column.reset();
  }
}

}  // namespace

void read_header_rows(TableHeader& header, std::span<const std::string> above) {
  Row& names = header.names;
  const Row bare = names;
  // DeepLabCut has the frame in that column, and the rows' labels above it.
  const auto coords = std::find(bare.begin(), bare.end(), "coords");
  std::map<std::string, Row> rows;
  if (has_several_rows(bare, above)) {
    const std::size_t labels = coords == bare.end() ? 0 : coords - bare.begin();
    const std::size_t first = first_axis(bare);
    for (auto& [label, row] : rows_above(header, above, labels)) {
      for (std::size_t i = first == 0 ? 0 : 1; i < row.size(); ++i) {
        // A merged cell is saved in its first column only.
        if (row[i].empty() && i > first) row[i] = row[i - 1];
        if (row[i].empty() || (i < first && !bare[i].empty())) continue;
        names[i] = names[i].empty() ? row[i] : row[i] + '.' + names[i];
      }
      rows.emplace(label, row);
    }
    if (coords != bare.end()) names[labels] = "frame";
  }
  for (const std::string& name : names) header.meanings.emplace_back(name);
  if (!label_pose_parts(header, bare, rows)) label_rigid_bodies(header, bare, rows);
}

bool take_lower_row(std::string_view line, const Row& fields, Row& bare,
                    std::vector<std::string>& above) {
  if (fields.size() != bare.size() || !has_several_rows(bare, above)) return false;
  const std::size_t first = first_axis(bare);
  if (first == 0 || ColumnName(fields[0]).words.empty() ||
      (fields[0][0] >= '0' && fields[0][0] <= '9'))
    return false;
  if (std::all_of(fields.begin() + first, fields.end(),
                  [](auto& field) { return field.empty(); })) {
    for (std::size_t i = 0; i < first; ++i)
      if (!fields[i].empty()) bare[i] = fields[i];
    return true;
  }
  if (!labels_animals(lower(fields[0])) && fields[0] != "bodyparts") return false;
  above.emplace_back(line);
  return true;
}

}  // namespace volery
