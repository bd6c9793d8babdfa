#include "tracks/start_table.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "api/scene_access.hpp"
#include "base/limits.hpp"
#include "base/memory.hpp"
#include "base/text.hpp"
#include "io/paths.hpp"
#include "solid/solids.hpp"
#include "tracks/npy.hpp"
#include "tracks/table_checks.hpp"
#include "tracks/table_frames.hpp"
#include "tracks/words.hpp"
#include "world/behavior/spawn.hpp"
#include "world/behavior/triggers.hpp"

namespace volery {
namespace {

/// What a start needs of a table. Rows are sorted by id.
struct Tail {
  TableFrame previous, last;
  std::uint64_t first_free_id = 0;  ///< Above all numbers that the table uses as ids.
};

Tail read_tail(TableReader& table, FrameTimes& times, std::optional<double> resample) {
  Tail tail;
  std::map<double, TableFrame> latest, held;
  if (resample) held = all_frames(table, times, resample);
  const auto next = [&] {
    return held.empty() ? table.next_frame() : std::move(held.extract(held.begin()).mapped());
  };
  while (std::optional<TableFrame> part = next()) {
    if (part->rows.empty()) continue;
    if (!resample) times.add(*part, table);
    for (const TableRow& row : part->rows)
      if (row.id < kFirstNamedId) tail.first_free_id = std::max(tail.first_free_id, row.id + 1);
    TableFrame& frame = latest[part->key];
    append(frame, std::move(*part));
    if (latest.size() > 2) latest.erase(latest.begin());
  }
  if (!latest.empty()) tail.last = std::move(latest.rbegin()->second);
  if (latest.size() == 2) tail.previous = std::move(latest.begin()->second);
  sort_by_id(tail.previous, table);
  sort_by_id(tail.last, table);
  if (resample) return tail;
  check_repeats(table, tail.previous.rows.size() + tail.last.rows.size());
  times.settle(table);
  times.even_out(tail.previous);
  times.even_out(tail.last);
  VelocityCheck velocities;
  velocities.add(tail.last, tail.previous, table);
  velocities.check(table);
  return tail;
}

bool are_alike(std::string_view a, std::string_view b) {
  return lower(normalized(a)) == lower(normalized(b));
}

/// The place of each name in sorted order.
std::vector<std::uint64_t> ranks_of(std::vector<std::string> names) {
  for (std::string& name : names) name = normalized(name);
  std::vector<std::size_t> order(names.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return names[a] < names[b]; });
  std::vector<std::uint64_t> ranks(names.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  return ranks;
}

/// Makes boids of the rows of a table's last frame.
class RowsToBoids {
 public:
  RowsToBoids(const TableReader& table, const Tail& tail, const Model& model)
      : table_(table),
        tail_(tail),
        model_(model),
        solids_(model, {}),
        name_ranks_(ranks_of(table.id_names())),
        species_(table.species_names().size()) {}

  Boid boid(const TableRow& row) {
    Boid boid;
    boid.id = id(row);
    if (!species_[row.species]) species_[row.species] = find_species(row);
    boid.species = *species_[row.species];
    const Species& species = model_.species[boid.species];
    boid.position = position(row, species.role(species.start).index).at;
    wrapped_ += boid.position != Vec3f(row.position).at;
    const std::optional<Vec3f> known = row.velocity ? row.velocity : measured_velocity(row);
    boid.velocity = (known ? *known : start_velocity(model_, species, boid.id)).at;
    drawn_ += !known;
    boid.mass = row.mass == static_cast<float>(species.mass) ? 0 : row.mass;
    return boid;
  }

  /// Null if the row names none, or if the species has none.
  const Role* state(const TableRow& row, const Species& species) const {
    if (species.states.empty() || table_.state_names()[row.state].empty()) return nullptr;
    const std::string& name = table_.state_names()[row.state];
    if (const auto exact = find_state(species, name)) return &species.states[*exact];
    const auto alike = [&](const Role& role) { return are_alike(role.name, name); };
    if (std::count_if(species.states.begin(), species.states.end(), alike) != 1)
      table_.fail_at(row.line, no_such_state(species, name));
    return &*std::find_if(species.states.begin(), species.states.end(), alike);
  }

  /// How many velocities had to be drawn.
  std::size_t drawn() const { return drawn_; }

  /// How many positions were outside the box.
  std::size_t wrapped() const { return wrapped_; }

 private:
  Id id(const TableRow& row) const {
    if (row.id < kFirstNamedId) return static_cast<Id>(row.id);
    const std::uint64_t number = tail_.first_free_id + name_ranks_[row.id - kFirstNamedId];
    if (number >= kFirstNamedId)
      table_.fail_at(row.line, fmt::format("no number is left for id {} above the numeric ids",
                                           table_.id_text(row.id)));
    return static_cast<Id>(number);
  }

  std::uint32_t find_species(const TableRow& row) const {
    const std::string& name = table_.species_names()[row.species];
    std::vector<std::string> names;
    std::vector<std::uint32_t> alike;
    for (std::uint32_t i = 0; i < model_.species.size(); ++i) {
      names.push_back(model_.species[i].name);
      if (names[i] == name) return i;
      if (name.empty() || are_alike(names[i], name)) alike.push_back(i);
    }
    if (alike.size() == 1) return alike[0];
    if (names.empty()) table_.fail_at(row.line, "the scene has no species for this row");
    if (name.empty())
      table_.fail_at(row.line, fmt::format("the row needs a species, since the scene has several "
                                           "(expected {})",
                                           list_choices(names)));
    table_.fail_at(row.line, fmt::format("the scene has no species \"{}\"{}", excerpt(name),
                                         suggest(name, names)));
  }

