// Tests a species' triggers, and queues the changes of state. docs/how-to/fauna.md defines the
// conditions.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/triggers.cpp"
#include <hwy/foreach_target.h>
// The header above must come first.
#include "cpu/kernels-inl.hpp"
#include "cpu/lane_states-inl.hpp"
#include "cpu/proximity-inl.hpp"
#include "cpu/solids-inl.hpp"
#include "cpu/vision-inl.hpp"
#include "rules/goal-inl.hpp"
#include "rules/sight-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Counts the flockmates, and how many of them are already in the trigger's target state.
struct FollowCounts {
  Floats all, changed;
  const TriggerView* trigger;

  template <int D>
  VOLERY_INLINE void add(const Pair<D>& pair) {
    const SpeciesView& mates = pair.species;
    count_if(pair.seen, all);
    if (mates.states && mates.states[pair.slot] == trigger->to_of_species[mates.species])
      count_if(pair.seen, changed);
  }
};

template <int D>
HWY_NOINLINE Mask lanes_near(const Packet<D>& packet, Subject subject, float radius) {
  const StepView& world = packet.world;
  if (subject.kind == Subject::kSpecies)
    return lanes_near_boids(packet, world.species[subject.index], radius);
  if (subject.kind == Subject::kGoal) {
    const Vectors<D> offset = offset_to(packet, world.goals[subject.index]);
    return dot(offset, offset) < broadcast(squared(radius));
  }
  Mask found = first_lanes(0);
  const Floats reach = broadcast(radius);
  if (world.solids.empty()) return found;
  for_each_solid_round(packet, reach, [&](const SolidSet::Entry& entry) HWY_ATTR {
    if (entry.obstacle != subject.index) return;
    if (entry.primitive.kind == Primitive::kSurface)
      found = Or(found, surely_near_surface(entry, packet.position, packet.used, reach));
    const Mask open = AndNot(found, packet.used);
    if (!any(open)) return;
    const Floats distance =
        clearance_from(entry, packet.position, open, reach, Detail::kExact).distance;
    found = Or(found, And(open, distance < reach));
  });
  return found;
}

/// Counts over the whole of every species that `role` flocks with, at any distance. The boid itself
/// is included.
VOLERY_INLINE FollowCounts count_whole_flock(const StepView& world, const SpeciesView& role,
                                             const TriggerView& trigger) {
  double all = 0, changed = 0;
  for (const SpeciesView& mates : world.species) {
    if (!role.flocks_with[mates.species]) continue;
    all += mates.size;
    if (const std::uint8_t to = trigger.to_of_species[mates.species]; to != TriggerView::kNoState)
      changed += mates.headcount[to];
  }
  return {broadcast(all), broadcast(changed), &trigger};
}

template <int D>
HWY_NOINLINE Mask lanes_following(const Packet<D>& whole, const TriggerView& trigger) {
  Mask found = first_lanes(0);
  for_each_role(
      whole.species, whole.first, whole.used, [&](const SpeciesView& role, Mask lanes) HWY_ATTR {
        FollowCounts mates = count_whole_flock(whole.world, role, trigger);
        if (GetLane(mates.changed) == 0) return;
        mates.all = mates.all - broadcast(1.F);
        if (!role.sees_whole_flock) {
          const Packet<D> packet(whole, role, lanes);
          mates.all = mates.changed = zero();
          NoSums none;
          for_each_seen(packet, Vision<D>(packet).view(), mates, 0, none);
        }
        // The threshold is lowered slightly, so that exactly 1 in 5 meets 0.2 however that rounds.
        const Floats needed = mates.all * broadcast(trigger.follows * (1 - 0x1p-22F));
        found = Or(found, And(lanes, And(mates.changed > zero(), mates.changed >= needed)));
      });
  return found;
}

