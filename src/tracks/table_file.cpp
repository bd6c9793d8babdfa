#include "tracks/table_file.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "io/paths.hpp"
#include "io/table_numbers.hpp"
#include "tracks/csv.hpp"
#include "tracks/header_rows.hpp"
#include "tracks/units.hpp"

namespace volery {
namespace {

constexpr std::size_t kSampledFields = 20'000, kMaxHeaderRows = 6;
constexpr std::size_t kMaxTitleLines = 1000;
constexpr std::size_t kMaxLabelRows = 3;
constexpr std::size_t kMaxLinesInRecord = 100;
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

bool is_blank(const std::string& field) { return field.empty(); }

/// Remarks begin with "# ", since an id or a spreadsheet's #N/A may begin with "#" too.
bool is_remark(std::string_view line) {
  return line == "#" || line.starts_with("# ") || line.starts_with("```");
}

/// Whether a row under the header holds labels, such as units: words where numbers belong, and
/// nothing like a number in the columns that are read.
bool is_label_row(const std::vector<std::string>& fields, const TableHeader& header) {
  bool has_word = false;
  for (std::size_t i = 0; i < std::min(fields.size(), header.names.size()); ++i) {
    if (!header.knows(i)) continue;
    const std::optional<double> value = TableNumbers().read<double>(fields[i], 0);
    if (!std::isnan(value.value_or(kNan)) || fields[i].find_first_of("0123456789") == 0)
      return false;
    has_word |=
        !value && (header.meanings[i].is_position() || header.index(TableColumn::kStep) == i ||
                   header.index(TableColumn::kTime) == i || header.index(TableColumn::kX) == i);
  }
  return has_word;
}

/// From a remark such as PeTrack's "# framerate: 25 fps".
std::optional<double> frame_rate_in(std::string_view line) {
  const std::size_t colon = line.find_first_of(":=");
  if (!line.starts_with('#') || colon > 20) return {};
  const std::string key = ColumnName(line.substr(0, colon)).words;
  if (key != "framerate" && key != "frame rate" && key != "fps") return {};
  const std::string_view rest = trim(line.substr(colon + 1));
  const double rate =
      TableNumbers().read<double>(rest.substr(0, rest.find_first_of(" fH")), 0).value_or(0);
  return rate >= 1e-9 && rate <= 1e9 ? std::optional(rate) : std::nullopt;
}

}  // namespace

TableFile::TableFile(const std::filesystem::path& file, const ColumnChoices& choices)
    : name_(path_to_utf8(file)), lines_(file) {
  find_header(choices);
  if (!header.fault.empty()) fail("{}:{}: {}", name_, header_line, header.fault);
  for (Record record; sample_.size() * header.names.size() < kSampledFields && read(record);)
    sample_.push_back(record);
}

// A title can look like a header, so the last such line above the rows counts, unless it only
// repeats the header in other words. A remark never displaces a plain line.
void TableFile::find_header(const ColumnChoices& choices) {
  std::vector<std::string> above, header_fields, above_header;
  std::string first_text;
  std::size_t label_rows = 0;
  while (sample_.empty() && (header_line > 0 || lines_.line() < kMaxTitleLines)) {
    const std::optional<std::string_view> line = lines_.next();
    if (!line) break;
    if (first_text.empty()) first_text = excerpt(trim(*line));
    if (!fps) fps = frame_rate_in(*line);
    std::optional<TableHeader> found = parse_header(*line, above, choices);
    const bool is_settled = header_line > 0 && !is_remark(header_text_) && header.fault.empty();
    if (found && !(is_settled && (is_remark(*line) || found->is_first_row ||
                                  found->names.size() == header.names.size()))) {
      header = std::move(*found);
      header_text_ = header.is_first_row ? "" : *line;
      header_line = lines_.line();
      split_record(header_text_, header.separator, header_fields);
      above_header = above;
      if (!header.is_first_row) continue;
    }
    if (above.size() == kMaxHeaderRows) above.erase(above.begin());
    above.emplace_back(*line);
    Record record;
    if (header_line == 0 || !cut(*line, record)) continue;
    if (record.line <= header_line + kMaxLabelRows &&
        take_lower_row(above.back(), record.fields, header_fields, above_header)) {
      header =
          match_header(header_fields, header.separator, above_header, choices).value_or(header);
      continue;
    }
    if (label_rows == kMaxLabelRows || !is_label_row(record.fields, header)) {
      sample_.push_back(std::move(record));
      continue;
    }
    if (label_rows++ == 0)
      warnings.push_back(
          fmt::format("{}:{}: skipped a row of labels under the header", name_, record.line));
    take_labels(record);
  }
  if (first_text.empty()) fail("{}: the file is empty (expected a table with x and y)", name_);
  if (header_line == 0)
    fail(
        "{}: no row names the columns x and y{} (the file begins \"{}\"; say which is which, as in "
        "--columns frame=1,x=2,y=3)",
        name_, !choices.has(TableColumn::kX) ? "" : " as --columns has them", first_text);
}

/// Such a row may hold the units, as "(sec)" or "ms".
void TableFile::take_labels(const Record& labels) {
  for (std::size_t i = 0; i < std::min(labels.fields.size(), header.meanings.size()); ++i) {
    ColumnName label(labels.fields[i]);
    const std::string bare = lower(labels.fields[i]);
    const std::optional<VelocityUnit> rate = parse_velocity_unit(bare);
    // Without brackets, a word is a unit only if it is a known one, or if the time would
    // otherwise be taken for seconds.
    const bool is_under_time = header.index(TableColumn::kTime) == i &&
                               !header.has(TableColumn::kStep) && header.meanings[i].unit.empty() &&
                               !label.column && !label.words.empty();
    if (label.unit.empty() &&
        (is_length_unit(bare) || (rate && !rate->time.empty()) || is_under_time))
      label.unit = bare;
    if (!label.unit.empty()) header.meanings[i].unit = label.unit;
  }
}

/// Takes the record that starts on this line. False if it holds no data.
bool TableFile::cut(std::string_view line, Record& record) {
  record.line = lines_.line();
  if (is_remark(line) || line == header_text_) return false;  // joined files repeat the header
  std::string joined;
  while (!split_record(line, header.separator, record.fields)) {
    joined = std::string(line) + '\n';
    const std::optional<std::string_view> more = lines_.next();
    if (!more || lines_.line() - record.line > kMaxLinesInRecord)
      fail("{}:{}: a quote opens here and is never closed", name_, record.line);
    line = joined += *more;
  }
  return !std::all_of(record.fields.begin(), record.fields.end(), is_blank);
}

bool TableFile::read(Record& record) {
  while (const std::optional<std::string_view> line = lines_.next())
    if (cut(*line, record)) return true;
  return false;
}

bool TableFile::next(Record& record) {
  if (sample_.empty()) return read(record);
  record = std::move(sample_.front());
  sample_.pop_front();
  return true;
}

}  // namespace volery
