// Turns a table's fields into rows of animals.
#include "tracks/table_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "tracks/csv.hpp"
#include "tracks/row_error.hpp"

namespace volery {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

}  // namespace

bool TableReader::next_record() {
  while (!file_->next(record_)) {
    if (file_index_ + 1 == files_.size()) return false;
    ++file_index_;
    open_file();
  }
  ++rows_in_file_;
  return true;
}

void TableReader::check_width() const {
  const std::size_t width = record_.fields.size(), expected = header().names.size();
  const bool too_many =
      width > expected && std::any_of(record_.fields.begin() + expected, record_.fields.end(),
                                      [](auto& text) { return !text.empty(); });
  if (width >= least_width_ && !too_many) return;
  refuse_row(
      "the row has {} field{}, and the header has {}{}", width, width == 1 ? "" : "s", expected,
      too_many && header().separator == ',' ? " (a number or text with a comma needs quotes)" : "");
}

void TableReader::check_decimal_marks() const {
  const std::optional<TableNumbers::Doubt> doubt = numbers_.doubt();
  if (!doubt || !doubt->contradicted) return;
  fail_at({file_index_, static_cast<std::uint32_t>(doubt->line)},
          fmt::format("the '{}' in {} could mark decimals or thousands, since the table has both "
                      "points and commas (save it without thousands separators)",
                      doubt->mark, doubt->text));
}

template <class Real>
Real TableReader::number(FieldIndex index, bool may_be_infinite) {
  const std::optional<Real> value = numbers_.read<Real>(record_.field(index), record_.line);
  if (!value || (std::isinf(*value) && !may_be_infinite))
    refuse_row("{} must be a finite number, not \"{}\"", header().field_name(*index),
               excerpt(record_.field(index)));
  return *value;
}

/// In the table's one unit. None for a gap, which is a missing value on any axis or, as TRex has
/// it, infinity on all.
std::optional<Vec3d> TableReader::vector(const TablePoint& point, TableColumn (*column_of)(int),
                                         bool as_floats) {
  Vec3d result;
  for (int k = 0; k < dimensions_; ++k) {
    const FieldIndex index = point[column_of(k)];
    result[k] = (as_floats ? number<float>(index, true) : number<double>(index, true)) *
                header().scales[*index];
  }
  if (std::isinf(result[0]) && std::isinf(result[1])) return {};
  for (int k = 0; k < dimensions_; ++k) {
    if (!(std::abs(result[k]) > kFarthest)) continue;
    const std::size_t index = *point[column_of(k)];
    const double farthest = kFarthest / header().scales[index];
    refuse_row("{} must be from -{:g} to {:g}, not {}", excerpt(header().names[index]), farthest,
               farthest, number<double>(index));
  }
  return std::isnan(result[0] + result[1] + result[2]) ? std::nullopt : std::optional(result);
}

std::optional<Vec3d> TableReader::position(const TablePoint& point) {
  const std::optional<Vec3d> at = vector(point, position_column, reads_floats_ && !in_degrees_);
  if (!at) return {};
  if (cutoff_ && point[TableColumn::kConfidence]) {
    // DeepLabCut 3 pads an animal that it didn't find with -1.
    if ((*at)[0] == -1 && (*at)[1] == -1) return {};
    if (number<double>(point[TableColumn::kConfidence], true) < *cutoff_) {
      doubtful_.add(here());
      return {};
    }
  }
  if (!in_degrees_) return at;
  if (std::abs((*at)[0]) > 360 || std::abs((*at)[1]) > 90)
    refuse_row("{} and {} are no longitude and latitude in degrees", (*at)[0], (*at)[1]);
  if (!map_) map_.emplace((*at)[0], (*at)[1]);
  const Vec3d meters = map_->meters_of(*at);
  if (length(meters) > LocalMap::kTrueWithin) far_.add(here());
  return meters;
}

/// Fills `parts_`. False if none of them is there.
bool TableReader::read_parts(const TableAnimal& animal) {
  parts_.clear();
  // Movebank marks its outliers so.
  if (in_degrees_ && lower(field(TableColumn::kVisible)) == "false") return false;
  for (const TablePoint& part : animal.parts) parts_.push_back(position(part));
  return std::any_of(parts_.begin(), parts_.end(), [](auto& part) { return part.has_value(); });
}

std::optional<Vec3d> TableReader::center(std::uint64_t id) {
  if (parts_.size() == 1) return parts_[0];
  if (std::count(parts_.begin(), parts_.end(), std::nullopt) > 0) partial_.add(here());
  return centers_[id].update(parts_);
}

/// The mean over the parts that are there.
std::optional<Vec3f> TableReader::velocity(const TableAnimal& animal) {
  Vec3d sum;
  std::size_t count = 0;
  for (std::size_t i = 0; has(TableColumn::kVx) && i < parts_.size(); ++i)
    if (const std::optional<Vec3d> own = vector(animal.parts[i], velocity_column, true);
        own && parts_[i])
      sum = count++ == 0 ? *own : sum + *own;
  return count == 0 ? std::nullopt : std::optional(Vec3f(sum / static_cast<double>(count)));
}

/// In seconds. NaN if it is missing, or if it makes no sense beside a frame's number, where it
/// harms only those who need it.
double TableReader::time() {
  if (!has(TableColumn::kTime) || (fps_ && has(TableColumn::kStep))) return kUnknown;
  try {
    return time_column_.read({field(TableColumn::kTime), field(TableColumn::kDate),
                              field(TableColumn::kId), record_.line},
                             numbers_);
  } catch (const RowError&) {
    const bool is_needed = !has(TableColumn::kStep) || !choices_.format.empty() ||
                           (!has(TableColumn::kVx) && !reads_floats_);
    if (is_needed) throw;
    return kUnknown;
  }
}

