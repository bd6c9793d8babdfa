#include "base/text.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "io/checkpoint/old_poses.hpp"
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
    if (!flock.keeps(column) || !kColumnInfo[column].saved ||
        (is_for_drawing(column) && !with_poses))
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

/// Version 1 has no tags, but two flags for the columns that a flock may lack.
void get_untagged_columns(CheckpointReader& in, Flock& flock, bool oriented) {
  const bool has_forces = in.get_flag(), has_masses = in.get_flag();
  for (const Column column : {kId, kPosition, kVelocity}) get_column(in, flock, column);
  if (has_forces) get_column(in, flock, kForce);
  if (has_masses) get_column(in, flock, kOwnMass);
  if (!oriented) return;
  OldPoses old;
  get_column(in, flock, kBank);
  for (const std::string_view name : {"facing", "up", "last facing"}) old.get(in, name, flock);
  get_column(in, flock, kLastPosition);
  old.convert(flock);
}

void get_tagged_columns(CheckpointReader& in, Flock& flock, bool oriented) {
  std::bitset<kColumnCount> seen;
  OldPoses old;
  for (std::string name = in.get_text(); !name.empty(); name = in.get_text()) {
    const auto check = [&](bool is_repeated, CellType type, int cells) {
      if (is_repeated || in.get<CellType>() != type || in.get<std::uint8_t>() != cells)
        fail("the column \"{}\" is repeated, or of the wrong type", name);
    };
    if (OldPoses::is_column(name)) {
      check(false, CellType::kFloat, 3);
      old.get(in, name, flock);
      continue;
    }
    const auto info =
        std::find_if(kColumnInfo.begin(), kColumnInfo.end(),
                     [&](const ColumnInfo& row) { return row.saved && row.name == name; });
    if (info == kColumnInfo.end()) fail("its boids have an unknown column, \"{}\"", excerpt(name));
    const auto column = static_cast<Column>(info - kColumnInfo.begin());
    check(seen[column], info->type, cells_of(column, flock.dimensions()));
    seen.set(column);
    get_column(in, flock, column);
  }
  old.convert(flock);
  if (old.has_orientations()) seen.set(kRotation).set(kLastRotation);
  const auto require = [&](Column column) {
    if (!seen[column]) fail("the column \"{}\" is missing", kColumnInfo[column].name);
  };
  for (const Column column : {kId, kPosition, kVelocity}) require(column);
  if (oriented) std::for_each(kOrientationColumns.begin(), kOrientationColumns.end(), require);
}

Flock get_flock(CheckpointReader& in, int dimensions, bool oriented) {
  const std::uint32_t count = in.get_count();
  in.need(count, (1 + 2 * dimensions) * sizeof(Cell));
  Flock flock(dimensions);
  flock.grow(count);
  if (in.version() == 1) {
    get_untagged_columns(in, flock, oriented);
  } else {
    get_tagged_columns(in, flock, oriented);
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
