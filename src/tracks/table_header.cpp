#include "tracks/table_header.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "io/table_numbers.hpp"
#include "tracks/csv.hpp"

namespace volery {
namespace {

using Fields = std::vector<std::string>;
using Index = TableHeader::Index;

std::size_t slot_of(TableColumn column) { return static_cast<std::size_t>(column); }

Index number_in(std::string_view choice) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(choice.data(), choice.data() + choice.size(), number);
  return error == std::errc() && end == choice.data() + choice.size() && number > 0
             ? Index(number - 1)
             : Index();
}

bool is_numbered(std::string_view owner) { return owner.back() >= '0' && owner.back() <= '9'; }

/// Works out one header.
class HeaderMatch {
 public:
  HeaderMatch(Fields fields, char separator, const ColumnChoices& choices) : choices_(choices) {
    header_.separator = separator;
    header_.names = std::move(fields);
    individuals_.resize(header_.names.size());
  }

  /// Puts the rows above a bare "x" before it, as in "left.head.x". Rows of the same width count.
  void join_rows(std::span<const std::string> above) {
    Fields& names = header_.names;
    const bool labeled = lower(names[0]) == "coords";  // as DeepLabCut's rows are
    if (!labeled && std::count_if(names.begin(), names.end(),
                                  [](auto& name) { return lower(name) == "x"; }) < 2)
      return;
    const bool has_labels = lower(names[0]) != "x";
    Fields row;
    for (auto line = above.rbegin(); line != above.rend(); ++line) {
      if (!split_record(*line, header_.separator, row)) break;
      if (std::all_of(row.begin(), row.end(), [](auto& field) { return field.empty(); })) continue;
      if (row.size() != names.size() || row[0] == "scorer") break;
      are_parts_ = row[0] == "bodyparts";  // A row above that one may tell animals apart.
      for (std::size_t i = has_labels ? 1 : 0; i < row.size(); ++i) {
        if (row[i].empty() && i > (has_labels ? 1U : 0U)) row[i] = row[i - 1];
        if (row[0] == "individuals") individuals_[i] = row[i];
        if (!row[i].empty()) names[i] = row[i] + '.' + names[i];
      }
    }
    if (labeled) names[0] = "frame";
  }

  std::optional<TableHeader> result() {
    for (const std::string& name : header_.names) parsed_.emplace_back(name);
    claim_by_names();
    claim_by_choices();
    if (header_.has(TableColumn::kX) && header_.has(TableColumn::kY)) {
      header_.animals = {{"",
                          {{header_.index(TableColumn::kX), header_.index(TableColumn::kY),
                            header_.index(TableColumn::kZ)}}}};
    } else if ((choices_.part.empty() && !choices_.fields[slot_of(TableColumn::kX)].empty()) ||
               !gather_points()) {
      return {};
    }
    const ColumnName& x = parsed_[*header_.index(TableColumn::kX)];
    header_.length_unit = x.unit;
    header_.in_degrees = x.in_degrees && parsed_[*header_.index(TableColumn::kY)].in_degrees;
    if (const Index time = header_.index(TableColumn::kTime))
      header_.time_unit = parsed_[*time].unit;
    header_.is_first_row =
        number_in(choices_.fields[slot_of(TableColumn::kX)]) &&
        TableNumbers().read<double>(header_.names[*header_.index(TableColumn::kX)], 0);
    for (std::size_t i = 0; header_.is_first_row && i < header_.names.size(); ++i)
      header_.names[i] = fmt::format("column {}", i + 1);
    return std::move(header_);
  }

