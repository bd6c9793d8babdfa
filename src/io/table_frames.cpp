#include "io/table_frames.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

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

void sort_by_id(TableFrame& frame, const TableReader& table) {
  std::stable_sort(frame.rows.begin(), frame.rows.end(),
                   [](const TableRow& a, const TableRow& b) { return a.id < b.id; });
  for (std::size_t i = 1; i < frame.rows.size(); ++i) {
    const TableRow& row = frame.rows[i];
    if (row.id != frame.rows[i - 1].id) continue;
    table.fail_at(row.line, fmt::format("id {} is also on line {}, in the same frame",
                                        table.id_text(row.id), frame.rows[i - 1].line));
  }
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
                                      std::optional<double> fps, const TableReader& table) {
  if (fps) return frames / *fps;
  if (!table.has(TableColumn::kTime)) return {};
  const double seconds = row.time - before.time;
  if (!(seconds > 0) || std::isinf(seconds))
    table.fail_at(row.line, fmt::format("time must be a number of seconds, later here than on "
                                        "line {} (or give the frame rate with --fps)",
                                        before.line));
  return seconds;
}

}  // namespace volery
