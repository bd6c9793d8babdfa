// What happens to boids besides moving. Tasks note who changes state before the boids move, and who
// has arrived or died afterward. The notes are then acted on in the order of the ids, so no
// thread's luck matters.
#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <tuple>

#include "base/text.hpp"
#include "cpu/step_path.hpp"
#include "scene/key.hpp"
#include "world/behavior/deaths.hpp"
#include "world/behavior/spawn.hpp"
#include "world/behavior/timers.hpp"
#include "world/behavior/triggers.hpp"
#include "world/engine.hpp"
#include "world/parts.hpp"

namespace volery {
namespace {

bool arrives(const Model& model, const Species& species) {
  return std::any_of(model.goals.begin(), model.goals.end(), [&](const Goal& goal) {
    return goal.arrive > 0 &&
           std::any_of(species.roles().begin(), species.roles().end(),
                       [&](const Role& role) { return goal.species[role.index]; });
  });
}

void watch_sink(const StepView& world, const Scans& scans, const SpeciesView& species,
                const Sink& sink, std::size_t index) {
  world.bounds.for_each_shift([&](Vec3d shift) {
    const Vec3d center = sink.at + shift;
    const double radius = sink.radius + species.max_displacement;
    const auto reach =
        static_cast<float>(radius + 1e-6 * (radius + largest(absolute(center))));  // for rounding
    const Box3f point{Vec3f(center), Vec3f(center)};
    if (species.size == 0 || species.index.bounds.distance2(point.low) > reach * reach) return;
    scans.list_runs(species.index, world.bounds.dimensions, point, reach, [&](Range run) {
      for (std::uint32_t slot = run.begin; slot < run.end; ++slot) {
        const Vec3f offset = species.position_at(slot) - point.low;
        if (dot(offset, offset) > reach * reach ||
            !sink.species[&species.role_at(slot) - world.species.data()])
          continue;
        const StepPath path(world, species, slot);
        find_approach(world.bounds, path, {sink.at, {}}, sink.radius,
                      [&](const Approach& approach) {
                        PendingEvent note = species.note(PendingEvent::kSunk, slot, index);
                        note.position = world.bounds.wrapped(Vec3f(path.at(approach.entry)));
                        note.order = approach.entry;
                        world.event_queue->add(note);
                        return true;
                      });
      }
      return true;
    });
  });
}

/// How many an emitter owes from the start of time. The margin keeps whole numbers whole.
double born_by(const Emitter& emitter, double time) {
  return std::floor(emitter.rate * time * (1 + 1e-12));
}

}  // namespace

void Engine::watch() {
  event_queue_.clear();
  if (!model_.obstacles.empty()) {
    // Hits come now and then, and shouldn't make a steady step allocate.
    const std::size_t usual = std::clamp<std::size_t>(std::bit_ceil(count()), 256, 16384);
    event_queue_.reserve(usual);
    events_.reserve(usual);
  }
  const auto is_watched = [&](const Species& species) {
    return !species.triggers.empty() || flocks_[species.index].keeps(kArrival);
  };
  if (!has_encounters() && std::none_of(model_.species.begin(), model_.species.end(), is_watched))
    return;

  const StepView& world = prepare();
  holder_ = Holder::kHost;
  for (const Species& species : model_.species) {
    Flock& flock = flocks_[species.index];
    flock.keep_if(arrives(model_, species), kArrival);
    for (std::size_t i = 0; i < species.triggers.size(); ++i) {
      trigger_views_[species.index][i].near_to = subject_in(model_, species.triggers[i].near_to);
      trigger_views_[species.index][i].far_from = subject_in(model_, species.triggers[i].far_from);
    }
    if (!species.triggers.empty())
      for_parts(runner_, flock.size(), 2048,
                [&](Range slots) { kernels_.watch_triggers(world, species.index, slots); });
  }
}

bool Engine::has_encounters() const {
  return !model_.sinks.empty() ||
         std::any_of(model_.species.begin(), model_.species.end(), [&](const Species& species) {
           return species_views_[species.index].hunted || arrives(model_, species);
         });
}

/// Notes who has been caught, has arrived or has entered a sink on the way of the step that was
/// just taken. The view is still that step's, so it has both ends of each way.
void Engine::find_encounters() {
  if (!has_encounters()) return;
  fetch_to_change();  // A GPU keeps the order that the host has sorted the flocks into.
  const bool searches =
      !model_.sinks.empty() || std::any_of(view_.species.begin(), view_.species.end(),
                                           [](const SpeciesView& view) { return view.hunted; });
  for (std::size_t i = 0; i < flocks_.size(); ++i) {
    SpeciesView& view = species_views_[i];
    assert(std::equal(view.ids, view.ids + view.size, flocks_[i].ids()));
    view.arrivals = flocks_[i].words(kArrival);
    if (searches) view.max_displacement = kernels_.max_displacement(view_, i);
  }
  for (const SpeciesView& species : view_.species) {
    if (species.hunted || species.arrivals)
      for_parts(runner_, species.size, 2048,
                [&](Range slots) { kernels_.find_encounters(view_, species.species, slots); });
    for (std::size_t i = 0; i < model_.sinks.size(); ++i)
      watch_sink(view_, scans_, species, model_.sinks[i], i);
  }
}

void Engine::report(EventKind kind, const PendingEvent& note, std::string_view name) {
  events_.add(kind, note.id, note.species, note.position.at, name,
              kind == EventKind::kCaught ? note.about : 0);
  if (Flock& flock = flocks_[note.species]; flock.keeps(kRecentEvents))
    flock.words(kRecentEvents)[note.slot] |= event_bit(kind);
}

void Engine::change_state(const PendingEvent& note) {
  const Location boid{note.species, note.slot};
  const Species& species = model_.species[note.species];
  const Role& role = species.states[note.about];
  if (!has_room(solids_, role, boid)) {
    cancel_wait(flocks_[note.species], note.slot);
    mishaps_.insert(no_room_for(species, role) + ", so they stay as they are");
    return;
  }
  report(EventKind::kState, note, role.name);
  if (enter_state(boid, note.about)) report(EventKind::kTookOff, note, {});
}

void Engine::act_on(PendingEvent note) {
  Flock& flock = flocks_[note.species];
  const Location boid{note.species, note.slot};
  if (note.kind >= PendingEvent::kLanded) note.position = flock.get(kPosition, note.slot);
  switch (note.kind) {
    case PendingEvent::kCatches: return report(EventKind::kCaught, note, {});
    case PendingEvent::kSunk:
      report(EventKind::kRemoved, note, model_.sinks[note.about].name);
      [[fallthrough]];
    case PendingEvent::kDies:
      give_up_spot(boid);
      dead_ids_.push_back(note.id);
      return dead_slots_[note.species].push_back(note.slot);
    case PendingEvent::kArrived:
      return report(EventKind::kArrived, note, last_part(model_.goals[note.about].name));
    case PendingEvent::kHit:
      return report(EventKind::kHit, note, last_part(model_.obstacles[note.about].name));
    case PendingEvent::kLanded:
      if (const std::uint32_t spot = flock.word(kSpot, note.slot); spot != 0)
        return report(EventKind::kLanded, note, model_.perches[perches_.perch_of(spot - 1)].name);
      return report(
          EventKind::kLanded, note,
          note.about == PendingEvent::kNothing ? "" : last_part(model_.obstacles[note.about].name));
    case PendingEvent::kSeeks:
      if (const std::optional<std::uint32_t> spot =
              perches_.nearest_free(role_at(boid).perches, note.position)) {
        perches_.set_taken(*spot, true);
        flock.words(kSpot)[note.slot] = *spot + 1;
        flock.words(kFooting)[note.slot] = kHoming;
      }
      return;
    case PendingEvent::kChanges: return change_state(note);
  }
}

void Engine::act_on_notes() {
  events_.begin_step(clock_.step, time());
  std::vector<PendingEvent>& notes = event_queue_.notes();
  settle_deaths(notes, death_times_);
  const auto rank = [](const PendingEvent& note) {
    return std::tuple(note.id, note.kind, note.about);
  };
  std::sort(notes.begin(), notes.end(),
            [&](const PendingEvent& a, const PendingEvent& b) { return rank(a) < rank(b); });
  dead_ids_.clear();
  for (std::vector<std::uint32_t>& slots : dead_slots_) slots.clear();
  for (std::size_t i = 0; i < notes.size(); ++i) {
    // A step that a GPU gave up is taken again, and so may be noted twice.
    const bool repeated = i > 0 && rank(notes[i]) == rank(notes[i - 1]);
    if (!repeated && (dead_ids_.empty() || dead_ids_.back() != notes[i].id)) act_on(notes[i]);
  }
  if (dead_ids_.empty()) return;
  for (std::size_t species = 0; species < flocks_.size(); ++species) {
    std::sort(dead_slots_[species].begin(), dead_slots_[species].end());
    flocks_[species].remove(dead_slots_[species], runner_);
  }
  ids_.remove(dead_ids_);
  unsort();
}

void Engine::emit(double time_before) {
  for (const Emitter& emitter : model_.emitters) {
    Flock& flock = flocks_[emitter.species];
    const double room = std::max(static_cast<double>(emitter.limit) - flock.size(), 0.0);
    const auto due = static_cast<std::uint32_t>(
        std::min(born_by(emitter, time()) - born_by(emitter, time_before), room));
    if (due == 0) continue;
    try {
      make_room(due);
      unsort();
      flock.reserve(flock.size() + due);
      const Spawner spawner(model_, solids_, emitter);
      for (std::uint32_t i = 0; i < due; ++i) {
        const Boid boid = spawner.boid(static_cast<Id>(next_id()));
        append(boid, boid.id);
        events_.add(EventKind::kBorn, boid.id, emitter.species, boid.position, emitter.name);
      }
    } catch (const Error& error) {
      mishaps_.insert(fmt::format("emitters.{} can't bear: {}", emitter.name, error.what()));
    }
  }
}

}  // namespace volery