 private:
  void claim_by_names() {
    // TrackMate's ID is that of a spot.
    const bool has_spots = std::any_of(parsed_.begin(), parsed_.end(),
                                       [](auto& name) { return name.words == "position t"; });
    std::array<Index, kTableColumns> ties;
    for (std::size_t i = 0; i < parsed_.size(); ++i) {
      if (!parsed_[i].column || (has_spots && parsed_[i].words == "id")) continue;
      const std::size_t slot = slot_of(*parsed_[i].column);
      Index& best = header_.indices[slot];
      if (best && parsed_[i].rank > parsed_[*best].rank) continue;
      ties[slot] = best && parsed_[i].rank == parsed_[*best].rank ? Index(i) : Index();
      if (!ties[slot]) best = i;
    }
    header_.second_step = std::exchange(ties[slot_of(TableColumn::kStep)], {});
    for (std::size_t slot = 0; slot < kTableColumns; ++slot) {
      if (!ties[slot] || !choices_.fields[slot].empty()) continue;
      if (slot >= slot_of(TableColumn::kState)) {
        header_.indices[slot].reset();  // trackers have such columns, which mean other things
      } else {
        header_.fault = fmt::format(
            "two columns stand for {0} (pick one by its number, as in --columns {0}={1})",
            kColumnNames[slot], *ties[slot] + 1);
      }
    }
  }

  std::vector<std::size_t> fields_named(const std::string& choice) const {
    if (const Index number = number_in(choice))
      return *number < parsed_.size() ? std::vector{*number} : std::vector<std::size_t>();
    std::vector<std::size_t> found;
    const std::string words = ColumnName(choice).words;
    for (std::size_t i = 0; i < parsed_.size(); ++i) {
      if (header_.names[i] == choice) return {i};
      if (parsed_[i].words == words) found.push_back(i);
    }
    return found;
  }

  void claim_by_choices() {
    for (std::size_t slot = 0; slot < kTableColumns; ++slot) {
      const std::string& choice = choices_.fields[slot];
      if (choice.empty()) continue;
      header_.indices[slot].reset();
      if (slot == slot_of(TableColumn::kStep)) header_.second_step.reset();
      if (choice == "none") continue;
      const std::vector<std::size_t> found = fields_named(choice);
      if (found.size() != 1) {
        header_.fault = fmt::format("--columns names \"{}\", which {}", excerpt(choice),
                                    found.empty() ? "is no column" + suggest(choice, header_.names)
                                                  : "several columns are (give its number)");
        if (found.empty()) continue;
      }
      // An arena goes on telling ids apart, whatever else it is.
      std::replace(header_.indices.begin(), header_.indices.begin() + slot_of(TableColumn::kArena),
                   Index(found[0]), Index());
      header_.indices[slot] = found[0];
    }
  }

  /// Takes coordinates that have owners as animals, or as one animal's parts.
  bool gather_points() {
    std::vector<std::pair<std::size_t, TableHeader::Point>>
        points;  // with the field of each one's first axis
    std::map<std::string_view, std::size_t> places;
    // a_x is an acceleration, and so on, unless it is one of a row of letters.
    const bool has_letters = std::any_of(parsed_.begin(), parsed_.end(),
                                         [](auto& name) { return name.axis && name.owner == "b"; });
    for (std::size_t i = 0; i < parsed_.size(); ++i) {
      const std::string& owner = parsed_[i].owner;
      // DeepLabCut's "single" has the landmarks that belong to no animal.
      if (!parsed_[i].axis || individuals_[i] == "single") continue;
      if (!has_letters && (owner == "a" || owner == "d" || owner == "f")) continue;
      if (!choices_.part.empty() && owner != choices_.part && !owner.ends_with(' ' + choices_.part))
        continue;
      const auto [place, is_new] = places.emplace(owner, points.size());
      if (is_new) points.emplace_back(i, TableHeader::Point{});
      points[place->second].second[*parsed_[i].axis] = i;
    }
    std::erase_if(points, [&](const auto& point) {
      if (point.second[0] && point.second[1]) return false;
      if (is_numbered(parsed_[point.first].owner))
        header_.fault = fmt::format("the column \"{}\" lacks its other axis",
                                    excerpt(header_.names[point.first]));
      return true;
    });
    if (points.empty()) return false;

    header_.is_wide = is_wide(points.size(), parsed_[points[0].first].owner);
    std::map<std::string, std::size_t> animals;
    for (const auto& [field, point] : points) {
      const std::string name = !individuals_[field].empty() ? individuals_[field]
                               : header_.is_wide            ? parsed_[field].owner
                                                            : "";
      const auto [animal, is_new] = animals.emplace(name, animals.size());
      if (is_new) header_.animals.push_back({name, {}});
      header_.animals[animal->second].parts.push_back(point);
    }
    const bool has_z = std::all_of(points.begin(), points.end(),
                                   [](auto& point) { return point.second[2].has_value(); });
    for (int k = 0; k < 3; ++k) {
      header_.indices[slot_of(position_column(k))] = points[0].second[k];
      if (header_.is_wide) header_.drop(velocity_column(k));
    }
    if (!has_z || choices_.fields[slot_of(TableColumn::kZ)] == "none")
      header_.drop(TableColumn::kZ);
    return true;
  }

