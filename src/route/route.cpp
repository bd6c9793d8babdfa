#include "route/route.hpp"

#include "base/text.hpp"

namespace volery {
namespace {

/// Surveying a cell costs about as much as finishing this many.
constexpr std::uint32_t kSurveyWork = 8;

/// A goal that has moved by less than this many cells needs no new march.
constexpr double kMinMove = 0.5;

RouteCell counts_of(const Box<int>& block) { return block.size() + RouteCell::splat(1); }

std::uint32_t cells_of(const Box<int>& block) {
  const RouteCell counts = counts_of(block);
  return static_cast<std::uint32_t>(counts[0] * counts[1] * counts[2]);
}

bool is_block_of(const Box<int>& block, const RouteGrid& grid) {
  if (block.low == RouteState::kNoCells.low && block.high == RouteState::kNoCells.high) return true;
  for (int k = 0; k < 3; ++k)
    if (block.low[k] < 0 || block.high[k] < block.low[k] || block.high[k] >= grid.counts[k])
      return false;
  return true;
}

bool is_valid_state(const RouteState& state, const RouteGrid& grid) {
  const auto is_in_range = [](double x) {
    return std::abs(x) <= double{kFarthest} / kSmallestValue;
  };
  return state.signposts.size() == grid.size() && state.phase <= RouteState::kSpreading &&
         is_block_of(state.stale, grid) && is_block_of(state.surveying, grid) &&
         (state.phase != RouteState::kSurveying || state.progress <= cells_of(state.surveying)) &&
         std::all_of(state.lengths.begin(), state.lengths.end(), is_in_range) &&
         std::all_of(state.goal.at.begin(), state.goal.at.end(), is_in_range) &&
         std::all_of(state.source.place.at.begin(), state.source.place.at.end(), is_in_range);
}

/// Returns where the march starts: the goal, clamped to the world's box. If that is inside a solid,
/// it returns the nearest free point.
std::optional<Vec3d> source_for(const RouteGrid& grid, const SolidSet& solids, Vec3d goal) {
  const Bounds& bounds = grid.bounds;
  const Vec3d point(Box3f{bounds.low, bounds.high}.clamp(bounds.wrapped(Vec3f(goal))));
  const double skin = solids.skin(point);
  if (!solids.container(point) && solids.clearance(point, 2 * skin) >= 2 * skin) return point;
  const std::optional<Vec3f> free = nearest_free_point(solids, Vec3f(point));
  return free ? std::optional(Vec3d(*free)) : std::nullopt;
}

}  // namespace

Route::Route(const RouteGrid& grid, double radius, const SolidSet& solids, Vec3d goal,
             const Runner& runner)
    : grid_(grid), radius_(radius) {
  state_.signposts.resize(grid.size());
  state_.lengths.resize(grid.size());
  note_change(kAllSpace);
  start_survey();
  runner.for_ranges(cells_of(state_.surveying), 1024, [&](Range cells) { survey(solids, cells); });
  start_march(solids, goal);
  marcher_.advance(field(), ~0U);
  state_.phase = RouteState::kResting;
}

Route::Route(const RouteGrid& grid, double radius, RouteState state)
    : grid_(grid), radius_(radius), state_(std::move(state)) {
  if (!is_valid_state(state_, grid_)) fail("a route doesn't fit its world");
  replay_march();
}

// The cell size may round differently in the new grid. A restored checkpoint would use the new size
// for the whole march, so the march is replayed to match.
void Route::move_to(const RouteGrid& grid) {
  if (std::exchange(grid_, grid).sides != grid.sides) replay_march();
}

/// The marcher's state is too large for a checkpoint, so it is recomputed up to the saved progress.
void Route::replay_march() {
  if (state_.phase != RouteState::kSpreading) return;
  marcher_.start(field(), state_.source);
  marcher_.advance(field(), state_.progress);
}

void Route::set_radius(double radius) {
  if (std::exchange(radius_, radius) != radius) note_change(kAllSpace);
}

void Route::note_change(const Box3d& box) {
  const Box3d near = box.grown(radius_ + 3 * grid_.side);
  if (!near.overlaps({Vec3d(grid_.bounds.low), Vec3d(grid_.bounds.high)})) return;
  const Box<int> all{{}, grid_.counts - RouteCell::splat(1)};
  Box<int> block{all.clamp(RouteGrid::cell_before(grid_.place_of(near.low))),
                 all.clamp(RouteGrid::cell_before(grid_.place_of(near.high)))};
  // The last cell has the link across a seam.
  for (int k = 0; k < 3; ++k)
    if (grid_.bounds.wraps(k) && block.low[k] == 0) block.high[k] = all.high[k];
  if (cells_of(state_.stale) > 0) block.add(state_.stale);
  state_.stale = block;
}

bool Route::is_current(Vec3d goal) const {
  return state_.phase == RouteState::kResting && cells_of(state_.stale) == 0 &&
         length(grid_.place_of(goal) - state_.goal) < kMinMove;
}

void Route::update(const SolidSet& solids, Vec3d goal, std::uint32_t work) {
  if (is_current(goal)) return;
  if (state_.phase == RouteState::kResting) start_survey();
  if (state_.phase == RouteState::kSurveying) {
    const std::uint32_t cells =
        std::min(cells_of(state_.surveying) - state_.progress, work / kSurveyWork);
    survey(solids, {state_.progress, state_.progress + cells});
    state_.progress += cells;
    work -= cells * kSurveyWork;
    if (state_.progress < cells_of(state_.surveying)) return;
    start_march(solids, goal);
  }
  state_.progress += marcher_.advance(field(), work);
  if (marcher_.ended()) state_.phase = RouteState::kResting;
}

void Route::start_survey() {
  state_.surveying = std::exchange(state_.stale, RouteState::kNoCells);
  state_.phase = RouteState::kSurveying;
  state_.progress = 0;
}

void Route::survey(const SolidSet& solids, Range cells) {
  for (std::uint32_t i = cells.begin; i < cells.end; ++i) {
    const RouteCell cell = state_.surveying.low + cell_in(counts_of(state_.surveying), i);
    std::uint32_t& word = state_.signposts[grid_.number(cell)];
    word = (word & ~Signpost::kSurveyed) | survey_cell(solids, cell);
  }
}

// Cells deep in a solid count as free, since no link leads to them.
std::uint32_t Route::survey_cell(const SolidSet& solids, RouteCell cell) const {
  const Vec3d center = grid_.point_at(Vec3d(cell));
  const double body = std::max(radius_, solids.skin(center)), unit = view().room_unit();
  const double gap = solids.clearance(center, body + Signpost::kMaxRoom * unit) - body;
  if (gap <= 0) return 0;
  std::uint32_t word =
      std::min<std::uint32_t>(static_cast<std::uint32_t>(gap / unit) + 1, Signpost::kMaxRoom)
      << Signpost::kRoomShift;
  for (int k = 0; k < grid_.bounds.dimensions; ++k) {
    Vec3d step;
    step[k] = grid_.sides[k];
    bool free = gap > step[k] || !solids.cast({center, step, body});
    if (free && cell[k] + 1 == grid_.counts[k])
      free = grid_.bounds.wraps(k) && !solids.cast({center - step * (cell[k] + 1), step, body});
    if (free) word |= 1U << (Signpost::kLinkShift + k);
  }
  return word;
}

void Route::start_march(const SolidSet& solids, Vec3d goal) {
  state_.goal = grid_.place_of(goal);
  state_.source = {};
  if (const std::optional<Vec3d> point = source_for(grid_, solids, goal)) {
    MarchSource& source = state_.source;
    source.place = grid_.place_of(*point);
    for (std::uint32_t bit = 0; bit < 64; ++bit) {
      const std::optional<RouteCell> cell = grid_.within(source.seed(bit));
      if (cell && Signpost{state_.signposts[grid_.number(*cell)]}.room() > 0 &&
          !solids.first_contact(
              {*point, grid_.point_at(Vec3d(source.seed(bit))) - *point, solids.skin(*point)}))
        source.seeds |= std::uint64_t{1} << bit;
    }
  }
  marcher_.start(field(), state_.source);
  state_.phase = RouteState::kSpreading;
  state_.progress = 0;
}

}  // namespace volery
