#include "gait/gaits.hpp"

#include <hwy/base.h>

#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "gait/flier.hpp"
#include "gait/tank_entry.hpp"
#include "gait/walker.hpp"

namespace volery {
namespace {

/// Moves the boids that are in one state: either those on their way into its tanks, or the others.
class Gaits {
 public:
  Gaits(const StepView& world, const Role& role, const Perches& perches, bool entering)
      : world_(world),
        view_(world.species.data()[role.index]),
        role_(role),
        perches_(perches),
        solids_(world.solids.stopping(role.index)),
        stopping_(entering ? solids_.without_state_tanks(view_.species) : solids_),
        walker_(stopping_, role, world.dt),
        flier_(stopping_, role, world.dt),
        seeks_(perches.has_free(role.perches)),
        entering_(entering) {}

  /// One that is on the ground waits for `walk`.
  void step(std::uint32_t slot, const std::uint32_t* spots) {
    const Footing footing = view_.footing_at(slot);
    if (footing == kAirborne && !entering_) {
      if (seeks_) world_.event_queue->add(view_.note(PendingEvent::kSeeks, slot));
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
    pace.skips_overlap_test = false;
    if (entering_ && fly_or_aim_at_tank(pace)) return write(pace);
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
    for (Pace& pace : paces) write(pace);
  }

 private:
  template <class Arrays>
  static Vec3d at(const Arrays& axes, std::uint32_t slot) {
    return {axes[0][slot], axes[1][slot], axes[2] ? axes[2][slot] : 0};
  }

  TankEntry tank_entry() const { return {solids_, view_.species, role_.body.radius}; }

  /// Returns whether the boid has moved. A walker on the ground of a 3D world is only given its
  /// wish.
  HWY_NOINLINE bool fly_or_aim_at_tank(Pace& pace) const {
    const Vec3d way = tank_entry().way_in(pace.position, flier_.braking_distance());
    if (role_.gait == Gait::kWalk && world_.bounds.dimensions == 3) {
      pace.wished = unit(level_part(way)) * std::min(role_.speed.max, length(way) / world_.dt);
      return false;
    }
    flier_.seek(pace, way);
    return true;
  }

  void report(const Pace& pace) const {
    const std::uint32_t slot = pace.slot;
    if (pace.struck)
      world_.event_queue->add(view_.note(PendingEvent::kHit, slot, pace.struck->obstacle));
    if (pace.footing == view_.footing_at(slot)) return;
    view_.footings[slot] = pace.footing;
    if (pace.footing >= kGrounded)
      world_.event_queue->add(
          view_.note(PendingEvent::kLanded, slot,
                     pace.landed_on ? pace.landed_on->obstacle : PendingEvent::kNothing));
  }

  /// A gait sets a height by the ground alone, and a wall or seam may shift its result. Where that
  /// leads into a solid, the boid goes only as far as it can.
  HWY_NOINLINE void keep_out_of_solids(Pace& pace) const {
    Vec3f position = placed(world_.bounds, pace.position);
    if ((!pace.skips_overlap_test || position != Vec3f(pace.position)) &&
        stopping_.container(Vec3d(position)))
      position = slide_toward(stopping_, view_.position_at(pace.slot), Vec3f(pace.position));
    pace.position = Vec3d(position);
    if (entering_ && tank_entry().is_complete(at(view_.positions, pace.slot), pace.position))
      view_.entering_tank[pace.slot] = 0;
  }

  HWY_INLINE void write(Pace& pace) const {
    if (entering_ || !pace.skips_overlap_test || !is_in_box(world_.bounds, Vec3f(pace.position)))
      keep_out_of_solids(pace);
    const std::uint32_t slot = pace.slot;
    const Vec3f position(pace.position), velocity(pace.velocity);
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
  SolidSet solids_, stopping_;  ///< All of the state, and those that stop these boids.
  Walker walker_;
  Flier flier_;
  std::array<Pace, Walker::kMaxAtOnce> paces_{};
  std::size_t walkers_ = 0;
  bool seeks_;  ///< Whether a spot is free for it.
  bool entering_;
};

void step_group(const StepView& world, const Species& species, std::uint32_t state, bool entering,
                const Perches& perches, const std::uint32_t* spots, Range slots) {
  const SpeciesView& view = world.species[species.index];
  std::optional<Gaits> gaits;
  for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) {
    if (view.footing_at(slot) != kPerched && (!view.states || view.states[slot] == state) &&
        (!view.entering_tank || (view.entering_tank[slot] != 0) == entering)) {
      if (!gaits) gaits.emplace(world, species.role(state), perches, entering);
      gaits->step(slot, spots);
    }
    if (gaits && ((slot + 1) % Walker::kMaxAtOnce == 0 || slot + 1 == slots.end)) gaits->walk();
  }
}

}  // namespace

void step_gaits(const StepView& world, const Species& species, const Perches& perches,
                const std::uint32_t* spots, Range slots) {
  // A group at a time, so that a task's stack holds only one. Those who enter a tank come last, or
  // one that gets in would take a second step.
  for (std::uint32_t state = 0; state < species.roles().size(); ++state) {
    step_group(world, species, state, false, perches, spots, slots);
    if (world.species[species.index].entering_tank)
      step_group(world, species, state, true, perches, spots, slots);
  }
}

}  // namespace volery