  bool is_wide(std::size_t points, const std::string& owner) {
    if (std::any_of(individuals_.begin(), individuals_.end(),
                    [](auto& name) { return !name.empty(); }))
      return true;
    if (!choices_.wide.empty()) return choices_.wide == "animals";
    if (points == 1 || are_parts_ || header_.has(TableColumn::kId)) return false;
    if (is_numbered(owner)) return true;
    header_.fault = fmt::format(
        "{} pairs of x and y, such as that of \"{}\", could be animals or the parts of one (say "
        "which with --columns wide=animals or wide=parts)",
        points, excerpt(owner));
    return false;
  }

  const ColumnChoices& choices_;
  TableHeader header_;
  std::vector<ColumnName> parsed_;
  Fields individuals_;  ///< By field, from a row of the header that says so.
  bool are_parts_ = false;
};

}  // namespace

ColumnChoices::ColumnChoices(std::string_view text) {
  std::vector<std::string> keys(kColumnNames.begin(), kColumnNames.end());
  keys.insert(keys.end(), {"unit", "wide", "part"});
  for (const std::string_view pair : split(text, ',')) {
    if (trim(pair).empty()) continue;
    const std::size_t equals = pair.find('=');
    std::string key = lower(trim(pair.substr(0, equals)));
    if (key == "step") key = "frame";
    const std::size_t slot = std::find(keys.begin(), keys.end(), key) - keys.begin();
    if (slot == keys.size())
      fail("--columns has no key \"{}\"{}", excerpt(key), suggest(key, keys));
    const std::string_view value =
        equals == std::string_view::npos ? "" : trim(pair.substr(equals + 1));
    if (value.empty()) fail("--columns needs a value for {0}, as in {0}=NAME", key);
    (slot < kTableColumns ? fields[slot]
     : key == "unit"      ? unit
     : key == "wide"      ? wide
                          : part) = value;
  }
  part = ColumnName(part).words;
  if (!unit.empty() && !seconds_in(unit))
    fail("--columns unit must be one such as s, ms or min, not \"{}\"", excerpt(unit));
  if (!wide.empty() && wide != "animals" && wide != "parts")
    fail("--columns wide must be animals or parts, not \"{}\"", excerpt(wide));
  // A choice of one part's coordinates holds for every animal of a wide table.
  const ColumnName x(fields[slot_of(TableColumn::kX)]), y(fields[slot_of(TableColumn::kY)]);
  if (x.axis == 0 && y.axis == 1 && x.owner == y.owner) part = x.owner;
  if (!part.empty()) fields[slot_of(TableColumn::kX)] = fields[slot_of(TableColumn::kY)] = "none";
}

void TableHeader::drop(TableColumn column) { indices[slot_of(column)].reset(); }

std::string TableHeader::name(TableColumn column) const {
  return has(column) ? excerpt(names[*index(column)]) : std::string(kColumnNames[slot_of(column)]);
}

bool TableHeader::uses(std::size_t field) const {
  return std::find(indices.begin(), indices.end(), field) != indices.end() ||
         ColumnName(names[field]).axis;
}

std::optional<TableHeader> parse_header(std::string_view line, std::span<const std::string> above,
                                        const ColumnChoices& choices) {
  if (line.starts_with('#')) line.remove_prefix(1);  // as NumPy writes a header
  Fields fields;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    if (!split_record(line, separator, fields) || fields.size() < 2) continue;
    HeaderMatch match(fields, separator, choices);
    match.join_rows(above);
    if (std::optional<TableHeader> header = match.result()) return header;
  }
  return {};
}

}  // namespace volery