/// Returns the lanes that meet the conditions that need no search: events, time in the state, and
/// chance.
VOLERY_INLINE Mask test_own_conditions(const StepView& world, const SpeciesView& species,
                                       Slot first, const TriggerView& trigger, Mask lanes) {
  if (trigger.recent_events != 0)
    lanes = And(lanes, RebindMask(kFloats, TestBit(load(species.recent_events, first),
                                                   broadcast_word(trigger.recent_events))));
  const Words entered = load(species.entered, first);
  Words age = broadcast_word(static_cast<std::uint32_t>(world.step + 1)) - entered;
  if (species.age_offsets) {
    const Floats offset = load(species.age_offsets, first) + broadcast(trigger.rounding);
    age = age + BitCast(kWords, ConvertTo(kInts, Floor(offset)));
  }
  lanes = AndNot(less(age, broadcast_word(trigger.soonest)), lanes);
  if (trigger.latest > trigger.soonest && any(lanes)) {
    const Words drawn = hash32(random_word(trigger.key, load(species.ids, first)) + entered);
    const Floats share =
        ConvertTo(kFloats, BitCast(kInts, ShiftRight<8>(drawn))) * broadcast(0x1p-24F);
    const Words more = BitCast(
        kWords, ConvertTo(kInts, share * broadcast(trigger.latest - trigger.soonest + 1.0)));
    lanes = AndNot(
        less(age, Min(broadcast_word(trigger.soonest) + more, broadcast_word(trigger.latest))),
        lanes);
  }
  if (trigger.chance < 1 && any(lanes)) {
    const Words drawn = random_word(mix(trigger.key + world.step), load(species.ids, first));
    lanes = And(lanes,
                less(drawn, broadcast_word(static_cast<std::uint32_t>(trigger.chance * 0x1p32))));
  }
  return lanes;
}

/// Returns the lanes that meet the conditions that need a search: `near`, `far` and `follows`.
template <int D>
HWY_NOINLINE Mask test_spatial_conditions(const StepView& world, const SpeciesView& species,
                                          Range slots, const TriggerView& trigger, Mask lanes) {
  Packet<D> packet(world, species, slots, lanes);
  if (trigger.near_to.kind != Subject::kNone)
    packet.used = And(packet.used, lanes_near(packet, trigger.near_to, trigger.radius));
  if (trigger.far_from.kind != Subject::kNone && any(packet.used))
    packet.used = AndNot(lanes_near(packet, trigger.far_from, trigger.radius), packet.used);
  return trigger.follows > 0 ? lanes_following(packet, trigger) : packet.used;
}

/// Tests a packet's triggers in order. A trigger replaces a pending, delayed change of state only
/// if its own change would happen sooner.
template <int D>
VOLERY_INLINE void test_triggers(const StepView& world, const SpeciesView& species, Range slots) {
  const Slot first = slots.begin;
  const Words none = broadcast_word(0);
  const Mask asleep = sleeping_lanes(species, first);
  const Mask awake = AndNot(asleep, first_lanes(slots.size()));
  Words next = species.next_states ? load(species.next_states, first) : none;
  Words wait =
      species.waits ? load(species.waits, first) - select(asleep, none, broadcast_word(1)) : none;
  wait = select(equal(next, none), broadcast_word(UINT32_MAX), wait);

  Mask open = awake;
  for (const TriggerView& trigger : species.triggers) {
    Mask lanes = And(And(open, less(broadcast_word(trigger.delay), wait)),
                     lanes_in_states(species, first, trigger.from));
    if (!any(lanes)) continue;
    lanes = test_own_conditions(world, species, first, trigger, lanes);
    const bool searches = trigger.near_to.kind != Subject::kNone ||
                          trigger.far_from.kind != Subject::kNone || trigger.follows > 0;
    if (searches && any(lanes))
      lanes = test_spatial_conditions<D>(world, species, slots, trigger, lanes);
    next = select(lanes, broadcast_word(trigger.to + 1), next);
    wait = select(lanes, broadcast_word(trigger.delay), wait);
    open = AndNot(lanes, open);
  }

  if (species.wait_roundings)
    store(masked(Or(open, asleep), load(species.wait_roundings, first)), species.wait_roundings,
          first);
  if (species.recent_events)
    StoreU(select(asleep, load(species.recent_events, first), none), kWords,
           species.recent_events + first);
  if (species.waits) {
    StoreU(next, kWords, species.next_states + first);
    StoreU(select(equal(next, none), none, wait), kWords, species.waits + first);
  }
  const LaneBits changing = bits_of(And(awake, equal(wait, none)));
  if (changing == 0) return;
  std::array<std::uint32_t, kMaxLanes> states;
  StoreU(next, kWords, states.data());
  for_each_lane(changing, [&](std::uint32_t lane) {
    world.event_queue->add(
        species.make_event(PendingEvent::kChanges, slots.begin + lane, states[lane] - 1));
  });
}

template <int D>
void watch_triggers_in(const StepView& world, const SpeciesView& species, Range slots) {
  for (std::uint32_t first = slots.begin; first < slots.end; first += kLanes)
    test_triggers<D>(world, species, {first, std::min(first + kLanes, slots.end)});
}

void watch_triggers(const StepView& world, std::size_t species, Range slots) {
  (world.bounds.dimensions == 2 ? watch_triggers_in<2>
                                : watch_triggers_in<3>)(world, world.species[species], slots);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
