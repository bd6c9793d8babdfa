// Notes who is caught and who arrives at a goal, anywhere on the straight line of a step.
#if defined(VOLERY_ENCOUNTERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_ENCOUNTERS_INL
#undef VOLERY_ENCOUNTERS_INL
#else
#define VOLERY_ENCOUNTERS_INL
#endif

#include "cpu/catches.hpp"
#include "cpu/states-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// The step that some consecutive boids have taken.
template <int D>
VOLERY_INLINE Vectors<D> moves_of(const StepView& world, const SpeciesView& species, Slot first) {
  Vectors<D> move;
  for (int k = 0; k < D; ++k)
    move[k] = load(species.next_positions[k], first) - load(species.positions[k], first);
  return nearest_image(world.bounds, move);
}

template <int D>
float longest_move_in(const StepView& world, const SpeciesView& species) {
  Floats longest2 = zero();
  for (std::uint32_t first = 0; first < species.size; first += kLanes) {
    const Vectors<D> move = moves_of<D>(world, species, first);
    longest2 = Max(longest2, masked(first_lanes(species.size - first), dot(move, move)));
  }
  const float rounding = 1e-6F * largest(absolute(world.bounds.low) + absolute(world.bounds.high));
  return 1.0001F * std::sqrt(reduce_max(longest2)) + rounding;
}

/// Passes on the hunters that are near enough to have caught some lanes, which are few.
struct HuntersNear {
  FirstCatches* catches;

  template <int D>
  VOLERY_INLINE void add(const Pair<D>& pair) {
    if (any(pair.seen))
      catches->offer(bits_of(pair.seen), pair.species, static_cast<std::uint32_t>(pair.slot));
  }
};

template <int D>
HWY_NOINLINE void find_catches(const StepView& world, const SpeciesView& prey, Range slots) {
  const Packet<D> packet(world, prey, slots);
  FirstCatches catches(world, prey, slots);
  HuntersNear hunters{&catches};
  for (const SpeciesView& others : world.species) {
    double reach = 0;
    for (const SpeciesView& role : others.roles())
      reach = std::max(reach, catch_distance(role, prey.species));
    if (reach == 0) continue;
    const float radius2 = squared(reach + prey.longest_move + others.longest_move);
    for_each_neighbor(packet, others, FieldOfView<D>::all_round(packet, radius2), hunters);
  }
  catches.note_all();
}

/// Moves a packet along its step to where it is nearest to a goal, which moves too. Returns the
/// offset to the goal from there.
template <int D>
VOLERY_INLINE Vectors<D> go_to_closest_approach(Packet<D>& packet, const GoalView& goal,
                                                const Vectors<D>& move) {
  const Vectors<D> offset = offset_to(packet, goal);
  const Vectors<D> closing = move - broadcast<D>(goal.velocity) * broadcast(packet.world.dt);
  const Floats time = saturated(dot(offset, unit(closing)) * inverse(length(closing)));
  packet.position = packet.position + move * time;
  const Bounds& bounds = packet.world.bounds;
  for (int k = 0; k < D; ++k)
    if (bounds.wraps(k))
      packet.position[k] =
          wrap(broadcast(bounds.low[k]), broadcast(bounds.high[k]), packet.position[k]);
  return offset - closing * time;
}

/// A boid has left a goal only once it is a quarter farther off, so one at the rim arrives just
/// once.
template <int D>
HWY_NOINLINE void find_arrivals(const StepView& world, const SpeciesView& species, Range slots) {
  const Packet<D> whole(world, species, slots);
  const Vectors<D> move = moves_of<D>(world, species, slots.begin);
  const Words none = broadcast_word(0), before = load(species.arrivals, slots.begin);
  Words kept = none, reached = none;
  Vectors<D> places = whole.position;
  for_each_role(
      species, slots.begin, whole.used, [&](const SpeciesView& role, Mask lanes) HWY_ATTR {
        for (std::uint32_t i = 0; i < world.goals.size(); ++i) {
          const GoalView& goal = world.goals[i];
          if (goal.arrive == 0 || !goal.species[&role - world.species.data()]) continue;
          Packet<D> packet(whole, role, lanes);
          const Vectors<D> start = offset_to(packet, goal);
          const Mask stays = And(And(lanes, equal(before, broadcast_word(goal.handle))),
                                 dot(start, start) < broadcast(squared(1.25 * goal.arrive)));
          kept = select(stays, before, kept);
          const Vectors<D> offset = go_to_closest_approach(packet, goal, move);
          Mask within =
              And(And(lanes, equal(reached, none)),
                  dot(offset, offset) < broadcast(std::min(squared(goal.arrive), goal.radius2)));
          if (!any(within)) continue;
          within =
              And(within, way_to(packet, goal, offset, within).length < broadcast(goal.arrive));
          reached = select(within, broadcast_word(i + 1), reached);
          places = select(within, packet.position, places);
        }
      });
  StoreU(kept, kWords, species.arrivals + slots.begin);
  std::array<std::uint32_t, kMaxLanes> goals;
  StoreU(reached, kWords, goals.data());
  for_each_lane(bits_of(AndNot(equal(reached, none), equal(kept, none))),
                [&](std::uint32_t lane) HWY_ATTR {
                  const std::uint32_t slot = slots.begin + lane, goal = goals[lane] - 1;
                  species.arrivals[slot] = world.goals[goal].handle;
                  world.notebook->add(
                      species.note_at(LaneArrays<D>(places).get(lane), Note::kArrived, slot, goal));
                });
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
