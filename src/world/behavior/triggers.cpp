#include "world/behavior/triggers.hpp"

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "base/text.hpp"
#include "scene/by_name.hpp"
#include "scene/key.hpp"
#include "world/behavior/timers.hpp"

namespace volery {
namespace {

/// 1 − exp(−x), with the same bits on all platforms.
double chance_of_any(double expected) {
  constexpr int kDoublings = 30;
  if (expected > 40) return 1;
  const double tiny = std::ldexp(expected, -kDoublings);
  double chance = tiny - tiny * tiny / 2;
  for (int i = 0; i < kDoublings; ++i) chance *= 2 - chance;
  return chance;
}

/// It follows the trigger's name, so that adding another trigger leaves its draws as they are.
std::uint64_t key_of(const Model& model, const Trigger& trigger) {
  std::uint64_t key = random_key(model.seed, Purpose::kTrigger);
  for (const char letter : trigger.name) key = mix(key + static_cast<unsigned char>(letter));
  return key;
}

template <class Item>
std::uint32_t index_of(const Item* item, const std::vector<Item>& items) {
  return static_cast<std::uint32_t>(item - items.data());
}

}  // namespace

std::optional<std::uint32_t> find_state(const Species& species, std::string_view name) {
  const Role* state = find_named(species.states, name);
  return state ? std::optional(index_of(state, species.states)) : std::nullopt;
}

std::string no_such_state(const Species& species, std::string_view name) {
  std::vector<std::string> names;
  names.reserve(species.states.size());
  for (const Role& state : species.states) names.push_back(state.name);
  return fmt::format("species.{} has no state \"{}\"{}", species.name, excerpt(name),
                     names.empty() ? " (it has none)" : suggest(name, names));
}

std::string no_room_for(const Species& species, const Role& role) {
  return fmt::format("the solids would leave no room for the boids of species.{}{}", species.name,
                     species.states.empty() ? "" : " in the state " + role.name);
}

std::vector<TriggerView> view_triggers(const Model& model, const Species& species) {
  std::vector<TriggerView> views;
  for (const Trigger& trigger : species.triggers) {
    TriggerView& view = views.emplace_back();
    view.from = trigger.from;
    view.to = trigger.to;
    view.soonest = steps_for(trigger.after[0], model.dt);
    view.latest = steps_for(trigger.after[1], model.dt);
    view.rounding = std::clamp(static_cast<float>(view.soonest - trigger.after[0] / model.dt), 0.F,
                               1 - 0x1p-10F);
    view.delay = steps_for(trigger.delay, model.dt);
    view.recent_events = trigger.on ? event_bit(*trigger.on) : 0;
    view.chance = chance_of_any(trigger.rate * model.dt);
    view.key = key_of(model, trigger);
    view.radius = static_cast<float>(trigger.radius);
    view.follows = static_cast<float>(trigger.follows);
    for (const Species& other : model.species)
      view.to_of_species[other.index] = static_cast<std::uint8_t>(
          find_state(other, species.states[trigger.to].name).value_or(TriggerView::kNoState));
  }
  return views;
}

Subject subject_in(const Model& model, const std::string& path) {
  if (path.empty()) return {};
  if (const Goal* goal = find_named(model.goals, path))
    return {Subject::kGoal, index_of(goal, model.goals)};
  if (const std::optional<std::size_t> solid = model.obstacles.index_of(path))
    return {Subject::kObstacle, static_cast<std::uint32_t>(*solid)};
  return {Subject::kSpecies, find_named(model.species, last_part(path))->index};
}

std::string describe(const Trigger& trigger, const Species& species) {
  std::string text = fmt::format("{}: to {}", trigger.name, species.states[trigger.to].name);
  const auto [soonest, latest] = trigger.after;
  if (latest > soonest) text += fmt::format(" after {:g} to {:g} s", soonest, latest);
  if (latest == soonest && latest > 0) text += fmt::format(" after {:g} s", latest);
  if (trigger.rate != kUnlimited)
    text += fmt::format(" by chance, {:g} times a second", trigger.rate);

  std::vector<std::string> conditions;
  if (trigger.on)
    conditions.push_back(fmt::format("it has {}{}", event_name(*trigger.on),
                                     trigger.on == EventKind::kHit      ? " a solid"
                                     : trigger.on == EventKind::kCaught ? " prey"
                                                                        : ""));
  if (!trigger.near_to.empty())
    conditions.push_back(
        fmt::format("{} is within {:g}", last_part(trigger.near_to), trigger.radius));
  if (!trigger.far_from.empty())
    conditions.push_back(
        fmt::format("{} is not within {:g}", last_part(trigger.far_from), trigger.radius));
  if (trigger.follows > 0)
    conditions.push_back(fmt::format("{:g}% of its flockmates lead", 100 * trigger.follows));
  for (const std::string& condition : conditions)
    text += (&condition == conditions.data() ? " if " : " and ") + condition;
  if (trigger.delay > 0) text += fmt::format(", {:g} s later", trigger.delay);
  return text;
}

}  // namespace volery
