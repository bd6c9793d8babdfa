// Turns a table's fields into rows of animals.
#include "tracks/table_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "tracks/csv.hpp"

namespace volery {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

}  // namespace

std::uint32_t NameList::index_of(std::string_view name) {
  if (const auto known = places_.find(name); known != places_.end()) return known->second;
  names_.emplace_back(name);
  return places_[names_.back()] = static_cast<std::uint32_t>(names_.size() - 1);
}

void TableReader::count(Tally& tally) const {
  if (tally.count++ == 0) tally.first = here();
}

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
  fail_at(here(), fmt::format("the row has {} field{}, and the header has {}{}", width,
                              width == 1 ? "" : "s", expected,
                              too_many && header().separator == ','
                                  ? " (a number or text with a comma needs quotes)"
                                  : ""));
}

void TableReader::check_decimal_marks() const {
  const std::optional<TableNumbers::Doubt> doubt = numbers_.doubt();
  if (!doubt || !doubt->contradicted) return;
  fail_at({file_index_, static_cast<std::uint32_t>(doubt->line)},
          fmt::format("the '{}' in {} could mark decimals or thousands, since the table has both "
                      "points and commas (save it without thousands separators)",
                      doubt->mark, doubt->text));
}

std::string_view TableReader::field(TableHeader::Index index) const {
  return index && *index < record_.fields.size() ? record_.fields[*index] : std::string_view();
}

template <class Real>
Real TableReader::number(TableHeader::Index index, bool may_be_infinite) {
  const std::optional<Real> value = numbers_.read<Real>(field(index), record_.line);
  if (!value || (std::isinf(*value) && !may_be_infinite))
    fail_at(here(), fmt::format("{} must be a finite number, not \"{}\"",
                                excerpt(header().names[*index]), excerpt(field(index))));
  return *value;
}

/// None for a gap, which is a missing value on any axis or, as TRex has it, infinity on all.
std::optional<Vec3d> TableReader::vector(const TableHeader::Point& point, bool as_floats) {
  Vec3d result;
  for (int k = 0; k < dimensions_; ++k)
    result[k] = as_floats ? number<float>(point[k], true) : number<double>(point[k], true);
  if (std::isinf(result[0]) && std::isinf(result[1])) return {};
  for (int k = 0; k < dimensions_; ++k)
    if (std::abs(result[k]) > kFarthest)
      fail_at(here(), fmt::format("{} must be from -{:g} to {:g}, not {}",
                                  excerpt(header().names[*point[k]]), kFarthest, kFarthest,
                                  number<double>(point[k])));
  return std::isnan(result[0] + result[1] + result[2]) ? std::nullopt : std::optional(result);
}

std::optional<Vec3d> TableReader::position(const TableHeader::Animal& animal) {
  // Movebank marks its outliers so.
  if (header().in_degrees && lower(field(TableColumn::kVisible)) == "false") return {};
  std::optional<Vec3d> sum;
  std::size_t seen = 0;
  for (const TableHeader::Point& part : animal.parts) {
    const std::optional<Vec3d> at = vector(part, reads_floats_ && !header().in_degrees);
    if (at) sum = seen++ == 0 ? *at : *sum + *at;
  }
  if (!sum) return {};
  if (seen < animal.parts.size()) count(partial_);
  const Vec3d mean = *sum / static_cast<double>(seen);
  if (!header().in_degrees) return mean;
  if (std::abs(mean[0]) > 360 || std::abs(mean[1]) > 90)
    fail_at(here(),
            fmt::format("{} and {} are no longitude and latitude in degrees", mean[0], mean[1]));
  if (!map_) map_.emplace(mean[0], mean[1]);
  const Vec3d meters = map_->meters_of(mean);
  if (length(meters) > LocalMap::kTrueWithin) count(far_);
  return meters;
}

/// In seconds. NaN if it is missing, or if it makes no sense beside a frame's number, where it
/// harms only those who need it.
double TableReader::time() {
  if (!has(TableColumn::kTime)) return kUnknown;
  const std::string_view text = field(TableColumn::kTime);
  if (const std::optional<double> date = seconds_of_date(text)) return *date;
  const std::optional<double> value = numbers_.read<double>(text, record_.line);
  if (!has(TableColumn::kStep) && (!value || std::isinf(*value)))
    fail_at(
        here(),
        fmt::format("{} must be a finite number or a date such as 2020-05-31 06:00:00, not \"{}\"",
                    header().name(TableColumn::kTime), excerpt(text)));
  if (!header().time_unit.empty())
    return value.value_or(kUnknown) * *seconds_in(header().time_unit);
  if (value > 1e11 && !fps_ && !has(TableColumn::kVx))
    fail_at(
        here(),
        fmt::format("{} is {}, which is hardly in seconds (give its unit, as in --columns unit=ms)",
                    header().name(TableColumn::kTime), excerpt(text)));
  return value.value_or(kUnknown);
}

