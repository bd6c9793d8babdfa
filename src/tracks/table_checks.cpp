#include "tracks/table_checks.hpp"

#include "base/text.hpp"
#include "tracks/table_frames.hpp"

namespace volery {
namespace {

bool is_placeholder(Vec3d at) { return at[0] == at[1] && (at[0] == 0 || at[0] == -1); }

}  // namespace

void MatchCheck::add(const TableFrame& frame, const TableFrame& previous,
                     const TableReader& table) {
  by_order_ = check_order(frame, previous, table) || by_order_;
  if (!table.has(TableColumn::kId) || table.has(TableColumn::kVx)) return;
  if (!previous.rows.empty()) rows_ += frame.rows.size();
  for (const TableRow& row : frame.rows) {
    if (const TableRow* before = row_before(row, frame, previous, table)) {
      ++matched_;
      if (is_placeholder(before->position)) continue;
      Moves& moves = is_placeholder(row.position) ? to_placeholder_ : elsewhere_;
      ++moves.count;
      moves.length += length(row.position - before->position);
    }
    if (matched_ == 0 && !recurs_) recurs_ = !ids_.insert(row.id).second;
  }
}

void MatchCheck::check(const TableReader& table) const {
  if (matched_ == 0 && recurs_) refuse_own_clocks(table);
}

void MatchCheck::warn(const TableReader& table, std::vector<std::string>& warnings) const {
  if (by_order_) warnings.push_back(order_warning(table));
  if (to_placeholder_.length * elsewhere_.count > 10 * elsewhere_.length * to_placeholder_.count)
    warnings.push_back(
        fmt::format("{}: animals jump {} times to 0, 0 or -1, -1, which spoils their speeds (if "
                    "those are lost, leave their positions empty)",
                    table.name(), to_placeholder_.count));
  if (2 * matched_ < rows_)
    warnings.push_back(
        fmt::format("{}: only {} of {} rows have their animal in the frame before (check the id, "
                    "or give --resample SECONDS for animals with clocks of their own)",
                    table.name(), matched_, rows_));
}

void VelocityCheck::add(const TableFrame& frame, const TableFrame& previous,
                        const TableReader& table) {
  if (!table.checks_velocities() || (!table.fps() && !table.has(TableColumn::kTime))) return;
  const double frames = table.has(TableColumn::kStep) ? frame.key - previous.key : 1;
  for (const TableRow& row : frame.rows) {
    const TableRow* before = row_before(row, frame, previous, table);
    if (!before || !before->velocity || !row.velocity) continue;
    const double seconds = table.fps() ? frames / *table.fps() : row.time - before->time;
    const Vec3d move = (row.position - before->position) / seconds;
    const Vec3d given = (Vec3d(*row.velocity) + Vec3d(*before->velocity)) / 2.0;
    const double moved = length(move), said = length(given);
    if (!(seconds > 0 && moved > 0 && said > 0)) continue;
    ++rows_;
    if (dot(move, given) < 0.5 * moved * said || (said < 2 * moved && moved < 2 * said)) continue;
    ++(said > moved ? longer_ : shorter_);
    moves_ += moved;
    velocities_ += said;
  }
}

void VelocityCheck::check(const TableReader& table) const {
  // By chance, a third of all velocities are within 60 degrees of their moves.
  constexpr std::size_t kMinRows = 4;
  if (rows_ < kMinRows || 5 * std::max(longer_, shorter_) <= 3 * rows_) return;
  const TableHeader& header = table.header();
  fail(
      "{}: the velocities are {:.3g} times the moves per second, so the units differ (give theirs "
      "in "
      "the header, as in \"vx (mm/min)\", or take the moves with --columns vx=none, or the "
      "velocities as they are with vx={})",
      table.name(), velocities_ / moves_, header.name(TableColumn::kVx));
}

void check_repeats(const TableReader& table, std::size_t rows) {
  if (table.repeats() > std::max<std::size_t>(1, rows / 10))
    fail(
        "{}: {} of {} rows repeat the time of another row of their animal (check the id and that "
        "the times have all their digits, or give --resample SECONDS to keep the first of each)",
        table.name(), table.repeats(), rows + table.repeats());
}

}  // namespace volery
