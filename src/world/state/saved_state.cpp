// A saved state may come from a file, so none of it is trusted.
#include "world/state/saved_state.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "world/state/columns.hpp"

namespace volery {
namespace {

constexpr std::uint64_t kMaxSteps = std::uint64_t{1} << 62;

/// The numbers that a cell may hold, both ends included.
struct Allowed {
  float low, high;
  bool zero = false;
};

Allowed allowed_in(Column column, int axis, const Bounds& bounds) {
  const float limit = kColumnInfo[column].limit;
  if (column == kOwnMass) return {kSmallestValue, limit, true};
  if (column != kPosition || bounds.edges[axis] == Edge::kOpen) return {-limit, limit};
  return {bounds.low[axis], bounds.max_coordinate(axis)};
}

void check_column(const Flock& flock, Column column, const Bounds& bounds) {
  for (int axis = 0; axis < cells_of(column, bounds.dimensions); ++axis) {
    const auto [low, high, zero] = allowed_in(column, axis, bounds);
    const auto cells = flock.cells(column, axis);
    for (std::uint32_t slot = 0; slot < flock.size(); ++slot)
      if (const float x = cells[slot]; !(x >= low && x <= high) && !(zero && x == 0))
        fail("boid {} has {} in its {} (expected {} to {})", flock.ids()[slot], x,
             kColumnInfo[column].name, low, high);
  }
}

void check_traits(const Flock& flock) {
  for (const Trait trait : kAllTraits) {
    for (std::uint32_t slot = 0; flock.keeps(column_of(trait)) && slot < flock.size(); ++slot) {
      const std::uint32_t stored = flock.word(column_of(trait), slot);
      if (const float value = trait_value(stored);
          !takes(trait, value) || stored_trait(value + 0.F) != stored)
        fail("boid {}: {}", flock.ids()[slot], trait_refusal(trait, value));
    }
  }
}

/// The kernels read the columns of a stream, or those of a formation, together.
void check_direction(const Flock& flock) {
  const bool forms = flock.keeps(kFormation);
  if (flock.keeps(kStream) != flock.keeps(kStreamPlace) || flock.keeps(kFormationIndex) != forms ||
      flock.keeps(kFormationSpot) != forms || flock.keeps(kOrbitPhase) != forms)
    fail("a column of a stream or a formation is missing");
}

bool fits(Footing footing, const Role& role, int dimensions) {
  if (footing == kRising) return dimensions == 3;
  if (role.gait == Gait::kWalk) return footing == kGliding || footing == kGrounded;
  return footing == kAirborne ||
         (role.gait == Gait::kPerch && (footing == kHoming || footing == kPerched));
}

void check_states_and_gaits(Flock& flock, const Species& species) {
  keep_behavior_columns(flock, species);
  for (std::uint32_t slot = 0;
       (flock.keeps(kState) || flock.keeps(kFooting)) && slot < flock.size(); ++slot) {
    const std::uint32_t state = flock.word(kState, slot), next = flock.word(kNextState, slot),
                        footing = flock.word(kFooting, slot), spot = flock.word(kSpot, slot);
    if (state >= species.roles().size() || next > species.states.size() ||
        (next == 0) != (flock.word(kWait, slot) == 0))
      fail("boid {} is in a state that its species lacks", flock.ids()[slot]);
    if (footing > kPerched ||
        !fits(static_cast<Footing>(footing), species.role(state), flock.dimensions()) ||
        (spot != 0) != (footing == kHoming || footing == kPerched))
      fail("boid {} has a footing that its gait rules out", flock.ids()[slot]);
  }
}

/// Takes flocks that are each in id order.
IdTable id_table_of(const SavedState& state) {
  std::vector<Id> ids;
  for (const Flock& flock : state.flocks) {
    const auto added = ids.insert(ids.end(), flock.ids(), flock.ids() + flock.size());
    std::inplace_merge(ids.begin(), added, ids.end());
  }
  return {std::move(ids), state.next_id};
}

void check_clock(const Clock& clock) {
  const double left_over = clock.left_over.value_or(0);
  if (clock.step > kMaxSteps || clock.epoch_step > clock.step ||
      !(clock.epoch_time >= 0 && clock.epoch_time <= kLargestValue * kMaxSteps) ||
      !std::isfinite(clock.cued_time.value_or(0)) || !(left_over >= 0 && left_over <= 1))
    fail("the step and the time are impossible");
}

bool is_within(Vec3d vector, double limit) {
  return std::all_of(vector.at.begin(), vector.at.end(),
                     [&](double x) { return std::abs(x) <= limit; });
}

bool is_possible(const Transform& transform) {
  const double square = dot(transform.rotation.sine, transform.rotation.sine) +
                        transform.rotation.cosine * transform.rotation.cosine;
  return is_within(transform.at, 2 * kFarthest) && std::abs(square - 1) < 1e-6;
}

void check_places(const SavedState& state) {
  for (const auto& [drift, move, teleports] : state.solids)
    if (!is_possible(drift) ||
        (move && (!is_possible(move->from) || move->steps == 0 || move->step > state.clock.step)))
      fail("a solid's motion is impossible");
  if (!is_within(state.shift, kFarthest)) fail("the shift of its origin is impossible");
}

}  // namespace

IdTable check_saved_state(SavedState& state, const Model& model) {
  check_clock(state.clock);
  IdTable ids = id_table_of(state);
  for (const Flock& flock : state.flocks)
    for (const Column column : kAllColumns)
      if (flock.keeps(column) && kColumnInfo[column].type == CellType::kFloat)
        check_column(flock, column, model.bounds);
  std::for_each(state.flocks.begin(), state.flocks.end(), check_traits);
  std::for_each(state.flocks.begin(), state.flocks.end(), check_direction);
  for (const Species& species : model.species)
    check_states_and_gaits(state.flocks[species.index], species);
  check_places(state);
  return ids;
}

void check_claims(const SavedState& state, std::size_t spots) {
  std::vector<bool> claimed(spots);
  for (const Flock& flock : state.flocks) {
    for (std::uint32_t slot = 0; flock.keeps(kSpot) && slot < flock.size(); ++slot) {
      const std::uint32_t spot = flock.word(kSpot, slot);
      if (spot == 0) continue;
      if (spot > spots || claimed[spot - 1])
        fail("boid {} claims a spot that is taken, or doesn't exist", flock.ids()[slot]);
      claimed[spot - 1] = true;
    }
  }
}

}  // namespace volery
