#include "gait/gaits.hpp"

#include <hwy/base.h>

#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "gait/flier.hpp"
#include "gait/tank_entry.hpp"

namespace volery {
namespace {

/// Moves the boids of one state: either those that are entering its tanks, or all the others.
class GaitStepper {
 public:
  GaitStepper(const StepView& world, const Role& role, const Perches& perches, Flock& flock,
              GroundGrades grades, bool entering)
      : world_(world),
        view_(world.species.data()[role.index]),
        role_(role),
        perches_(perches),
        flock_(flock),
        grades_(grades),
        solids_(world.solids.stopping(role.index)),
        colliders_(entering ? solids_.without_state_tanks(view_.species) : solids_),
        herd_(world, view_, colliders_, flock, grades),
        flier_(colliders_, role, world.dt),
        has_free_spot_(perches.has_free(role.perches)),
        entering_(entering) {}

  /// Steps one boid. A boid on the ground is only queued, for `step_grounded` to move in a batch.
  void step(std::uint32_t slot) {
    const Footing footing = view_.footing_at(slot);
    if (footing == kGrounded && !entering_ && world_.bounds.dimensions == 3) {
      grounded_[grounded_count_++] = slot;
    } else if (footing != kAirborne || entering_) {
      step_alone(slot);
    } else if (has_free_spot_) {
      world_.event_queue->add(view_.make_event(PendingEvent::kSeeks, slot));
    }
  }

  void step_grounded() {
    if (grounded_count_ == 0) return;
    herd_.step({grounded_.data(), std::exchange(grounded_count_, 0)},
               [&](std::uint32_t slot, Vec3d desired) {
                 BoidStep boid = begin_step(slot);
                 boid.desired = desired;
                 Walker(colliders_, view_, world_.dt, boid).step();
                 write(boid);
               });
  }

 private:
  template <class Arrays>
  static Vec3d at(const Arrays& axes, std::uint32_t slot) {
    return {axes[0][slot], axes[1][slot], axes[2] ? axes[2][slot] : 0};
  }

  BoidStep begin_step(std::uint32_t slot) const {
    return {view_.ids[slot],
            slot,
            view_.footing_at(slot),
            at(view_.positions, slot),
            at(view_.velocities, slot),
            at(view_.next_velocities, slot),
            at(view_.next_positions, slot),
            {}};
  }

  HWY_NOINLINE void step_alone(std::uint32_t slot) const {
    BoidStep boid = begin_step(slot);
    const Footing footing = boid.footing;
    if (entering_ && fly_or_aim_at_tank(boid)) return write(boid);
    if (role_.gait == Gait::kWalk && world_.bounds.dimensions == 2) {
      // In 2D the kernel has already moved a walker. It counts as landed once it has slowed to its
      // walking speed.
      if (length(boid.desired) <=
          view_.value_at(Trait::kTopSpeed, slot) * (1 + role_.speed.spread) * 1.0001)
        boid.footing = kGrounded;
      return report(boid);
    }
    if (footing == kGrounded) Walker(colliders_, view_, world_.dt, boid).step();
    if (footing == kRising) flier_.take_off(boid);
    if (footing == kGliding) flier_.glide(boid);
    if (footing == kHoming) fly_to_spot(boid);
    write(boid);
  }

  TankEntry tank_entry() const { return {solids_, view_.species, role_.body.radius}; }

  /// Returns whether the boid has moved. A walker in a 3D world only gets a desired velocity, which
  /// its gait then follows.
  HWY_NOINLINE bool fly_or_aim_at_tank(BoidStep& boid) const {
    const Vec3d offset = tank_entry().offset_to_interior(boid.position, flier_.braking_distance());
    if (role_.gait == Gait::kWalk && world_.bounds.dimensions == 3) {
      boid.desired =
          unit(level_part(offset)) * std::min(role_.speed.max, length(offset) / world_.dt);
      return false;
    }
    flier_.seek(boid, offset);
    return true;
  }

