#include "tracks/column_guesses.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "io/table_numbers.hpp"
#include "tracks/animal_ids.hpp"
#include "tracks/time_text.hpp"
#include "tracks/words.hpp"

namespace volery {
namespace {

/// NaN for a text.
std::vector<double> sampled_numbers(const TableFile& file, std::size_t field) {
  std::vector<double> numbers;
  for (const TableFile::Record& record : file.sample())
    numbers.push_back(TableNumbers()
                          .read<double>(record.field(field), 0)
                          .value_or(std::numeric_limits<double>::quiet_NaN()));
  return numbers;
}

std::size_t count_values(const TableFile& file, FieldIndex field) {
  std::set<std::string_view> values;
  for (const TableFile::Record& record : file.sample()) values.insert(record.field(field));
  return values.size();
}

/// Whether its values come again from frame to frame, and hardly ever within one.
bool acts_as_id(const TableFile& file, std::size_t field) {
  const TableHeader& header = file.header;
  const FieldIndex frame =
      header.index(header.has(TableColumn::kStep) ? TableColumn::kStep : TableColumn::kTime);
  std::set<std::string_view> ids;
  std::set<std::array<std::string_view, 3>> places;
  std::size_t rows = 0;
  for (const TableFile::Record& record : file.sample()) {
    if (is_untracked(record.field(field))) continue;
    ids.insert(record.field(field));
    places.insert(
        {record.field(field), record.field(frame), record.field(header.index(TableColumn::kDate))});
    ++rows;
  }
  return ids.size() < places.size() && 10 * places.size() >= 9 * rows;
}

}  // namespace

void guess_id(TableFile& file) {
  TableHeader& header = file.header;
  const FieldIndex best = header.index(TableColumn::kId);
  if (header.is_wide || (best && count_values(file, best) < file.sample().size())) return;
  std::vector<std::size_t> known, others;
  for (std::size_t field = 0; field < header.names.size(); ++field) {
    const ColumnName& name = header.meanings[field];
    if (header.knows(field) || (!name.is(TableColumn::kId) && !name.words.ends_with(" id")))
      continue;
    if (known.size() + others.size() == 16) return;  // So many leave nothing to guess by.
    if (acts_as_id(file, field)) (name.column ? known : others).push_back(field);
  }
  const auto by_rank = [&](std::size_t a, std::size_t b) {
    return header.meanings[a].rank < header.meanings[b].rank;
  };
  if (!known.empty()) {
    header.indices[TableColumn::kId] = *std::min_element(known.begin(), known.end(), by_rank);
  } else if (others.size() == 1 && count_values(file, others[0]) > 1) {
    header.indices[TableColumn::kId] = others[0];
  }
}

void guess_time(TableFile& file) {
  TableHeader& header = file.header;
  if (header.has(TableColumn::kTime) || header.has(TableColumn::kStep) ||
      count_values(file, header.index(TableColumn::kDate)) < 2)
    return;
  header.indices[TableColumn::kTime] = header.index(TableColumn::kDate);
  header.drop(TableColumn::kDate);
}

bool has_gaps_in_z(const TableFile& file) {
  const std::vector<double> x = sampled_numbers(file, *file.header.index(TableColumn::kX));
  const std::vector<double> z = sampled_numbers(file, *file.header.index(TableColumn::kZ));
  return !std::equal(x.begin(), x.end(), z.begin(), [](double along, double up) {
    return !std::isfinite(along) || !std::isnan(up);
  });
}

std::vector<std::size_t> possible_ids(const TableFile& file) {
  const TableHeader& header = file.header;
  std::vector<std::size_t> fields;
  for (std::size_t field = 0; field < header.names.size(); ++field) {
    if (header.knows(field)) continue;
    const std::vector<double> numbers = sampled_numbers(file, field);
    const std::size_t values = count_values(file, field);
    if (std::none_of(numbers.begin(), numbers.end(), [](double x) { return x > std::floor(x); }) &&
        (header.meanings[field].hints_at_id() || (values > 1 && values < numbers.size())))
      fields.push_back(field);
  }
  std::stable_partition(fields.begin(), fields.end(),
                        [&](std::size_t field) { return header.meanings[field].hints_at_id(); });
  return fields;
}

FieldIndex possible_frame(const TableFile& file, bool has_frame_per_row) {
  const TableHeader& header = file.header;
  for (std::size_t field = 0; field < header.names.size(); ++field) {
    const ColumnName& name = header.meanings[field];
    if (header.knows(field) || name.hints_at_id() || count_values(file, field) < 2) continue;
    // Many a program numbers its rows in a column with no name, or with one of these.
    const bool is_index = is_among(",index,unnamed 0,x,x 1,x 2", name.words);
    if ((is_index || name.hints_at_time()) && TimeParser().parse(file.sample()[0].field(field)))
      return field;

    std::vector<double> values = sampled_numbers(file, field);
    const std::size_t rows = values.size();
    values.erase(std::unique(values.begin(), values.end()), values.end());
    const auto all_steps = [&](auto holds) {
      // A table that is sorted by animal starts over.
      return std::adjacent_find(values.begin(), values.end(), [&](double a, double b) {
               return b != values[0] && !holds(b - a);
             }) == values.end();
    };
    if (values.size() < 2 || (is_index && !has_frame_per_row)) continue;
    if (has_frame_per_row && values.size() == rows &&
        all_steps([](double step) { return step == 1; }))
      continue;
    if ((is_index || name.hints_at_time()) && all_steps([](double step) { return step > 0; }))
      return field;
    const double first = values[1] - values[0];
    const bool rises_enough = values.size() > 2 ? values[2] > values[1] : rows > 2;
    if (first > 0 && rises_enough &&
        all_steps([&](double step) { return std::abs(step - first) <= 0.1 * first; }))
      return field;
  }
  return {};
}

}  // namespace volery
