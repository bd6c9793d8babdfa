#include "tracks/resample.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace volery {
namespace {

/// Takes rows in the order of their times.
double longest_bridge(const std::vector<TableRow>& rows) {
  std::vector<double> intervals(rows.size() - 1);
  for (std::size_t i = 0; i < intervals.size(); ++i) intervals[i] = rows[i + 1].time - rows[i].time;
  if (intervals.empty()) return 0;
  const auto median = intervals.begin() + (std::ssize(intervals) - 1) / 2;
  std::nth_element(intervals.begin(), median, intervals.end());
  return 2.5 * *median;
}

std::map<std::uint64_t, std::vector<TableRow>> by_animal(std::map<double, TableFrame> frames,
                                                         TableReader& table) {
  std::map<std::uint64_t, std::vector<TableRow>> animals;
  for (double index = 0; !frames.empty(); ++index) {
    TableFrame frame = std::move(frames.extract(frames.begin()).mapped());
    for (TableRow& row : frame.rows) {
      if (table.fps())
        row.time = (table.has(TableColumn::kStep) ? frame.key : index) / *table.fps();
      std::vector<TableRow>& rows = animals[row.id];
      if (!std::isfinite(row.time) || (!rows.empty() && row.time < rows.back().time))
        table.fail_at(row.line, "--resample needs times that rise, from a column or from --fps");
      if (!rows.empty() && row.time == rows.back().time) {
        table.note_repeat(row.line, row.position == rows.back().position);
      } else {
        rows.push_back(row);
      }
    }
  }
  return animals;
}

}  // namespace

std::map<double, TableFrame> resampled(std::map<double, TableFrame> frames, TableReader& table,
                                       double seconds) {
  constexpr double kMaxPerInterval = 1000;
  std::map<double, TableFrame> made;
  for (const auto& [id, rows] : by_animal(std::move(frames), table)) {
    const double longest = longest_bridge(rows);
    if (longest > 2.5 * kMaxPerInterval * seconds ||
        std::max(-rows[0].time, rows.back().time) > 1e15 * seconds)
      fail("{}: --resample {:g} is too fine for the times of id {}", table.name(), seconds,
           table.id_text(id));
    double next = -std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const bool bridges = i + 1 < rows.size() && rows[i + 1].time - rows[i].time <= longest;
      const TableRow &from = rows[i], &to = rows[i + bridges];
      // A time that is a multiple but for rounding counts as one.
      const double slack = 1e-6 + 1e-15 * std::abs(from.time / seconds);
      for (next = std::max(next, std::ceil(from.time / seconds - slack)) + 0.0;
           next <= to.time / seconds + slack; ++next) {
        TableFrame& frame = made[next];
        frame.key = next;
        TableRow& row = frame.rows.emplace_back(from);
        row.velocity.reset();
        if (bridges)
          row.position += (to.position - from.position) *
                          ((next * seconds - from.time) / (to.time - from.time));
      }
    }
  }
  table.note_resampling(seconds);
  return made;
}

}  // namespace volery
