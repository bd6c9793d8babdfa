// Opens a table's files, and settles how each is read.
#include <algorithm>

#include "base/text.hpp"
#include "io/paths.hpp"
#include "scene/parameter.hpp"
#include "tracks/column_guesses.hpp"
#include "tracks/table_reader.hpp"
#include "tracks/table_units.hpp"
#include "tracks/units.hpp"
#include "tracks/words.hpp"

namespace volery {
namespace {

/// DeepLabCut's own default for `pcutoff`, below which it plots no point.
constexpr double kMinLikelihood = 0.6;

/// Whether it is a species' key of several parts, or nearly a trait's.
bool looks_like_key(const std::string& name) {
  const auto is_it = [&](const Parameter& row) { return row.pattern == "species.*." + name; };
  return name.find('.') != std::string::npos &&
         (name.starts_with("species.") ||
          std::any_of(parameters().begin(), parameters().end(), is_it) ||
          suggest(name, {kTraitKeys.begin(), kTraitKeys.end()}).starts_with(" (did"));
}

/// Such as "hh:mm:ss" or "UTC", which describe a text rather than a number.
bool describes_text(std::string_view unit) {
  return unit.find(':') != std::string_view::npos || unit.find("yy") != std::string_view::npos ||
         is_among("utc,gmt,local,time", unit);
}

}  // namespace

TableReader::TableReader(std::vector<std::filesystem::path> files, const TableOptions& options)
    : files_(std::move(files)),
      choices_(options.columns),
      dimensions_(options.dimensions),
      fps_(options.fps),
      needs_velocities_(options.needs_velocities) {
  if (files_.empty()) fail("there is no file to read");
  for (const std::filesystem::path& file : files_) names_.push_back(path_to_utf8(file));
  open_file();
  summarize();
  has_record_ = next_record();
}

void TableReader::fail_at_header(std::string_view message) const {
  fail_at({file_index_, static_cast<std::uint32_t>(file_->header_line)}, message);
}

void TableReader::open_file() {
  TableHeader& columns = file_.emplace(files_[file_index_], choices_).header;
  rows_in_file_ = 0;
  if (file_index_ == 0) warnings_ = file_->warnings;
  if (!choices_.has(TableColumn::kTime)) guess_time(*file_);
  if (!choices_.has(TableColumn::kId) && files_.size() == 1) guess_id(*file_);
  settle_time();
  settle_axes();
  settle_cutoff();
  unify_units(columns, length_unit_, fps_);
  if (!columns.fault.empty()) fail_at_header(columns.fault);
  length_unit_ = columns.length_unit;
  if (file_index_ == 0 && needs_velocities_ && !columns.why_no_velocities.empty())
    warnings_.push_back(fmt::format("{}: took the moves in place of the velocities, since {}",
                                    name(), columns.why_no_velocities));
  note_columns();
  find_marks();
}

void TableReader::settle_time() {
  TableHeader& columns = file_->header;
  std::string unit = choices_.unit, format = choices_.format;
  if (columns.has(TableColumn::kTime) && unit.empty() && format.empty())
    unit = columns.meaning(TableColumn::kTime).unit;
  if (unit == "hhmmss") format = "%H%M%S";
  if (!format.empty() || describes_text(unit)) unit.clear();

  if (columns.has(TableColumn::kTime) && !unit.empty() && !seconds_in(unit)) {
    if (!columns.has(TableColumn::kStep) && !is_frame_unit(unit))
      fail_at_header(
          fmt::format("the unit \"{}\" of the time is unknown (give one, as in --columns unit=ms)",
                      excerpt(unit)));
    if (!columns.has(TableColumn::kStep))
      columns.indices[TableColumn::kStep] = columns.index(TableColumn::kTime);
    columns.drop(TableColumn::kTime);
  }
  if (!columns.has(TableColumn::kTime)) {
    if (!fps_) fps_ = file_->fps;
    return;
  }
  ColumnName& time = columns.meanings[*columns.index(TableColumn::kTime)];
  time.unit = unit.empty() && format.empty() && seconds_in(time.words) ? time.words : unit;
  time_column_ = TimeColumn(columns.name(TableColumn::kTime), seconds_in(time.unit), format);
}

void TableReader::settle_axes() {
  TableHeader& columns = file_->header;
  if (columns.has(TableColumn::kZ) && !choices_.has(TableColumn::kZ) && dimensions_ != 3) {
    const bool is_altitude = columns.meaning(TableColumn::kZ).is_altitude;
    const bool has_gaps = is_altitude && dimensions_ == 0 && has_gaps_in_z(*file_);
    if (has_gaps)
      warnings_.push_back(fmt::format(
          "{0}: ignored \"{1}\", as some rows have none (--columns z={1} skips those rows)", name(),
          columns.name(TableColumn::kZ)));
    // PeTrack's z is how tall a person is.
    const bool is_stature = file_->fps && columns.name(TableColumn::kZ).starts_with("z/");
    if (has_gaps || is_stature || (is_altitude && dimensions_ == 2)) columns.drop(TableColumn::kZ);
  }
  if (dimensions_ == 0) dimensions_ = columns.has(TableColumn::kZ) ? 3 : 2;
  if (dimensions_ == 3 && !columns.has(TableColumn::kZ))
    fail_at_header("there is no column z, which a 3D world needs");
  if (dimensions_ == 2) {
    // The z stays in the header's own indices, so that a start can say that it is ignored.
    for (TableAnimal& animal : columns.animals)
      for (TablePoint& part : animal.parts) part[TableColumn::kZ].reset();
    columns.drop(TableColumn::kVz);
  }

  if (has_altitude() && columns.has(TableColumn::kVx) && !columns.has(TableColumn::kVz))
    columns.drop_velocities("they have no z");
  for (int k = 1; k < dimensions_; ++k)
    if (columns.has(velocity_column(k)) != columns.has(TableColumn::kVx))
      fail_at_header(fmt::format(
          "there is no column {} (give a velocity on every axis, or on none)",
          columns.name(columns.has(TableColumn::kVx) ? velocity_column(k) : TableColumn::kVx)));
}

void TableReader::settle_cutoff() {
  const bool has_confidence = header().has(TableColumn::kConfidence);
  if (choices_.cutoff > 0 && !has_confidence)
    fail_at_header(
        "--columns has a cutoff, but the points have no likelihood or score (name one with "
        "confidence=NAME)");
  cutoff_ = choices_.cutoff;
  if (!cutoff_ && has_confidence &&
      header().meaning(TableColumn::kConfidence).words.find("likelihood") != std::string::npos)
    cutoff_ = kMinLikelihood;
}

/// Notes which columns the table has, and how many fields a row needs for them.
void TableReader::note_columns() {
  const TableHeader& columns = header();
  ByColumn<bool> present{};
  for (std::size_t i = 0; i < kTableColumns; ++i) present.at(i) = columns.indices.at(i).has_value();
  const bool is_animal_wise = columns.is_wide || files_.size() > 1;
  present[TableColumn::kId] |= is_animal_wise;
  present[TableColumn::kStep] |=
      is_animal_wise && !columns.has(TableColumn::kTime) && !columns.has(TableColumn::kId);
  present[TableColumn::kStep] |= choices_.has_frame_per_row();
  if (file_index_ > 0 && (present != has_ || columns.in_degrees() != in_degrees_))
    fail("{} has other columns than {}, so they are no parts of one table", names_[file_index_],
         name());
  has_ = present;
  in_degrees_ = columns.in_degrees();

  least_width_ = 0;
  const auto need = [&](FieldIndex index) {
    least_width_ = std::max(least_width_, index ? *index + 1 : 0);
  };
  std::for_each_n(columns.indices.begin(), static_cast<std::size_t>(TableColumn::kState), need);
  for (const TableAnimal& animal : columns.animals)
    for (const TablePoint& part : animal.parts) std::for_each(part.begin(), part.end(), need);
}

/// Looks for unknown columns that would change the result if they were what they seem.
void TableReader::find_marks() {
  const auto is_unnamed = [&](TableColumn column) {
    return !header().has(column) && !choices_.has(column);
  };
  if (is_unnamed(TableColumn::kStep) && is_unnamed(TableColumn::kTime)) {
    if (const FieldIndex field = possible_frame(*file_, has(TableColumn::kStep))) {
      const std::string& column = header().names[*field];
      fail(
          "{0}: the column \"{1}\" looks like a frame or a time (say --columns frame={2} or "
          "time={2}, or {3})",
          names_[file_index_], excerpt(column),
          column.empty() ? std::to_string(*field + 1) : excerpt(column),
          has(TableColumn::kStep) ? "frame=row if each row is the next frame"
                                  : "frame=none if the table is one frame");
    }
  }
  if (has(TableColumn::kId) || choices_.has(TableColumn::kId)) return;
  mark_fields_ = possible_ids(*file_);
  while (mark_fields_.size() > TableRow().marks.size()) mark_fields_.pop_back();
  for (const std::size_t field : mark_fields_)
    mark_names_.push_back(excerpt(header().names[field]));
  const std::size_t after_last = *header().index(position_column(dimensions_ - 1)) + 1;
  if (header().is_first_row && header().names.size() >= after_last + 2 &&
      !header().knows(after_last))
    warnings_.push_back(
        fmt::format("{}: ignored the columns from {} on (if they are more animals, add "
                    "wide=animals to --columns)",
                    name(), after_last + 1));
}

bool TableReader::has_altitude() const {
  return dimensions_ == 3 &&
         (header().in_degrees() || header().meaning(TableColumn::kZ).is_altitude);
}

bool TableReader::checks_velocities() const {
  return needs_velocities_ && has(TableColumn::kVx) && !choices_.has(TableColumn::kVx) &&
         !header().is_boid_table();
}

std::vector<Trait> TableReader::read_traits() {
  std::vector<Trait> found;
  for (std::size_t i = 0; i < header().names.size(); ++i) {
    // R and others save "speed.max" as "speed_max".
    std::string key = header().meanings[i].words;
    std::replace(key.begin(), key.end(), ' ', '.');
    if (const std::optional<Trait> trait = find_trait(key)) {
      if (std::find(found.begin(), found.end(), *trait) != found.end())
        fail_at_header(fmt::format("two columns stand for {}", key));
      found.push_back(*trait);
      trait_fields_.emplace_back(*trait, i);
      summary_ += fmt::format(", each boid's own {}", key);
    } else if (looks_like_key(key)) {
      warnings_.push_back(fmt::format("{}: ignored the column \"{}\", which is no trait{}", name(),
                                      excerpt(header().names[i]),
                                      suggest(key, {kTraitKeys.begin(), kTraitKeys.end()})));
    }
  }
  return found;
}

}  // namespace volery