  Vec3f position(const TableRow& row, std::size_t role) const {
    const Bounds& bounds = model_.bounds;
    const Vec3f point = bounds.wrapped(Vec3f(row.position));
    if (const int k = bounds.wall_passed(point); k >= 0)
      table_.fail_at(row.line, fmt::format("{} = {} is past a wall (world.origin and world.size "
                                           "allow {} to {})",
                                           "xyz"[k], point[k], bounds.low[k], bounds.high[k]));
    if (const auto* solid = solids_.set().stopping(role).container(Vec3d(point)))
      table_.fail_at(row.line, fmt::format("the boid is in the solid part of {} (move one of them)",
                                           model_.obstacles[solid->obstacle].name));
    return point;
  }

  std::optional<Vec3f> measured_velocity(const TableRow& row) const {
    const TableRow* before = row_before(row, tail_.last, tail_.previous, table_);
    if (!before) return {};
    const double frames = table_.has(TableColumn::kStep) ? tail_.last.key - tail_.previous.key : 1;
    const Vec3d move = model_.bounds.nearest_image(row.position - before->position);
    const Vec3d velocity =
        move / seconds_between(*before, row, frames, table_).value_or(frames * model_.dt);
    if (!(length(velocity) <= kFarthest))
      table_.fail_at(row.line, fmt::format("the speed since {} is above {:g} (check the time)",
                                           table_.line_text(before->line), kFarthest));
    return Vec3f(velocity);
  }

  const TableReader& table_;
  const Tail& tail_;
  const Model& model_;
  Solids solids_;
  std::vector<std::uint64_t> name_ranks_;
  std::vector<std::optional<std::uint32_t>> species_;  ///< The scene's, for each of the table's.
  std::size_t drawn_ = 0, wrapped_ = 0;
};

/// Takes boids that are in the order of their rows.
void sort_with_traits(Start& start, std::span<const TableRow> rows, std::span<const Trait> traits) {
  std::vector<Boid>& boids = start.boids;
  std::vector<std::uint32_t> order(traits.empty() ? 0 : rows.size());
  std::iota(order.begin(), order.end(), 0U);
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return boids[a].id < boids[b].id; });
  for (const Trait trait : traits)
    for (const std::uint32_t row : order)
      start.traits[trait].push_back((*rows[row].traits)[index_of(trait)]);
  std::sort(boids.begin(), boids.end(), [](const Boid& a, const Boid& b) { return a.id < b.id; });
}

Start start_of(const std::filesystem::path& file, const Model& model, const TableOptions& options) {
  TableReader table({file}, options);
  table.read_floats();
  if (model.has_states()) table.read_states();
  const std::vector<Trait> traits = table.read_traits();
  FrameTimes times(table);
  const Tail tail = read_tail(table, times, options.resample);
  if (tail.last.rows.empty()) fail("{}: the table has no row with a position", path_to_utf8(file));

  Start start{{}, table.warnings(), {}, {}, table.summary() + times.summary()};
  times.warn(table, start.warnings);
  if (check_order(tail.last, tail.previous, table)) start.warnings.push_back(order_warning(table));
  RowsToBoids maker(table, tail, model);
  start.boids.reserve(tail.last.rows.size());
  for (const TableRow& row : tail.last.rows) {
    const Boid& boid = start.boids.emplace_back(maker.boid(row));
    const Species& species = model.species[boid.species];
    if (const Role* state = maker.state(row, species);
        state && state != &species.role(species.start))
      start.states[state->name].push_back(boid.id);
  }
  sort_with_traits(start, tail.last.rows, traits);

  if (maker.drawn() == start.boids.size() && !tail.previous.rows.empty() &&
      table.has(TableColumn::kId) && !table.has(TableColumn::kStep) && !table.has(TableColumn::kVx))
    refuse_own_clocks(table);
  if (table.dimensions() == 2 && table.has(TableColumn::kZ))
    start.warnings.push_back(path_to_utf8(file) + ": ignored the column z, since the world is 2D");
  if (maker.wrapped() > 0)
    start.warnings.push_back(
        fmt::format("{}: wrapped {} of {} boids into the box (check world.size and world.origin)",
                    path_to_utf8(file), maker.wrapped(), start.boids.size()));
  if (maker.drawn() > 0 && (table.has(TableColumn::kVx) || !tail.previous.rows.empty()))
    start.warnings.push_back(
        fmt::format("{}: drew a velocity for {} of {} boids, for which the table gives none",
                    path_to_utf8(file), maker.drawn(), start.boids.size()));
  return start;
}

}  // namespace

Start read_start(const std::filesystem::path& file, const Scene& scene, TableOptions options) {
  const Model model = SceneAccess::model(scene);
  options.dimensions = model.bounds.dimensions;
  if (is_npy(file)) fail("{}: a start must be a CSV table, not a .npy array", path_to_utf8(file));
  return within_memory(path_to_utf8(file), [&] { return start_of(file, model, options); });
}

}  // namespace volery
