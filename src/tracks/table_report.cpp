// Opens a table's files, and says how they are read.
#include <algorithm>

#include "base/text.hpp"
#include "io/paths.hpp"
#include "scene/parameter.hpp"
#include "tracks/table_reader.hpp"

namespace volery {
namespace {

/// Whether it is a species' key of several parts, or nearly a trait's.
bool looks_like_key(const std::string& name) {
  const auto is_it = [&](const Parameter& row) { return row.pattern == "species.*." + name; };
  return name.find('.') != std::string::npos &&
         (name.starts_with("species.") ||
          std::any_of(parameters().begin(), parameters().end(), is_it) ||
          suggest(name, {kTraitKeys.begin(), kTraitKeys.end()}).starts_with(" (did"));
}

}  // namespace

TableReader::TableReader(std::vector<std::filesystem::path> files, const TableOptions& options)
    : files_(std::move(files)),
      choices_(options.columns),
      dimensions_(options.dimensions),
      fps_(options.fps) {
  if (files_.empty()) fail("there is no file to read");
  for (const std::filesystem::path& file : files_) names_.push_back(path_to_utf8(file));
  open_file();
  summarize();
  has_record_ = next_record();
}

void TableReader::open_file() {
  file_.emplace(files_[file_index_], choices_);
  rows_in_file_ = 0;
  if (file_index_ == 0) warnings_ = file_->warnings;
  check_header();

  std::array<bool, kTableColumns> present{};
  for (std::size_t i = 0; i < kTableColumns; ++i) present[i] = header().indices[i].has_value();
  const bool is_animal_wise = header().is_wide || files_.size() > 1;
  present[static_cast<std::size_t>(TableColumn::kId)] |= is_animal_wise;
  present[static_cast<std::size_t>(TableColumn::kStep)] |=
      is_animal_wise && !header().has(TableColumn::kTime) && !header().has(TableColumn::kId);
  if (file_index_ > 0 && present != has_)
    fail("{} has other columns than {}, so they are no parts of one table", names_[file_index_],
         name());
  has_ = present;
  if (!fps_ && !has(TableColumn::kTime)) fps_ = file_->fps;

  least_width_ = 0;
  const auto need = [&](TableHeader::Index index) {
    least_width_ = std::max(least_width_, index ? *index + 1 : 0);
  };
  std::for_each_n(header().indices.begin(), static_cast<std::size_t>(TableColumn::kState), need);
  for (const TableHeader::Animal& animal : header().animals)
    for (const TableHeader::Point& part : animal.parts)
      std::for_each_n(part.begin(), dimensions_, need);
  find_marks();
}

void TableReader::check_header() {
  TableHeader& columns = file_->header;
  const TableLine line{file_index_, static_cast<std::uint32_t>(file_->header_line)};
  const auto is_chosen = [&](TableColumn column) {
    return !choices_.fields[static_cast<std::size_t>(column)].empty();
  };
  // PeTrack's z is how tall a person is.
  if (file_->fps && columns.name(TableColumn::kZ).starts_with("z/") &&
      !is_chosen(TableColumn::kZ) && dimensions_ != 3)
    columns.drop(TableColumn::kZ);
  if (dimensions_ == 0) dimensions_ = columns.has(TableColumn::kZ) ? 3 : 2;
  if (dimensions_ == 3 && !columns.has(TableColumn::kZ))
    fail_at(line, "there is no column z, which a 3D world needs");
  for (int k = 1; k < dimensions_; ++k)
    if (columns.has(velocity_column(k)) != columns.has(TableColumn::kVx))
      fail_at(line, fmt::format("there is no column {} (give a velocity on every axis, or on none)",
                                columns.name(columns.has(TableColumn::kVx) ? velocity_column(k)
                                                                           : TableColumn::kVx)));

  if (!columns.has(TableColumn::kTime) || columns.time_unit.empty() ||
      seconds_in(columns.time_unit))
    return;
  if (!columns.has(TableColumn::kStep) && !columns.time_unit.starts_with("frame"))
    fail_at(line, fmt::format(
                      "the unit \"{}\" of the time is unknown (give one, as in --columns unit=ms)",
                      excerpt(columns.time_unit)));
  if (!columns.has(TableColumn::kStep))
    columns.indices[static_cast<std::size_t>(TableColumn::kStep)] =
        columns.index(TableColumn::kTime);
  columns.drop(TableColumn::kTime);
}

/// Looks for unknown columns that would change the result if they were what they seem.
void TableReader::find_marks() {
  const auto is_open = [&](TableColumn column) {
    return !has(column) && choices_.fields[static_cast<std::size_t>(column)].empty();
  };
  if (is_open(TableColumn::kStep) && is_open(TableColumn::kTime))
    if (const std::optional<std::size_t> field = file_->possible_frame())
      fail(
          "{0}: the column \"{1}\" looks like a frame or a time (say --columns frame={1} or "
          "time={1}, or frame=none if the table is one frame)",
          names_[file_index_], excerpt(header().names[*field]));
  if (!is_open(TableColumn::kId)) return;
  mark_fields_ = file_->possible_ids();
  while (mark_fields_.size() > TableRow().marks.size()) mark_fields_.pop_back();
  for (const std::size_t field : mark_fields_)
    mark_names_.push_back(excerpt(header().names[field]));
}

void TableReader::summarize() {
  const TableHeader& columns = header();
  std::vector<std::string> parts;
  const auto add = [&](TableColumn column, std::string_view more = "") {
    if (columns.has(column))
      parts.push_back(fmt::format("{} = {}{}", kColumnNames[static_cast<std::size_t>(column)],
                                  columns.name(column), more));
  };
  add(TableColumn::kStep);
  if (fps_) parts.push_back(fmt::format("{:g} frames a second", *fps_));
  if (!fps_)
    add(TableColumn::kTime,
        fmt::format(" in {}", columns.time_unit.empty() ? "seconds or as dates"
                                                        : excerpt(columns.time_unit)));
  if (!fps_ && !has(TableColumn::kTime))
    parts.emplace_back(has(TableColumn::kStep) ? "no time, so speeds are per frame" : "one frame");
  add(TableColumn::kId);
  if (columns.is_wide) parts.push_back(fmt::format("{} animals to a row", columns.animals.size()));
  if (!columns.is_wide && !columns.has(TableColumn::kId) && has(TableColumn::kId))
    parts.emplace_back("an animal to a file");
  add(TableColumn::kSpecies);
  for (int k = 0; k < dimensions_; ++k) add(position_column(k));
  if (const std::size_t points = columns.animals[0].parts.size(); points > 1)
    parts.push_back(fmt::format("and so on, as the mean of {} body parts", points));
  for (int k = 0; k < dimensions_; ++k) add(velocity_column(k));
  if (columns.in_degrees) parts.emplace_back("as meters east and north of the first row");
  if (!columns.in_degrees && !columns.length_unit.empty())
    parts.push_back("lengths in " + excerpt(columns.length_unit));
  summary_ = fmt::format("{}{}: {}", name(),
                         files_.size() > 1 ? fmt::format(" and {} more", files_.size() - 1) : "",
                         fmt::join(parts, ", "));
}

std::vector<Trait> TableReader::read_traits() {
  std::vector<Trait> found;
  for (std::size_t i = 0; i < header().names.size(); ++i) {
    const std::string& column = header().names[i];
    // R and others save "speed.max" as "speed_max".
    std::string key = ColumnName(column).words;
    std::replace(key.begin(), key.end(), ' ', '.');
    if (const std::optional<Trait> trait = find_trait(key)) {
      if (std::find(found.begin(), found.end(), *trait) != found.end())
        fail_at({0, static_cast<std::uint32_t>(file_->header_line)},
                fmt::format("two columns stand for {}", key));
      found.push_back(*trait);
      trait_fields_.emplace_back(*trait, i);
      summary_ += fmt::format(", each boid's own {}", key);
    } else if (looks_like_key(key)) {
      warnings_.push_back(fmt::format("{}: ignored the column \"{}\", which is no trait{}", name(),
                                      excerpt(column),
                                      suggest(key, {kTraitKeys.begin(), kTraitKeys.end()})));
    }
  }
  return found;
}

void TableReader::note_resampling(double seconds) {
  fps_ = 1 / seconds;
  has_[static_cast<std::size_t>(TableColumn::kStep)] = true;
  has_[static_cast<std::size_t>(TableColumn::kVx)] = false;
  summary_ += fmt::format("; resampled every {:g} s", seconds);
}

void TableReader::fail_at(TableLine line, std::string_view message) const {
  fail("{}:{}: {}", names_[line.file], line.number, message);
}

std::string TableReader::id_text(std::uint64_t id) const {
  return id < kFirstNamedId ? std::to_string(id) : excerpt(id_names()[id - kFirstNamedId]);
}

std::string TableReader::line_text(TableLine line) const {
  return fmt::format("line {}{}", line.number, files_.size() > 1 ? " of " + names_[line.file] : "");
}

std::vector<std::string> TableReader::warnings() const {
  std::vector<std::string> all = warnings_;
  const auto tell = [&](const Tally& tally, std::string_view verb, std::string_view what) {
    if (tally.count > 0)
      all.push_back(fmt::format("{}: {} {} row{} {}, starting at {}", name(), verb, tally.count,
                                tally.count == 1 ? "" : "s", what, line_text(tally.first)));
  };
  tell(skipped_, "skipped", "without a position");
  tell(untracked_, "skipped", "without a track (--columns id=none keeps them)");
  tell(partial_, "took the mean of fewer body parts in",
       "and that shifts an animal (--columns part=NAME picks one)");
  tell(far_, "found", "so far from the first that lengths there are over 1% too long");
  if (arenas_.names().size() > 1 && !has(TableColumn::kSpecies))
    all.push_back(fmt::format(
        "{}: its {} arenas are taken as one (--columns species=arena names them, for --by-species)",
        name(), arenas_.names().size()));
  std::map<std::string, const std::string*> spellings;
  for (const std::string& id : id_names()) {
    const auto [other, is_new] = spellings.emplace(lower(id), &id);
    if (is_new) continue;
    all.push_back(fmt::format("{}: took \"{}\" and \"{}\" for two animals", name(),
                              excerpt(*other->second), excerpt(id)));
    break;
  }
  // Semicolons come from the countries where a point marks thousands.
  const std::optional<TableNumbers::Doubt> doubt = numbers_.doubt();
  if (doubt && (doubt->mark == ',' || header().separator == ';'))
    all.push_back(fmt::format("{}:{}: took the '{}' in {} to mark decimals, not thousands", name(),
                              doubt->line, doubt->mark, doubt->text));
  return all;
}

}  // namespace volery