  /// A boid that has lost its way, or whose spot is buried, asks for a new approach.
  HWY_NOINLINE void fly_to_spot(BoidStep& boid) const {
    const std::uint32_t slot = boid.slot, spot = flock_.word(kSpot, slot) - 1;
    bool is_on_course = false;
    if (const std::optional<Vec3d> target = rest_position_at(colliders_, role_, perches_, spot)) {
      if (flock_.keeps(kSpotShift))
        flier_.follow_spot(boid, *target, Vec3d(flock_.get(kSpotShift, slot)));
      Waypoints waypoints = Waypoints::read(flock_, slot);
      is_on_course = flier_.fly_to_spot(boid, *target, waypoints);
      if (flock_.keeps(kWaypointCount)) flock_.words(kWaypointCount)[slot] = waypoints.count;
    } else {
      flier_.seek(boid, boid.velocity);
    }
    if (flock_.keeps(kSpotShift)) flock_.set(kSpotShift, slot, {});
    if (!is_on_course) world_.event_queue->add(view_.make_event(PendingEvent::kSeeks, slot));
  }

  void report(const BoidStep& boid) const {
    const std::uint32_t slot = boid.slot;
    if (boid.hit_solid)
      world_.event_queue->add(view_.make_event(PendingEvent::kHit, slot, boid.hit_solid->obstacle));
    if (boid.footing == view_.footing_at(slot)) return;
    view_.footings[slot] = boid.footing;
    if (boid.footing >= kGrounded)
      world_.event_queue->add(
          view_.make_event(PendingEvent::kLanded, slot,
                           boid.landed_on ? boid.landed_on->obstacle : PendingEvent::kNothing));
  }

  /// A gait takes its height from the ground alone, and a wall or seam may shift its result. If
  /// that ends inside a solid or past a wall, the boid slides only as far as it can.
  void keep_out_of_solids(BoidStep& boid) const {
    Vec3f position = confine_to_world(world_.bounds, boid.position);
    if (colliders_.container(Vec3d(position)) ||
        world_.bounds.wall_passed(Vec3f(boid.position)) >= 0)
      position = slide_toward(colliders_, view_.position_at(boid.slot), Vec3f(boid.position));
    boid.position = Vec3d(position);
    if (entering_ && tank_entry().is_complete(at(view_.positions, boid.slot), boid.position))
      view_.entering_tank[boid.slot] = 0;
  }

  void write(BoidStep& boid) const {
    keep_out_of_solids(boid);
    const std::uint32_t slot = boid.slot;
    const Vec3f position(boid.position), velocity(boid.velocity);
    for (int k = 0; k < 3 && k != world_.bounds.dimensions; ++k) {
      view_.next_positions[k][slot] = position[k];
      view_.next_velocities[k][slot] = std::abs(velocity[k]) < view_.negligible ? 0 : velocity[k];
    }
    if (grades_.x) {
      grades_.x[slot] = static_cast<float>(boid.grade[0]);
      grades_.z[slot] = static_cast<float>(boid.grade[2]);
    }
    report(boid);
  }

  const StepView& world_;
  const SpeciesView& view_;
  const Role& role_;
  const Perches& perches_;
  Flock& flock_;
  GroundGrades grades_;
  /// All solids of the state, and those that collide with these boids. Tanks that they are still
  /// entering don't.
  SolidSet solids_, colliders_;
  Herd herd_;
  Flier flier_;
  std::array<std::uint32_t, Herd::kBatchSize> grounded_{};
  std::size_t grounded_count_ = 0;
  bool has_free_spot_;
  bool entering_;
};

void step_group(const StepView& world, const Species& species, std::uint32_t state, bool entering,
                const Perches& perches, Flock& flock, GroundGrades grades, Range slots) {
  const SpeciesView& view = world.species[species.index];
  std::optional<GaitStepper> gaits;
  for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) {
    if (view.footing_at(slot) != kPerched && !view.sleeps(slot) &&
        (!view.states || view.states[slot] == state) &&
        (!view.entering_tank || (view.entering_tank[slot] != 0) == entering)) {
      if (!gaits) gaits.emplace(world, species.role(state), perches, flock, grades, entering);
      gaits->step(slot);
    }
    if (gaits && ((slot + 1) % Herd::kBatchSize == 0 || slot + 1 == slots.end))
      gaits->step_grounded();
  }
}

}  // namespace

void step_gaits(const StepView& world, const Species& species, const Perches& perches, Flock& flock,
                GroundGrades grades, Range slots) {
  // Groups run one at a time, so that a task's stack holds only one `GaitStepper`. Boids that are
  // entering a tank come last, or one that gets in would take a second step.
  for (std::uint32_t state = 0; state < species.roles().size(); ++state) {
    step_group(world, species, state, false, perches, flock, grades, slots);
    if (world.species[species.index].entering_tank)
      step_group(world, species, state, true, perches, flock, grades, slots);
  }
}

}  // namespace volery
