// Takes a world's state out and puts one in. A snapshot may come from a file, so none is trusted.
#include "world/snapshot.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "world/engine.hpp"

namespace volery {
namespace {

constexpr std::uint64_t kMostSteps = std::uint64_t{1} << 62;
constexpr float kFastest = 1e18F;  // a squared speed still fits a float

Snapshot::Table table_of(const Flock& flock, const Rows& rows, const Runner& runner) {
  std::vector<std::uint32_t> slots(flock.size());
  Snapshot::Table table{std::vector<Id>(flock.size()), {}};
  for (std::uint32_t slot = 0; slot < flock.size(); ++slot)
    slots[rows.of_species(flock.ids()[slot])] = slot;
  for (int column = 0; column < kColumns; ++column)
    if (flock.keeps(column) && column != kReach) table.columns[column].emplace(flock.size());
  runner.for_ranges(flock.size(), 32768, [&](Range part) {
    const auto gather = [&](const auto* from, auto* to) {
      for (std::uint32_t row = part.begin; row < part.end; ++row) to[row] = from[slots[row]];
    };
    gather(flock.ids(), table.ids.data());
    for (int column = 0; column < kColumns; ++column)
      if (table.columns[column]) gather(flock[column], table.columns[column]->data());
  });
  return table;
}

/// The numbers that a column may hold, both ends included.
struct Allowed {
  std::string_view what;
  float low, high;
  bool zero = false;
};

Allowed allowed_in(int column, const Bounds& bounds) {
  if (column < kVelocity) {
    const int k = column - kPosition;
    if (bounds.wraps(k))
      return {"position", bounds.low[k], std::nextafter(bounds.high[k], bounds.low[k])};
    if (bounds.walled(k)) return {"position", bounds.low[k], bounds.high[k]};
    return {"position", -kFarthest, kFarthest};
  }
  if (column < kForce) return {"velocity", -kFastest, kFastest};
  if (column < kMass) return {"force", -kFarthest, kFarthest};
  if (column == kMass) return {"mass", kSmallestValue, kLargestValue, true};
  if (column < kLastPosition) return {"orientation", -2, 2};
  return {"last position", -kFarthest, kFarthest};
}

void check_column(const Snapshot::Table& table, int column, const Bounds& bounds) {
  const Allowed allowed = allowed_in(column, bounds);
  const std::vector<float>& values = *table.columns[column];
  const auto wrong = std::find_if_not(values.begin(), values.end(), [&](float x) {
    return (x >= allowed.low && x <= allowed.high) || (allowed.zero && x == 0);
  });
  if (wrong != values.end())
    fail("boid {} has {} in its {} (expected {} to {})", table.ids[wrong - values.begin()], *wrong,
         allowed.what, allowed.low, allowed.high);
}

Flock flock_of(const Snapshot::Table& table, const Bounds& bounds) {
  Flock flock(bounds.dimensions);
  flock.resize(static_cast<std::uint32_t>(table.ids.size()));
  std::copy(table.ids.begin(), table.ids.end(), flock.ids());
  for (int column = 0; column < kColumns; ++column) {
    if (!table.columns[column]) continue;
    check_column(table, column, bounds);
    flock.keep(static_cast<Column>(column));
    std::copy(table.columns[column]->begin(), table.columns[column]->end(), flock[column]);
  }
  return flock;
}

Roster roster_of(const Snapshot& snapshot) {
  std::vector<Id> ids;
  for (const Snapshot::Table& table : snapshot.tables) {
    if (!std::is_sorted(table.ids.begin(), table.ids.end())) fail("the ids are out of order");
    const auto added = ids.insert(ids.end(), table.ids.begin(), table.ids.end());
    std::inplace_merge(ids.begin(), added, ids.end());
  }
  return {std::move(ids), snapshot.next_id};
}

void check_clock(const Snapshot& snapshot) {
  const double left_over = snapshot.left_over.value_or(0);
  if (snapshot.step > kMostSteps || snapshot.epoch_step > snapshot.step ||
      !(snapshot.epoch_time >= 0 && snapshot.epoch_time <= kLargestValue * kMostSteps) ||
      !(left_over >= 0 && left_over <= 1))
    fail("the step and the time are impossible");
}

}  // namespace

Snapshot Engine::snapshot() const {
  Snapshot taken{stage_.step, roster_.next_id(), epoch_step_, epoch_time_,
                 left_over_,  oriented_,         {}};
  const Rows& rows = roster_.rows(stage_.populations, true);
  for (const Population& population : stage_.populations)
    taken.tables.push_back(table_of(population.flock, rows, runner_));
  return taken;
}

void Engine::restore(Model model, const Snapshot& snapshot, const Solids& known) {
  check_clock(snapshot);
  Roster roster = roster_of(snapshot);
  std::vector<Population> populations(model.species.size());
  for (std::size_t species = 0; species < populations.size(); ++species)
    populations[species].flock = flock_of(snapshot.tables.at(species), model.bounds);

  stage_.solids = Solids(model, known);
  stage_.populations = std::move(populations);
  roster_ = std::move(roster);
  oriented_ = snapshot.oriented;
  adopt(std::move(model));
  left_over_ = snapshot.left_over;
  epoch_step_ = snapshot.epoch_step;
  epoch_time_ = snapshot.epoch_time;
  set_step(snapshot.step);
}

}  // namespace volery
