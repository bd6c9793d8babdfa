#include "scene/checks.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "scene/playlists.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

/// A float has 24 bits, so a box this small beside its distance from 0 is about ten floats wide.
constexpr double kThinnestBox = 1e-6;

/// What follows from the types of an item's keys.
void check_types(const Lookup& item) {
  for (const auto& [key, setting] : item.item().keys) {
    if (!setting.value.is_list()) continue;
    const Parameter& parameter = parameter_of(item.section(), key);
    const int axes = axes_of(parameter, setting.value);
    if (axes != 0 && axes != item.dimensions() && last_part(key) != "rotation" &&
        last_part(key) != "spin")
      item.refuse(key, fmt::format("is {}D, but {}", axes, item.cite_dimensions()));
    if (parameter.type == KeyType::kSpeciesNames)
      check_names(item, key, "a species", names_in(item, Section::kSpecies));
  }
}

void check_box(const Lookup& world) {
  const Box3d box = world_box(world);
  const Vec3d size = world.vector("size");
  for (int k = 0; k < world.dimensions(); ++k)
    if (size[k] < kThinnestBox * std::abs(box.low[k]))
      world.refuse("origin", fmt::format("is too far from 0 for 32-bit floats to hold {}; move the "
                                         "scene nearer to 0",
                                         world.cite("size")));
}

void check_order(const Lookup& species, std::string_view lesser, std::string_view greater) {
  if (species.applies(lesser) && species.number(lesser) > species.number(greater))
    species.refuse(lesser, "can't be above " + species.cite(greater));
}

void check_vision(const Lookup& species) {
  const auto refuse_inf = [&](const std::string& other, std::string_view way_out) {
    species.refuse("vision.radius",
                   fmt::format("can't go with {}; give a finite radius{}", other, way_out));
  };
  if (std::isinf(species.number("vision.radius")) && species.number("vision.rays") > 0)
    refuse_inf(species.cite("vision.rays"), "");
  if (!sees_everyone(species)) return;
  if (species.number("vision.angle") < 360)
    refuse_inf(species.cite("vision.angle"), " or vision.nearest");
  if (has_edge(species, Edge::kWrap))
    refuse_inf(species.world().cite("edges"), " or vision.nearest, or wrap no axis");
}

void check_spawn(const Lookup& species) {
  const Vec3d at = species.vector("spawn.at");
  Vec3d outside = at - world_box(species).clamp(at);
  for (int k = 0; k < species.dimensions(); ++k) {
    const auto edge = species.world().choice<Edge>("edges", k);
    if (edge == Edge::kWrap || edge == Edge::kOpen) outside[k] = 0;
  }
  if (length(outside) > 0 && length(outside) >= species.number("spawn.radius"))
    species.refuse("spawn.at",
                   fmt::format("with {} lies wholly outside the walls of {}",
                               species.cite("spawn.radius"), species.world().cite("size")));
}

void check_role(const Lookup& species) {
  check_order(species, "speed.min", "speed.max");
  if (std::isinf(species.number("speed.max")) && !species.is("steering", "none"))
    species.refuse("speed.max", "needs steering = none, not " + species.cite("steering"));
  check_order(species, "separation.radius", "vision.radius");
  const double separation = species.given_or("separation.radius", 0);
  if (separation > 0 && separation < kSmallestValue)
    species.refuse("separation.radius", fmt::format("must be 0 or at least {}", kSmallestValue));
  check_order(species, "zones.repulsion", "zones.orientation");
  check_order(species, "zones.orientation", "zones.attraction");
  if (species.applies("vision.radius")) check_vision(species);
  for (const std::string& rule : species.pair_rules())
    check_names(species, rule + ".with", "a species", names_in(species, Section::kSpecies));
}

