// Detects catches and arrivals at goals, anywhere along the path of a step.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/encounters.cpp"
#include <hwy/foreach_target.h>
// The header above must come first.
#include "cpu/catches.hpp"
#include "cpu/kernels-inl.hpp"
#include "cpu/lane_states-inl.hpp"
#include "cpu/pairs-inl.hpp"
#include "cpu/route-inl.hpp"
#include "cpu/step_path.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Returns an upper bound on the length of each lane's `StepPath`. That path is either the line
/// between its ends or, after a bounce or a lap, as long as the velocity makes it.
template <int D>
VOLERY_INLINE Floats path_lengths(const StepView& world, const SpeciesView& species, Slot first) {
  Vectors<D> move, velocity;
  for (int k = 0; k < D; ++k) {
    move[k] = load(species.next_positions[k], first) - load(species.positions[k], first);
    velocity[k] = load(species.next_velocities[k], first);
  }
  const bool backward =
      std::any_of(species.roles().begin(), species.roles().end(),
                  [](const SpeciesView& role) { return role.update == Update::kBackward; });
  move = nearest_image(world.bounds, move);
  const Floats dt = broadcast(world.dt);
  for (int k = 0; k < D; ++k) {
    Floats speed = Abs(velocity[k]);
    if (backward) speed = Max(speed, Abs(load(species.velocities[k], first)));
    move[k] = Max(Abs(move[k]), (speed + broadcast(std::abs(world.wind[k]))) * dt);
  }
  const float rounding = 1e-5F * largest(absolute(world.bounds.low) + absolute(world.bounds.high));
  return length(clamp_each(move, kMaxMagnitude)) * broadcast(1.0001F) + broadcast(rounding);
}

template <int D>
float max_displacement_in(const StepView& world, const SpeciesView& species) {
  Floats longest = zero();
  for (std::uint32_t first = 0; first < species.size; first += kLanes)
    longest = Max(
        longest, masked(first_lanes(species.size - first), path_lengths<D>(world, species, first)));
  return reduce_max(longest);
}

/// An accumulator that runs the exact, scalar test on each pair of hunter and prey that the search
/// finds. Such pairs are few.
struct CatchTester {
  const StepView* world;
  const SpeciesView* prey;
  Range slots;

  template <int D>
  VOLERY_INLINE void add(const Pair<D>& pair) {
    const auto hunter = static_cast<std::uint32_t>(pair.slot);
    for_each_lane(bits_of(And(pair.seen, first_lanes(slots.size()))), [&](std::uint32_t lane) {
      test_catch(*world, pair.species, hunter, *prey, slots.begin + lane);
    });
  }
};

template <int D>
HWY_NOINLINE void find_catches(const StepView& world, const SpeciesView& prey, Range slots) {
  const Packet<D> packet(world, prey, slots);
  CatchTester hunters{&world, &prey, slots};
  for (const SpeciesView& others : world.species) {
    double reach = 0;
    for (const SpeciesView& role : others.roles())
      reach = std::max(reach, catch_distance(role, prey.species));
    if (reach == 0) continue;
    const float radius2 = squared(reach + prey.max_displacement + others.max_displacement);
    for_each_neighbor(packet, others, FieldOfView<D>::all_round(packet, radius2), hunters);
  }
}

