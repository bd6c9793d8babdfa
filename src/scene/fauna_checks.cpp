#include <algorithm>

#include "base/text.hpp"
#include "scene/checks.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

void need(const Lookup& item, const std::string& key, std::string_view why) {
  if (!item.given(key)) item.refuse_at(key, fmt::format("must be given: {}", why));
}

void check_trigger(const Lookup& species, const std::string& table,
                   const std::vector<std::string>& states) {
  const std::string what = "a state of " + species.path();
  need(species, table + ".to", "it is the state that the trigger leads to");
  for (const char* key : {".to", ".from"}) check_names(species, table + key, what, states);
  for (const char* key : {".near", ".far"}) subject_of(species, table + key);
}

void check_within_walls(const Lookup& site, std::string_view key, Vec3d point, double radius) {
  const Box3d box = world_box(site).grown(radius);
  for (int k = 0; k < site.dimensions(); ++k) {
    const auto edge = site.world().choice<Edge>("edges", k);
    if ((edge == Edge::kBounce || edge == Edge::kSteer) && box.clamp(point)[k] != point[k])
      site.refuse(key, "lies outside the walls of " + site.world().cite("size"));
  }
}

void check_spot_count(const Lookup& perch, double spots) {
  if (spots > kMaxSpots)
    perch.refuse(perch.applies("at") ? "spacing" : "points",
                 fmt::format("makes {:g} spots in all, and the most is {}", spots, kMaxSpots));
}

}  // namespace

void check_state_counts(const std::vector<Lookup>& species) {
  std::size_t roles = species.size();
  for (const Lookup& each : species) {
    const auto check = [&](std::string_view table, std::size_t most) {
      const std::size_t count = each.item().names_under(table).size();
      if (count > most)
        each.refuse_at("", fmt::format("has {} {}, and the most is {}", count, table, most));
      return count;
    };
    check("triggers", kMaxTriggers);
    roles += check("states", kMaxStates);
    if (roles > kMaxSpecies)
      each.refuse_at("states", fmt::format("makes {} species and states in all, and the most is {}",
                                           roles, kMaxSpecies));
  }
}

void check_states(const Lookup& species) {
  const std::vector<std::string> states = species.item().names_under("states");
  if (!species.is("start", "") || !states.empty())
    check_names(species, "start", "a state of " + species.path(), states);
  for (const std::string& name : species.item().names_under("triggers"))
    check_trigger(species, "triggers." + name, states);
  const std::vector<std::string> perches = names_in(species, Section::kPerches);
  for (const Lookup& role : species.roles()) {
    check_names(role, "perches", "a perch", perches);
    if (role.is("gait", "perch") && role.get("perches").list().empty())
      role.refuse("gait", "needs a perch; add one, such as [perches.wire]");
  }
}

void check_perch_obstacles(const Lookup& perch) {
  if (!perch.given("on") || !perch.applies("on")) return;
  const Value names = perch.get("on");
  for (const Value& name : names.list()) {
    const Key key{Section::kObstacles, name.text(), ""};
    if (!perch.settings().find(key))
      check_names(perch, "on", "an obstacle", names_in(perch, Section::kObstacles));
    const Lookup obstacle = perch.item_of(key);
    if (obstacle.is("shape", "plane") || obstacle.is("shape", "point") ||
        (obstacle.applies("inside") && obstacle.get("inside").flag()))
      perch.refuse("on",
                   fmt::format("names {}, but a plane, a point or a tank has no top to sit on",
                               obstacle.path()));
  }
}

void check_perch(const Lookup& perch) {
  check_perch_obstacles(perch);
  const Value points = perch.get("points");
  for (const Value& point : points.list()) check_within_walls(perch, "points", vector_of(point), 0);
  for (const char* end : {"at", "to"})
    if (perch.applies(end)) check_within_walls(perch, end, perch.vector(end), 0);
  check_spot_count(perch, spots_of(perch));
}

void check_spot_count(const Lookup& world) {
  double spots = 0;
  for (const Lookup& perch : world.all(Section::kPerches))
    check_spot_count(perch, spots += spots_of(perch));
}

void check_emitter(const Lookup& emitter) {
  if (emitter.is("species", "")) need(emitter, "species", "the scene has several");
  check_names(emitter, "species", "a species", names_in(emitter, Section::kSpecies));
  need(emitter, "limit", "without one the species would grow for ever");
  check_within_walls(emitter, "at", emitter.vector("at"), emitter.number("radius"));
}

void check_states_named(const Lookup& item) {
  if (!item.given("states")) return;
  std::vector<std::string> states;
  const Value named = item.get("species");
  for (const Value& species : named.list())
    for (const std::string& state :
         item.settings().items(Section::kSpecies).at(species.text()).names_under("states"))
      states.push_back(state);
  check_names(item, "states", item.given("species") ? "a state of its species" : "a state", states);
}

std::vector<std::string> subject_names(const Lookup& any) {
  std::vector<std::string> names;
  for (const Section section : {Section::kSpecies, Section::kGoals, Section::kObstacles})
    for (const std::string& each : names_in(any, section)) names.push_back(each);
  return names;
}

std::string subject_of(const Lookup& species, const std::string& key) {
  const std::string name = species.get(key).text();
  if (name.empty()) return {};
  std::vector<std::string> paths;
  for (const Section section : {Section::kSpecies, Section::kGoals, Section::kObstacles}) {
    const std::string start = std::string(section_name(section)) + '.';
    const std::string bare = name.starts_with(start) ? name.substr(start.size()) : name;
    if (species.settings().items(section).contains(bare)) paths.push_back(start + bare);
  }
  if (paths.size() == 1) return paths.front();
  if (paths.size() > 1)
    species.refuse(key, "could mean several things; write " + list_choices(paths));
  check_names(species, key, "a species, goal or obstacle", subject_names(species));
  return {};
}

}  // namespace volery