void check_species(const Lookup& species) {
  if (const std::size_t rules = pair_rule_names(species.item()).size(); rules > kMaxPairRules)
    species.refuse_at("",
                      fmt::format("has {} pair rules, and the most is {}", rules, kMaxPairRules));
  for (const Lookup& role : species.roles()) check_role(role);
  check_spawn(species);
  check_spawn_stream(species);
  check_pursuits(species);
}

void check_counts(const Lookup& world, const std::vector<Lookup>& species) {
  if (species.empty())
    fail_with(world.item().origin.details(ErrorCode::kConflict, "species"),
              "{}the scene has no species; add one, such as [species.bird]",
              world.item().origin.prefix());
  if (species.size() > kMaxSpecies)
    fail_with(species.back().item().origin.details(ErrorCode::kConflict, "species"),
              "{}the scene has {} species, and the most is {}",
              species.back().item().origin.prefix(), species.size(), kMaxSpecies);
  check_state_counts(species);
  double boids = 0;
  for (const Lookup& each : species) {
    boids += each.number("count");
    if (boids > kMaxBoids)
      each.refuse("count",
                  fmt::format("makes {} boids in all, and the most is {}", boids, kMaxBoids));
  }
}

void check_file(const Lookup& obstacle) {
  const bool mesh = obstacle.is("shape", "mesh");
  const Asset& asset = obstacle.item().asset;
  if (!mesh && obstacle.dimensions() == 2)
    obstacle.refuse("shape", "needs a 3D world, but " + obstacle.cite_dimensions());
  if (!obstacle.given("file")) obstacle.refuse("shape", "needs " + obstacle.path("file"));
  if (mesh ? !asset.mesh : !asset.heights)
    obstacle.refuse("shape", fmt::format("needs {}, not {}",
                                         mesh ? "a mesh such as an .obj file"
                                              : "heights such as a .png or .asc file",
                                         obstacle.cite("file")));
}

void check_scale(const Lookup& obstacle) {
  for (const double scale : extent(obstacle, "scale").at)
    if (std::abs(scale) < kSmallestValue)
      obstacle.refuse("scale", fmt::format("must be at least {} from 0", kSmallestValue));
}

void check_hull(const Lookup& hull) {
  const std::size_t points = hull.get("points").list().size();
  if (points <= static_cast<std::size_t>(hull.dimensions()) || points > kMaxHullPoints)
    hull.refuse_at("points", fmt::format("needs {} to {} points, not {}", hull.dimensions() + 1,
                                         kMaxHullPoints, points));
}

void check_obstacle(const Lookup& obstacle) {
  if (obstacle.applies("file")) check_file(obstacle);
  if (obstacle.given("normal") && length(obstacle.vector("normal")) == 0)
    obstacle.refuse("normal", "has no direction");
  if (obstacle.given("scale")) check_scale(obstacle);
  if (obstacle.shape() == ShapeKind::kHull) check_hull(obstacle);
  if (obstacle.shape() == ShapeKind::kCylinder && obstacle.vector("to") == obstacle.vector("at"))
    obstacle.refuse("to", "leaves the cylinder no length");
  check_angles(obstacle, "rotation");
  check_angles(obstacle, "spin");
}

bool pulls_fliers_in_3d(const Lookup& goal) {
  if (goal.dimensions() == 2) return false;
  const auto lists = [&](std::string_view key, std::string_view name) {
    const Value names = goal.get(key);
    return !goal.given(key) ||
           std::count(names.list().begin(), names.list().end(), Value(std::string(name))) > 0;
  };
  for (const Lookup& species : goal.all(Section::kSpecies))
    for (const Lookup& role : species.roles())
      if (!role.is("gait", "walk") && lists("species", role.name()) &&
          lists("states", role.state_name()))
        return true;
  return false;
}

