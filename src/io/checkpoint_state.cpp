#include "base/text.hpp"
#include "io/checkpoint.hpp"

namespace volery {
namespace {

static_assert(kColumns == 24,
              "A column that holds state needs a place in `columns_of` and a new version of the "
              "format. A mere hint is left out of snapshots, as kReach is.");

struct Extras {
  bool forces, masses, oriented;
};

/// A species' columns, in the order in which they are stored.
std::vector<int> columns_of(int dimensions, Extras extras) {
  std::vector<int> columns;
  const auto add = [&](Column first, int width) {
    for (int k = 0; k < width; ++k) columns.push_back(first + k);
  };
  add(kPosition, dimensions);
  add(kVelocity, dimensions);
  if (extras.forces) add(kForce, dimensions);
  if (extras.masses) add(kMass, 1);
  if (!extras.oriented) return columns;
  add(kBank, 1);
  for (const Column vector : {kFacing, kUp, kLastFacing, kLastPosition}) add(vector, 3);
  return columns;
}

std::size_t size_bound(const Snapshot& snapshot) {
  constexpr std::size_t kFixed = 64;  // more than the clock, or a table's head
  std::size_t size = kFixed;
  for (const Snapshot::Table& table : snapshot.tables) {
    size += kFixed + table.ids.size() * sizeof(std::uint32_t);
    for (const auto& column : table.columns) size += column ? column->size() * sizeof(float) : 0;
  }
  return size;
}

}  // namespace

void put_state(CheckpointWriter& out, const Snapshot& snapshot) {
  out.reserve(size_bound(snapshot));
  out.put<std::uint64_t>(snapshot.step);
  out.put<std::uint64_t>(snapshot.epoch_step);
  out.put<double>(snapshot.epoch_time);
  out.put<std::uint8_t>(snapshot.left_over.has_value());
  out.put<double>(snapshot.left_over.value_or(0));
  out.put<std::uint64_t>(snapshot.next_id);
  out.put<std::uint8_t>(snapshot.oriented);
  for (const Snapshot::Table& table : snapshot.tables) {
    const Extras extras{table.columns[kForce].has_value(), table.columns[kMass].has_value(),
                        snapshot.oriented};
    out.put_count(table.ids.size());
    out.put<std::uint8_t>(extras.forces);
    out.put<std::uint8_t>(extras.masses);
    out.put_array(table.ids);
    for (const int column : columns_of(table.columns[kPosition + 2] ? 3 : 2, extras))
      out.put_array(table.columns[column].value());
  }
}

Snapshot get_state(CheckpointReader& in, const Model& model) {
  Snapshot snapshot;
  snapshot.step = in.get<std::uint64_t>();
  snapshot.epoch_step = in.get<std::uint64_t>();
  snapshot.epoch_time = in.get<double>();
  const bool between_steps = in.get_flag();
  const auto left_over = in.get<double>();
  if (between_steps) snapshot.left_over = left_over;
  snapshot.next_id = in.get<std::uint64_t>();
  snapshot.oriented = in.get_flag();
  snapshot.tables.resize(model.species.size());
  for (Snapshot::Table& table : snapshot.tables) {
    const std::uint32_t count = in.get_count();
    const Extras extras{in.get_flag(), in.get_flag(), snapshot.oriented};
    table.ids = in.get_array<std::uint32_t>(count);
    for (const int column : columns_of(model.bounds.dimensions, extras))
      table.columns[column] = in.get_array<float>(count);
  }
  if (!in.at_end()) fail("it holds more than it lists");
  return snapshot;
}

}  // namespace volery