double TableReader::frame_key() {
  const TableColumn column = has(TableColumn::kStep) ? TableColumn::kStep : TableColumn::kTime;
  if (!header().has(column)) return has(column) ? static_cast<double>(rows_in_file_ - 1) : 0;
  const double key = column == TableColumn::kTime ? time() : number<double>(header().index(column));
  if (std::isnan(key) && position(header().animals[0]))
    fail_at(here(), fmt::format("the row has a position but no {}", header().name(column)));
  if (header().second_step && field(header().second_step) != field(column))
    fail_at(
        here(),
        "two columns stand for the frame, and they differ (pick one by its number with --columns)");
  return key;
}

std::uint64_t TableReader::id_of(std::string_view text) {
  const std::optional<double> value = numbers_.read<double>(text, record_.line);
  if (!value || !std::isfinite(*value)) return kFirstNamedId + id_names_.index_of(text);
  if (*value < 0 || *value >= kFirstNamedId || *value != std::floor(*value))
    fail_at(here(), fmt::format("id must be a name or a whole number from 0 to {}, not {}",
                                kFirstNamedId - 1, excerpt(text)));
  return static_cast<std::uint64_t>(*value);
}

/// None for a spot that the tracker has put into no track.
std::optional<std::uint64_t> TableReader::id(const TableHeader::Animal& animal) {
  if (header().is_wide) return id_of(animal.name);
  if (!header().has(TableColumn::kId))
    return kFirstNamedId + id_names_.index_of(names_[file_index_]);
  const std::string_view text = field(TableColumn::kId);
  if ((text.empty() || text == "None") &&
      lower(header().name(TableColumn::kId)).starts_with("track"))
    return {};
  if (text.empty()) fail_at(here(), "the row has a position but no id");
  // ToxTrac numbers the tracks of each arena by themselves.
  if (const std::string_view arena = field(TableColumn::kArena);
      !arena.empty() && arenas_.index_of(arena) > 0 && !reads_floats_)
    return id_of(fmt::format("{}/{}", arena, text));
  return id_of(text);
}

float TableReader::mass() {
  // To trackpy, mass is a spot's brightness.
  if (!header().has(TableColumn::kMass) || !reads_floats_ ||
      header().name(TableColumn::kId) == "particle")
    return 0;
  const auto value = number<float>(header().index(TableColumn::kMass));
  if (value < static_cast<float>(kSmallestValue) || value > kLargestValue)
    fail_at(here(), fmt::format("mass must be from {:g} to {:g}, not {}", kSmallestValue,
                                kLargestValue, excerpt(field(TableColumn::kMass))));
  return std::isnan(value) ? 0 : value;
}

std::shared_ptr<const std::array<float, kTraits>> TableReader::traits() {
  if (trait_fields_.empty()) return nullptr;
  auto values = std::make_shared<std::array<float, kTraits>>();
  for (const auto& [trait, index] : trait_fields_) {
    const auto value = number<float>(index);
    if (!takes(trait, value)) fail_at(here(), trait_refusal(trait, value));
    (*values)[index_of(trait)] = value;
  }
  return values;
}

void TableReader::add_row(TableFrame& frame, const TableHeader::Animal& animal) {
  const std::uint64_t index = has(TableColumn::kId) ? 0 : rows_in_frame_[frame.key]++;
  const std::optional<Vec3d> at = position(animal);
  const std::optional<std::uint64_t> own = at && has(TableColumn::kId) ? id(animal) : index;
  if (!at || !own) {
    ++frame.skipped;
    return count(at ? untracked_ : skipped_);
  }
  TableRow& row = frame.rows.emplace_back();
  row.line = here();
  row.id = *own;
  row.time = has(TableColumn::kStep) ? time() : has(TableColumn::kTime) ? frame.key : kUnknown;
  row.species = species_.index_of(unguarded(field(TableColumn::kSpecies)));
  if (reads_states_) row.state = states_.index_of(unguarded(field(TableColumn::kState)));
  row.mass = mass();
  row.traits = traits();
  for (std::size_t i = 0; i < mark_fields_.size(); ++i)
    for (const char letter : field(mark_fields_[i]))
      row.marks[i] = row.marks[i] * 131 + static_cast<unsigned char>(letter);
  row.position = *at;
  if (!has(TableColumn::kVx)) return;
  const TableHeader::Point axes{header().index(TableColumn::kVx), header().index(TableColumn::kVy),
                                header().index(TableColumn::kVz)};
  if (const std::optional<Vec3d> velocity = vector(axes, true)) row.velocity = Vec3f(*velocity);
}

std::optional<TableFrame> TableReader::next_frame() {
  std::optional<TableFrame> frame;
  for (; has_record_; has_record_ = next_record()) {
    check_width();
    const double key = frame_key();
    if (std::isnan(key)) {
      count(skipped_);
      continue;
    }
    if (!frame) frame = TableFrame{key, {}, 0};
    if (key != frame->key) break;
    for (const TableHeader::Animal& animal : header().animals) add_row(*frame, animal);
  }
  check_decimal_marks();
  return frame;
}

}  // namespace volery
