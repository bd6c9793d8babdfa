#include "tracks/table_frames.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "tracks/resample.hpp"

namespace volery {

void append(TableFrame& frame, TableFrame more) {
  frame.key = more.key;
  frame.skipped += more.skipped;
  if (frame.rows.empty()) {
    frame.rows = std::move(more.rows);
  } else {
    frame.rows.insert(frame.rows.end(), more.rows.begin(), more.rows.end());
  }
}

void sort_by_id(TableFrame& frame, TableReader& table) {
  std::vector<TableRow>& rows = frame.rows;
  std::stable_sort(rows.begin(), rows.end(),
                   [](const TableRow& a, const TableRow& b) { return a.id < b.id; });
  const auto repeats = [&](const TableRow& first, const TableRow& row) {
    if (row.id != first.id) return false;
    const bool has_step = table.has(TableColumn::kStep);
    if (has_step ? row.position != first.position : !table.has(TableColumn::kTime))
      table.fail_at(
          row.line,
          fmt::format(
              "id {} is also on {}, in the same frame{}", table.id_text(row.id),
              table.line_text(first.line),
              has_step ? "" : " (if a column has the frame or the time, name it with --columns)"));
    table.note_repeat(row.line, row.position == first.position);
    return true;
  };
  std::size_t kept = 0;
  for (std::size_t i = 0; i < rows.size(); ++i)
    if (kept == 0 || !repeats(rows[kept - 1], rows[i])) std::swap(rows[kept++], rows[i]);
  rows.resize(kept);
}

const TableRow* row_before(const TableRow& row, const TableFrame& frame, const TableFrame& previous,
                           const TableReader& table) {
  const std::vector<TableRow>& rows = previous.rows;
  // Without ids a row is known only by its place, which means nothing if the frames differ.
  if (!table.has(TableColumn::kId) &&
      rows.size() + previous.skipped != frame.rows.size() + frame.skipped)
    return nullptr;
  const auto before =
      std::lower_bound(rows.begin(), rows.end(), row.id,
                       [](const TableRow& other, std::uint64_t id) { return other.id < id; });
  return before != rows.end() && before->id == row.id ? &*before : nullptr;
}

std::optional<double> seconds_between(const TableRow& before, const TableRow& row, double frames,
                                      const TableReader& table) {
  if (table.fps()) return frames / *table.fps();
  if (!table.has(TableColumn::kTime)) return {};
  const double seconds = row.time - before.time;
  if (!(seconds > 0) || std::isinf(seconds))
    table.fail_at(row.line, fmt::format("time must be a number of seconds, later here than on "
                                        "{} (or give the frame rate with --fps)",
                                        table.line_text(before.line)));
  return seconds;
}

bool check_order(const TableFrame& frame, const TableFrame& previous, const TableReader& table) {
  if (table.has(TableColumn::kId) || table.has(TableColumn::kVx) || previous.rows.empty() ||
      std::max(frame.rows.size(), previous.rows.size()) < 2)
    return false;
  for (std::size_t mark = 0; mark < table.mark_names().size(); ++mark) {
    std::set<std::uint32_t> before, now;
    for (const TableRow& row : previous.rows) before.insert(row.marks[mark]);
    std::size_t known = 0;
    bool differs = false;
    for (const TableRow& row : frame.rows) {
      known += now.insert(row.marks[mark]).second && before.contains(row.marks[mark]);
      const TableRow* matched = row_before(row, frame, previous, table);
      differs = differs || !matched || matched->marks[mark] != row.marks[mark];
    }
    const bool is_id = before.size() == previous.rows.size() && now.size() == frame.rows.size() &&
                       5 * known >= 4 * std::min(before.size(), now.size());
    if (is_id && differs && known > 0)
      table.fail_at(
          frame.rows[0].line,
          fmt::format(
              "the column \"{0}\" looks like an id, and by it the rows are in another order than "
              "in the frame before (say --columns id={0}, or id=none to match them by their order)",
              table.mark_names()[mark]));
  }
  return true;
}

std::string order_warning(const TableReader& table) {
  return table.name() +
         ": matched the rows of frames by their order, as no column is known to be an id (name one "
         "with --columns)";
}

void refuse_own_clocks(const TableReader& table) {
  fail(
      "{}: no animal is in two frames in a row, so none has a velocity (if each has a clock of its "
      "own, give --resample SECONDS)",
      table.name());
}

std::map<double, TableFrame> all_frames(TableReader& table, FrameTimes& times,
                                        std::optional<double> resample) {
  std::map<double, TableFrame> frames;
  while (std::optional<TableFrame> part = table.next_frame()) {
    TableFrame& frame = frames[part->key];
    append(frame, std::move(*part));
  }
  for (auto& [key, frame] : frames) {
    sort_by_id(frame, table);
    times.add(frame, table);
  }
  times.settle(table);
  for (auto& [key, frame] : frames) times.even_out(frame);
  if (resample) return resampled(std::move(frames), table, *resample);
  return frames;
}

}  // namespace volery
