#include "gait/gaits.hpp"

#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "gait/flier.hpp"
#include "gait/walker.hpp"

namespace volery {
namespace {

/// Moves the boids that are in one state.
class Gaits {
 public:
  Gaits(const StepView& world, const Role& role, const Perches& perches)
      : world_(world),
        view_(world.species.data()[role.index]),
        role_(role),
        perches_(perches),
        walker_(world.solids.stopping(role.index), role, world.dt),
        flier_(world.solids.stopping(role.index), role, world.dt),
        seeks_(perches.has_free(role.perches)) {}

  /// One that is on the ground waits for `walk`.
  void step(std::uint32_t slot, const std::uint32_t* spots) {
    const auto footing = static_cast<Footing>(view_.footings[slot]);
    if (footing == kAirborne) {
      if (seeks_) world_.notebook->add(view_.note(Note::kSeeks, slot));
      return;
    }
    Pace& pace = paces_[walkers_];
    pace.id = view_.ids[slot];
    pace.slot = slot;
    pace.footing = footing;
    pace.position = at(view_.positions, slot);
    pace.velocity = at(view_.velocities, slot);
    pace.wished = at(view_.next_velocities, slot);
    pace.struck = pace.landed_on = nullptr;
    if (role_.gait == Gait::kWalk && world_.bounds.dimensions == 2) {
      // The kernel has moved it. It has landed once it is down to its pace.
      if (length(pace.wished) <=
          view_.value_at(Trait::kTopSpeed, slot) * (1 + role_.speed.spread) * 1.0001)
        pace.footing = kGrounded;
      return report(pace);
    }
    if (footing == kGrounded) {
      ++walkers_;
      return;
    }
    if (footing == kRising) flier_.rise(pace);
    if (footing == kGliding) flier_.glide(pace);
    if (footing == kHoming) flier_.home(pace, Vec3d(perches_.place(spots[slot] - 1)));
    write(pace);
  }

  void walk() {
    const std::span paces(paces_.data(), std::exchange(walkers_, 0));
    if (!paces.empty()) walker_.step(paces);
    for (const Pace& pace : paces) write(pace);
  }

 private:
  template <class Arrays>
  static Vec3d at(const Arrays& axes, std::uint32_t slot) {
    return {axes[0][slot], axes[1][slot], axes[2] ? axes[2][slot] : 0};
  }

  void report(const Pace& pace) const {
    const std::uint32_t slot = pace.slot;
    if (pace.struck) world_.notebook->add(view_.note(Note::kHit, slot, pace.struck->obstacle));
    if (pace.footing == view_.footings[slot]) return;
    view_.footings[slot] = pace.footing;
    if (pace.footing >= kGrounded)
      world_.notebook->add(view_.note(Note::kLanded, slot,
                                      pace.landed_on ? pace.landed_on->obstacle : Note::kNothing));
  }

  void write(const Pace& pace) const {
    const std::uint32_t slot = pace.slot;
    const Vec3f position = placed(world_.bounds, pace.position), velocity(pace.velocity);
    for (int k = 0; k < 3 && k != world_.bounds.dimensions; ++k) {
      view_.next_positions[k][slot] = position[k];
      view_.next_velocities[k][slot] = std::abs(velocity[k]) < view_.negligible ? 0 : velocity[k];
    }
    report(pace);
  }

  const StepView& world_;
  const SpeciesView& view_;
  const Role& role_;
  const Perches& perches_;
  Walker walker_;
  Flier flier_;
  std::array<Pace, Walker::kMostAtOnce> paces_{};
  std::size_t walkers_ = 0;
  bool seeks_;  ///< Whether a spot is free for it.
};

}  // namespace

void follow_gaits(const StepView& world, const Species& species, const Perches& perches,
                  const std::uint32_t* spots, Range slots) {
  const SpeciesView& view = world.species[species.index];
  // A state at a time, so that a task's stack holds only one.
  for (std::uint32_t state = 0; state < species.roles().size(); ++state) {
    std::optional<Gaits> gaits;
    for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) {
      if (view.footings[slot] != kPerched && (!view.states || view.states[slot] == state)) {
        if (!gaits) gaits.emplace(world, species.role(state), perches);
        gaits->step(slot, spots);
      }
      if (gaits && ((slot + 1) % Walker::kMostAtOnce == 0 || slot + 1 == slots.end)) gaits->walk();
    }
  }
}

}  // namespace volery