/// Tests the paths of `lanes` against a goal, queues an event for each arrival, and returns the
/// lanes that arrived.
template <int D>
HWY_NOINLINE LaneBits test_arrivals(Packet<D> packet, std::uint32_t goal_index, LaneBits lanes) {
  const StepView& world = packet.world;
  const GoalView& goal = world.goals[goal_index];
  const StepPath goal_path(Vec3d(goal.position), Vec3d(goal.velocity) * world.dt);
  const double radius = std::min(goal.arrive, std::sqrt(goal.radius2));
  LaneArrays<D> places(packet.position), offsets(zeros<D>());
  std::array<double, kMaxLanes> orders{};
  LaneBits near = 0;
  for_each_lane(lanes, [&](std::uint32_t lane) {
    const StepPath path(world, packet.species, packet.slots.begin + lane);
    find_approach(world.bounds, path, goal_path, radius, [&](const Approach& approach) {
      const Vec3d place = path.at(approach.closest);
      places.set(lane, world.bounds.wrapped(Vec3f(place)));
      offsets.set(lane, Vec3f(world.bounds.nearest_image(goal_path.at(approach.closest) - place)));
      orders[lane] = approach.order;
      near |= 1U << lane;
      return true;
    });
  });
  if (near == 0) return 0;
  // A boid that is close in a straight line may still be far away along its route around a solid.
  packet.position = places.vectors();
  const Floats path_length = path_to(packet, goal, offsets.vectors(), lanes_of(near)).length;
  near &= bits_of(path_length < broadcast(goal.arrive));
  for_each_lane(near, [&](std::uint32_t lane) {
    PendingEvent event =
        packet.species.make_event(PendingEvent::kArrived, packet.slots.begin + lane, goal_index);
    event.position = places.get(lane);
    event.order = orders[lane];
    world.event_queue->add(event);
  });
  return near;
}

/// Updates the goal that each boid is at. A boid leaves only at 1.25 times the `arrive` distance,
/// so that one that hovers at the rim doesn't arrive again and again.
template <int D>
HWY_NOINLINE void find_arrivals(const StepView& world, const SpeciesView& species, Range slots) {
  const Packet<D> whole(world, species, slots);
  const Words none = broadcast_word(0), before = load(species.arrivals, slots.begin);
  const Floats travel = path_lengths<D>(world, species, slots.begin);
  const Mask asleep = sleeping_lanes(species, slots.begin);
  Words now = select(asleep, before, none);
  for_each_role(
      species, slots.begin, AndNot(asleep, whole.used),
      [&](const SpeciesView& role, Mask lanes) HWY_ATTR {
        const Packet<D> packet(whole, role, lanes);
        const auto counts = [&](const GoalView& goal) {
          return goal.arrive > 0 && goal.species[packet.role_index()];
        };
        for (const GoalView& goal : world.goals) {
          if (!counts(goal)) continue;
          const Vectors<D> offset = offset_to(packet, goal);
          const Mask stays = And(And(lanes, equal(before, broadcast_word(goal.handle))),
                                 dot(offset, offset) < broadcast(squared(1.25 * goal.arrive)));
          now = select(stays, before, now);
        }
        for (std::uint32_t i = 0; i < world.goals.size(); ++i) {
          const GoalView& goal = world.goals[i];
          if (!counts(goal)) continue;
          const Floats reach =
              travel + broadcast(1.0001 * (goal.arrive + length(goal.velocity) * world.dt));
          const Mask near =
              And(And(lanes, equal(now, none)), length(offset_to(packet, goal)) < reach);
          if (any(near))
            now = select(lanes_of(test_arrivals(packet, i, bits_of(near))),
                         broadcast_word(goal.handle), now);
        }
      });
  StoreU(now, kWords, species.arrivals + slots.begin);
}

template <int D>
void find_encounters_in(const StepView& world, const SpeciesView& species, Range slots) {
  for (std::uint32_t first = slots.begin; first < slots.end; first += kLanes) {
    const Range part{first, std::min(first + kLanes, slots.end)};
    if (species.hunted) find_catches<D>(world, species, part);
    if (species.arrivals) find_arrivals<D>(world, species, part);
  }
}

float max_displacement(const StepView& world, std::size_t species) {
  return (world.bounds.dimensions == 2 ? max_displacement_in<2>
                                       : max_displacement_in<3>)(world, world.species[species]);
}

void find_encounters(const StepView& world, std::size_t species, Range slots) {
  (world.bounds.dimensions == 2 ? find_encounters_in<2>
                                : find_encounters_in<3>)(world, world.species[species], slots);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