void check_goal(const Lookup& goal) {
  if (is_stream(goal)) return check_stream(goal);
  if (!goal.given("resolution") || !goal.applies("resolution")) return;
  const double side = goal.number("resolution");
  double cells = route_cells(goal, side);
  if (cells > kMaxRouteCells && goal.dimensions() == 3 && !pulls_fliers_in_3d(goal))
    cells /= std::ceil(world_box(goal).size()[1] / side);
  if (cells > kMaxRouteCells)
    goal.refuse("resolution", fmt::format("cuts the box into {:g} cells, and the most is {}", cells,
                                          kMaxRouteCells));
}

}  // namespace

void check_angles(const Lookup& item, std::string_view key) {
  if (!item.given(key)) return;
  const Value given = item.get(key);
  const bool flat = item.dimensions() == 2;
  if (flat ? given.is_list() : !given.is_list() || given.list().size() != 3)
    item.refuse(key, fmt::format("must be {}, as {}",
                                 flat            ? "one angle"
                                 : key == "spin" ? "three rates, such as [0, 90, 0]"
                                                 : "three angles",
                                 item.cite_dimensions()));
}

void check_name_among(const Origin& origin, std::string_view path, const std::string& name,
                      std::string_view what, const std::vector<std::string>& names) {
  if (std::find(names.begin(), names.end(), name) != names.end()) return;
  fail_with(origin.details(ErrorCode::kNotFound, std::string(path)),
            "{}{} names {}, which is not {}{}", origin.prefix(), path, excerpt(name), what,
            names.empty() ? " (there are none)" : suggest(name, names));
}

void check_names(const Lookup& item, std::string_view key, std::string_view what,
                 const std::vector<std::string>& names) {
  if (!item.given(key)) return;
  const Value value = item.get(key);
  for (const Value& name : value.is_list() ? value.list() : Value::List(1, value))
    check_name_among(item.origin(key), item.path(key), name.text(), what, names);
}

void check_pursuits(const Lookup& species) {
  const Settings& settings = species.settings();
  for (const auto& [table, origin] : species.item().tables) {
    if (!Nesting(table).is_pursuit()) continue;
    const std::string other(last_part(table));
    if (other == species.name())
      fail_with(origin.details(ErrorCode::kConflict, species.path(table)),
                "{}{} must name another species", origin.prefix(), species.path(table));
    if (settings.items(Section::kSpecies).contains(other)) continue;
    if (!settings.items(Section::kObstacles).contains(other) &&
        !settings.items(Section::kGoals).contains(other))
      check_name_among(origin, species.path(table), other, "a species, goal or obstacle",
                       subject_names(species));
    if (species.given_or(table + ".catch", 0) > 0)
      species.refuse(table + ".catch",
                     "needs a species to catch; a trigger with on = \"hit\" or near can tell when "
                     "a boid reaches an obstacle or a goal");
  }
}

void check_counts(const Lookup& world) { check_counts(world, world.all(Section::kSpecies)); }

void check_all_but_places(const Lookup& world) {
  const std::vector<Lookup> species = world.all(Section::kSpecies);
  check_counts(world, species);
  // Other checks work out defaults from all of these, which must have the right axes for that.
  check_types(world);
  for (const Lookup& each : species) check_types(each);
  check_box(world);
  for (const Section section :
       {Section::kSpecies, Section::kPerches, Section::kEmitters, Section::kSinks,
        Section::kObservers, Section::kFormations, Section::kCues})
    for (const Lookup& item : world.all(section)) check_item(item);
  check_spot_count(world);
}

void check_item(const Lookup& item) {
  check_types(item);
  check_states_named(item);
  switch (item.section()) {
    case Section::kWorld: return check_box(item);
    case Section::kSpecies:
      if (item.given("look.model")) check_clips(item);
      check_species(item);
      return check_states(item);
    case Section::kGoals: return check_goal(item);
    case Section::kObstacles: return check_obstacle(item);
    case Section::kPerches: return check_perch(item);
    case Section::kEmitters: return check_emitter(item);
    case Section::kFormations: return check_formation(item);
    case Section::kCues: return check_cue(item);
    case Section::kSinks:
    case Section::kObservers: return;
  }
}

}  // namespace volery
