#include "base/text.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "world/pose/orientation.hpp"

namespace volery {
namespace {

/// Cells go through a buffer of this many, so that a column takes next to no memory.
constexpr std::size_t kCellsAtOnce = std::size_t{1} << 17;

void put_cells(CheckpointWriter& out, CellsBySlot<const Cell> cells,
               std::span<const std::uint32_t> slots, const Runner& runner) {
  if (out.counting()) return out.put_array(cells.first, slots.size());
  std::vector<Cell> piece;
  for (; !slots.empty(); slots = slots.subspan(piece.size())) {
    piece.resize(std::min(slots.size(), kCellsAtOnce));
    runner.for_ranges(static_cast<std::uint32_t>(piece.size()), 16384, [&](Range rows) {
      // Copies, which the stores can't alias.
      const auto from = cells;
      const std::uint32_t* order = slots.data();
      Cell* to = piece.data();
      for (std::uint32_t row = rows.begin; row < rows.end; ++row) to[row] = from[order[row]];
    });
    out.put_array(piece);
  }
}

void put_flock(CheckpointWriter& out, const WorldState& world, std::size_t species,
               bool with_poses) {
  const Flock& flock = world.boids.read()[species];
  const std::span<const std::uint32_t> slots = out.counting()
                                                   ? std::span(flock.ids(), flock.size())
                                                   : world.boids.slots_by_id(species, world.runner);
  out.put_count(flock.size());
  for (const Column column : kAllColumns) {
    if (!flock.keeps(column) || !kColumnInfo[column].saved || (is_cold(column) && !with_poses))
      continue;
    const int cells = cells_of(column, flock.dimensions());
    out.put_text(kColumnInfo[column].name);
    out.put<CellType>(kColumnInfo[column].type);
    out.put<std::uint8_t>(static_cast<std::uint8_t>(cells));
    for (int k = 0; k < cells; ++k)
      put_cells(out, flock.cells<Cell>(column, k), slots, world.runner);
  }
  out.put_text("");
}

void get_column(CheckpointReader& in, Flock& flock, Column column) {
  const int width = cells_of(column, flock.dimensions());
  in.need(flock.size(), width * sizeof(Cell));
  flock.keep(column);
  for (int k = 0; k < width; ++k) {
    const auto cells = flock.cells<Cell>(column, k);
    if (!is_cold(column)) {
      in.get_array(cells.first, flock.size());
      continue;
    }
    for (std::size_t done = 0; done < flock.size();)
      for (const Cell cell : in.get_array<Cell>(std::min(flock.size() - done, kCellsAtOnce)))
        cells[done++] = cell;
  }
}

/// The columns that every flock has, in a world that does or doesn't keep orientations.
std::vector<Column> required_columns(bool oriented) {
  std::vector<Column> columns{kId, kPosition, kVelocity};
  if (oriented)
    for (const Column column : kOrientationColumns) columns.push_back(column);
  return columns;
}

/// Version 1 has no tags, but two flags for the columns that a flock may lack.
void get_untagged_columns(CheckpointReader& in, Flock& flock, std::vector<Column> columns) {
  if (in.get_flag()) columns.push_back(kForce);
  if (in.get_flag()) columns.push_back(kOwnMass);
  for (const Column column : {kId, kPosition, kVelocity, kForce, kOwnMass, kBank, kFacing, kUp,
                              kLastFacing, kLastPosition})
    if (std::find(columns.begin(), columns.end(), column) != columns.end())
      get_column(in, flock, column);
}

void get_tagged_columns(CheckpointReader& in, Flock& flock, const std::vector<Column>& required) {
  std::bitset<kColumnCount> seen;
  for (std::string name = in.get_text(); !name.empty(); name = in.get_text()) {
    const auto info =
        std::find_if(kColumnInfo.begin(), kColumnInfo.end(),
                     [&](const ColumnInfo& row) { return row.saved && row.name == name; });
    if (info == kColumnInfo.end()) fail("its boids have an unknown column, \"{}\"", excerpt(name));
    const auto column = static_cast<Column>(info - kColumnInfo.begin());
    if (seen[column] || in.get<CellType>() != info->type ||
        in.get<std::uint8_t>() != cells_of(column, flock.dimensions()))
      fail("the column \"{}\" is repeated, or of the wrong type", name);
    seen.set(column);
    get_column(in, flock, column);
  }
  for (const Column column : required)
    if (!seen[column]) fail("the column \"{}\" is missing", kColumnInfo[column].name);
}

Flock get_flock(CheckpointReader& in, int dimensions, bool oriented) {
  const std::uint32_t count = in.get_count();
  in.need(count, (1 + 2 * dimensions) * sizeof(Cell));
  Flock flock(dimensions);
  flock.grow(count);
  if (in.version() == 1) {
    get_untagged_columns(in, flock, required_columns(oriented));
  } else {
    get_tagged_columns(in, flock, required_columns(oriented));
  }
  if (!std::is_sorted(flock.ids(), flock.ids() + count)) fail("the ids are out of order");
  return flock;
}

void put_handles(CheckpointWriter& out, const Handles& handles) {
  out.put<std::uint64_t>(handles.next());
  out.put_count(handles.by_path().size());
  for (const auto& [path, handle] : handles.by_path()) {
    out.put_text(path);
    out.put<std::uint32_t>(handle);
  }
}

Handles get_handles(CheckpointReader& in) {
  const auto next = in.get<std::uint64_t>();
  Handles::ByPath by_path;
  for (std::uint32_t left = in.get_count(); left > 0; --left) {
    const std::string path = in.get_text();
    by_path[path] = in.get<std::uint32_t>();
  }
  return {std::move(by_path), next};
}

}  // namespace

void put_state(CheckpointWriter& out, const WorldState& world) {
  const Clock clock = world.clock;
  out.put<std::uint64_t>(clock.step);
  out.put<std::uint64_t>(clock.epoch_step);
  out.put<double>(clock.epoch_time);
  out.put<std::uint8_t>(clock.left_over.has_value());
  out.put<double>(clock.left_over.value_or(0));
  out.put<std::uint64_t>(world.boids.ids().next_id());
  out.put<std::uint8_t>(world.has_poses);
  put_handles(out, world.handles);
  for (std::size_t species = 0; species < world.boids.read().size(); ++species)
    put_flock(out, world, species, true);
  put_places(out, world);
}

void put_simulated_state(CheckpointWriter& out, const WorldState& world) {
  out.put<std::uint64_t>(world.clock.step);
  out.put<double>(world.time());
  out.put<std::uint64_t>(world.boids.ids().next_id());
  for (std::size_t species = 0; species < world.boids.read().size(); ++species)
    put_flock(out, world, species, false);
  put_places(out, world);
}

SavedState get_state(CheckpointReader& in, const Model& model) {
  SavedState state;
  state.clock.step = in.get<std::uint64_t>();
  state.clock.epoch_step = in.get<std::uint64_t>();
  state.clock.epoch_time = in.get<double>();
  const bool between_steps = in.get_flag();
  const auto left_over = in.get<double>();
  if (between_steps) state.clock.left_over = left_over;
  state.next_id = in.get<std::uint64_t>();
  state.has_poses = in.get_flag();
  if (in.version() > 1) state.handles = get_handles(in);
  for (std::size_t species = 0; species < model.species.size(); ++species)
    state.flocks.push_back(get_flock(in, model.bounds.dimensions, state.has_poses));
  if (in.version() > 1) get_places(in, model, state);
  state.may_be_in_solids = in.version() < 3;
  if (!in.at_end()) fail("it holds more than it lists");
  return state;
}

}  // namespace volery