double TableReader::frame_key() {
  const TableColumn column = has(TableColumn::kStep) ? TableColumn::kStep : TableColumn::kTime;
  if (!header().has(column)) return has(column) ? static_cast<double>(rows_in_file_ - 1) : 0;
  const double key = column == TableColumn::kTime ? time() : number<double>(header().index(column));
  if (std::isnan(key) && read_parts(header().animals[0]))
    refuse_row("the row has a position but no {}", header().name(column));
  if (header().second_step && record_.field(header().second_step) != field(column))
    refuse_row(
        "two columns stand for the frame, and they differ (pick one by its number with --columns)");
  return key;
}

/// None for a spot that the tracker has put into no track.
std::optional<std::uint64_t> TableReader::id(const TableAnimal& animal) {
  if (header().is_wide) return parse_id(animal.name, id_names_);
  if (!header().has(TableColumn::kId))
    return kFirstNamedId + id_names_.index_of(names_[file_index_]);
  const std::string_view text = field(TableColumn::kId);
  // Trackers and Movebank leave it empty on purpose. A spreadsheet may mean the id above.
  if (text.empty() && !in_degrees_ &&
      !header().meaning(TableColumn::kId).words.starts_with("track"))
    refuse_row("the row has a position but no id");
  if (is_untracked(text)) return {};
  // ToxTrac numbers the tracks of each arena by themselves.
  if (const std::string_view arena = field(TableColumn::kArena);
      !arena.empty() && arenas_.index_of(arena) > 0 && !reads_floats_)
    return parse_id(fmt::format("{}/{}", arena, text), id_names_);
  return parse_id(text, id_names_);
}

/// Arenas lie side by side in one video, but the animals of two trials never meet.
void TableReader::check_trial(double key) {
  const FieldIndex trial = header().index(TableColumn::kArena);
  if (!trial || reads_floats_ || choices_.has(TableColumn::kArena) ||
      trial == header().index(TableColumn::kSpecies) || header().meanings[*trial].words == "arena")
    return;
  const std::uint32_t own = arenas_.index_of(record_.field(trial));
  if (trials_.emplace(key, own).first->second != own)
    refuse_row(
        "this frame is also in another {0} (measure each with --columns species={0} and "
        "--by-species, or take them as one with arena=none)",
        header().name(TableColumn::kArena));
}

float TableReader::mass() {
  // To trackpy, mass is a spot's brightness.
  if (!header().has(TableColumn::kMass) || !reads_floats_ ||
      header().name(TableColumn::kId) == "particle")
    return 0;
  const auto value = number<float>(header().index(TableColumn::kMass));
  if (value < static_cast<float>(kSmallestValue) || value > kLargestValue)
    refuse_row("mass must be from {:g} to {:g}, not {}", kSmallestValue, kLargestValue,
               excerpt(field(TableColumn::kMass)));
  return std::isnan(value) ? 0 : value;
}

std::shared_ptr<const std::array<float, kTraits>> TableReader::traits() {
  if (trait_fields_.empty()) return nullptr;
  auto values = std::make_shared<std::array<float, kTraits>>();
  for (const auto& [trait, index] : trait_fields_) {
    const auto value = number<float>(index);
    if (!takes(trait, value)) refuse_row("{}", trait_refusal(trait, value));
    (*values)[index_of(trait)] = value;
  }
  return values;
}

void TableReader::add_row(TableFrame& frame, const TableAnimal& animal) {
  const auto skip = [&](Tally& reason) {
    ++frame.skipped;
    reason.add(here());
  };
  const std::uint64_t index = has(TableColumn::kId) ? 0 : rows_in_frame_[frame.key]++;
  if (!read_parts(animal)) return skip(skipped_);
  const std::optional<std::uint64_t> own = has(TableColumn::kId) ? id(animal) : index;
  if (!own) return skip(untracked_);
  const std::optional<Vec3d> at = center(*own);
  if (!at) return skip(shifted_);

  TableRow& row = frame.rows.emplace_back();
  row.line = here();
  row.id = *own;
  row.time = has(TableColumn::kStep) ? time() : has(TableColumn::kTime) ? frame.key : kUnknown;
  // A scene may have two species that differ only in their Unicode form, and a start keeps them.
  const std::string_view species = unguarded(field(TableColumn::kSpecies));
  row.species = reads_floats_ ? species_.index_of(species) : species_.index_of_normalized(species);
  if (reads_states_) row.state = states_.index_of(unguarded(field(TableColumn::kState)));
  row.mass = mass();
  row.traits = traits();
  for (std::size_t i = 0; i < mark_fields_.size(); ++i)
    for (const char letter : record_.field(mark_fields_[i]))
      row.marks[i] = row.marks[i] * 131 + static_cast<unsigned char>(letter);
  row.position = *at;
  row.velocity = velocity(animal);
}

std::optional<TableFrame> TableReader::read_frame() {
  std::optional<TableFrame> frame;
  for (; has_record_; has_record_ = next_record()) {
    check_width();
    const double key = frame_key();
    if (std::isnan(key)) {
      skipped_.add(here());
      continue;
    }
    if (!frame) frame = TableFrame{key, {}, 0};
    if (key != frame->key) break;
    check_trial(key);
    for (const TableAnimal& animal : header().animals) add_row(*frame, animal);
  }
  check_decimal_marks();
  return frame;
}

std::optional<TableFrame> TableReader::next_frame() {
  try {
    return read_frame();
  } catch (const RowError& error) {
    fail_at(here(), error.what());
  }
}

}  // namespace volery
