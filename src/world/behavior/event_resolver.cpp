#include "world/behavior/event_resolver.hpp"

#include <algorithm>
#include <tuple>

#include "scene/key.hpp"
#include "world/behavior/deaths.hpp"
#include "world/behavior/perching.hpp"
#include "world/behavior/states.hpp"
#include "world/behavior/timers.hpp"
#include "world/behavior/triggers.hpp"

namespace volery {
namespace {

void report(WorldState& world, EventKind kind, const PendingEvent& event, std::string_view name) {
  world.events.add(kind, event.id, event.species, event.position.at, name,
                   kind == EventKind::kCaught ? event.about : 0);
  if (Flock& flock = world.boids.write_in_place()[event.species]; flock.keeps(kRecentEvents))
    flock.words(kRecentEvents)[event.slot] |= event_bit(kind);
}

void change_state(WorldState& world, const PendingEvent& event) {
  const BoidLocation boid{event.species, event.slot};
  const Species& species = world.model.species[event.species];
  const Role& role = species.states[event.about];
  if (!has_room(world, world.solids, role, boid)) {
    cancel_wait(world.boids.write_in_place()[event.species], event.slot);
    world.incidents.insert(no_room_for(species, role) + ", so they stay as they are");
    return;
  }
  report(world, EventKind::kState, event, role.name);
  if (enter_state(world, boid, event.about)) report(world, EventKind::kTookOff, event, {});
}

}  // namespace

void EventResolver::act_on(WorldState& world, PendingEvent event) {
  Flock& flock = world.boids.write_in_place()[event.species];
  const BoidLocation boid{event.species, event.slot};
  if (event.kind >= PendingEvent::kLanded) event.position = flock.get(kPosition, event.slot);
  switch (event.kind) {
    case PendingEvent::kCatches: return report(world, EventKind::kCaught, event, {});
    case PendingEvent::kSunk:
      report(world, EventKind::kRemoved, event, world.model.sinks[event.about].name);
      [[fallthrough]];
    case PendingEvent::kDies:
      release_spot(world, boid);
      dead_ids_.push_back(event.id);
      return dead_slots_[event.species].push_back(event.slot);
    case PendingEvent::kArrived:
      return report(world, EventKind::kArrived, event,
                    last_part(world.model.goals[event.about].name));
    case PendingEvent::kHit:
      return report(world, EventKind::kHit, event,
                    last_part(world.model.obstacles[event.about].name));
    case PendingEvent::kLanded:
      if (const std::uint32_t spot = flock.word(kSpot, event.slot); spot != 0)
        return report(world, EventKind::kLanded, event,
                      world.model.perches[world.perches.perch_of(spot - 1)].name);
      return report(world, EventKind::kLanded, event,
                    event.about == PendingEvent::kNothing
                        ? ""
                        : last_part(world.model.obstacles[event.about].name));
    case PendingEvent::kSeeks: return seek_spot(world, boid, seekers_);
    case PendingEvent::kChanges: return change_state(world, event);
  }
}

void EventResolver::resolve(WorldState& world, EventQueue& queue) {
  world.events.begin_step(world.clock.step, world.time());
  std::vector<PendingEvent>& events = queue.events();
  settle_deaths(events, death_times_);
  const auto rank = [](const PendingEvent& event) {
    return std::tuple(event.id, event.kind, event.about);
  };
  std::sort(events.begin(), events.end(), [&](auto& a, auto& b) { return rank(a) < rank(b); });
  seekers_ = static_cast<std::size_t>(std::count_if(events.begin(), events.end(), [](auto& event) {
    return event.kind == PendingEvent::kSeeks;
  }));
  dead_ids_.clear();
  dead_slots_.resize(world.model.species.size());
  for (std::vector<std::uint32_t>& slots : dead_slots_) slots.clear();
  for (std::size_t i = 0; i < events.size(); ++i) {
    // A step that a GPU gave up is taken again, and so may queue an event twice.
    const bool repeated = i > 0 && rank(events[i]) == rank(events[i - 1]);
    if (!repeated && (dead_ids_.empty() || dead_ids_.back() != events[i].id))
      act_on(world, events[i]);
  }
  if (dead_ids_.empty()) return;
  for (std::vector<std::uint32_t>& slots : dead_slots_) std::sort(slots.begin(), slots.end());
  world.boids.remove(dead_ids_, dead_slots_, world.runner);
}

}  // namespace volery
