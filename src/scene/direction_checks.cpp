#include <algorithm>
#include <map>

#include "base/errors.hpp"
#include "scene/checks.hpp"
#include "scene/make_model.hpp"
#include "scene/scales.hpp"

namespace volery {

void check_stream(const Lookup& goal) {
  const std::vector<Vec3d> path = points_of(goal.get("path"));
  if (std::none_of(path.begin(), path.end(),
                   [&](const Vec3d& point) { return length(point - path[0]) >= kSmallestValue; }))
    goal.refuse("path", "needs two different points for " + goal.cite("width"));
  if (goal.given_or("weight", 0) < 0)
    goal.refuse("weight", "can't be negative in a stream, which " + goal.cite("width") + " makes");
}

void check_spawn_stream(const Lookup& species) {
  if (!species.is("spawn.along", ""))
    check_names(species, "spawn.along", "a goal", names_in(species, Section::kGoals));
}

void check_formation(const Lookup& formation) {
  const std::string leader = subject_of(formation, "behind");
  if (leader.starts_with("obstacles."))
    formation.refuse("behind", "names an obstacle, but a leader is a species or a goal");
  if (!leader.empty()) {
    if (!formation.given("spacing")) return;
    const Value spacing = formation.get("spacing");
    if (spacing.list().empty() || spacing.list().size() > 2 ||
        spacing.list()[0].number() < kSmallestValue)
      formation.refuse("spacing", "must be [back, sideways], with back above 0");
    return;
  }
  if (formation.given("file") && !formation.item().asset.mesh)
    formation.refuse("file", "must be a mesh such as an .obj file, not heights");
  if (!formation.given("file") && formation.get("points").list().empty())
    formation.refuse_at("", "has no spots; give it a file, points, or a leader with behind");
  check_angles(formation, "rotation");
  check_angles(formation, "spin");
}

void check_cue(const Lookup& cue) {
  for (const auto& [within, setting] : cue.item().keys) {
    const std::optional<Key> key = cued_key(Section::kCues, within);
    if (!key || key->section == Section::kWorld) continue;
    const Item* item = cue.settings().find(*key);
    if (!item)
      return check_name_among(setting.origin, cue.path(within), key->item.value_or(""),
                              fmt::format("among the {}", section_name(key->section)),
                              names_in(cue, key->section));
    const std::string state =
        key->parameter ? std::string(last_part(Nesting(key->within).state)) : setting.value.text();
    if (!state.empty())
      check_name_among(setting.origin, cue.path(within), state,
                       "a state of species." + key->item.value_or(""), item->names_under("states"));
  }
}

void check_spot_supply(const Settings& settings, const Model& model) {
  for (const Formation& formation : model.formations) {
    if (!formation.spots) continue;
    std::uint64_t boids = 0;
    for (const Species& species : model.species)
      if (formation.species[species.index]) boids += species.count;
    // A species' own index is in the set only if all of its states are.
    if (boids > formation.spots->capacity())
      Lookup(settings)
          .item_of({Section::kFormations, formation.name, ""})
          .refuse_at("points",
                     fmt::format("has {} spots for {} boids; add points, lower a count, or "
                                 "name fewer species",
                                 formation.spots->capacity(), boids));
  }
}

void check_timeline(const Settings& settings, const Model& model, double now,
                    FunctionRef<void(const Model&)> judge) {
  std::map<double, std::vector<const Cue*>> by_end;
  for (const Cue& cue : model.cues)
    if (cue.time + cue.over >= now && !cue.keys.empty())
      by_end[cue.time + cue.over].push_back(&cue);
  if (by_end.empty()) return;
  Settings later = settings;
  later.erase(parse_key("cues"));
  for (const auto& [end, cues] : by_end) {
    try {
      for (const Cue* cue : cues)
        for (const auto& [path, value] : cue->keys)
          if (cue->over == 0 || !cue->yields(path, model.cues, end))
            later.set(parse_key(path), value);
      judge(make_model(later));
    } catch (const Error& error) {
      const Lookup cue = Lookup(settings).item_of({Section::kCues, cues.back()->name, ""});
      fail_with(cue.item().origin.details(error.details().code, cue.path()), "{}after {}, {}",
                cue.item().origin.prefix(), cue.path(), error.what());
    }
  }
}

}  // namespace volery
