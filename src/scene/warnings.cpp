#include "scene/warnings.hpp"

#include <set>

#include "animation/model_asset.hpp"
#include "base/text.hpp"
#include "scene/checks.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

/// Past this many steps' travel from 0, rounding takes about 1% of a step.
constexpr double kMaxStepsOfReach = 100'000;

void warn_of_reach(const Lookup& species, std::vector<std::string>& warnings) {
  const Box3d box = world_box(species);
  const double reach = largest(max_each(absolute(box.low), absolute(box.high)));
  const double travel = nominal_speed(species) * species.world().number("dt");
  if (travel == 0 || reach <= kMaxStepsOfReach * travel) return;
  const Lookup world = species.world();
  warnings.push_back(fmt::format(
      "{}the world reaches {:g} from 0, over 100,000 times the {:g} that {} travels in a step, so "
      "32-bit floats will round its motion; bring world.size and world.origin nearer to 0, or "
      "raise world.dt",
      world.origin(world.given("origin") ? "origin" : "size").prefix(), reach, travel,
      species.path()));
}

/// A step of more pairs than this takes about a tenth of a second.
constexpr double kManyPairs = 2e8;

/// Per boid, a fiftyfold of what a usual scene has.
constexpr double kManyNeighbors = 1500;

/// About how many of a species start within a radius of one of them.
double crowd_within(const Lookup& species, double radius) {
  const double ball = species.number("spawn.radius");
  const Vec3d size = world_box(species).size();
  double share = std::isfinite(ball) ? 1 : species.dimensions() == 2 ? 3.14 : 4.19;
  for (int k = 0; k < species.dimensions(); ++k)
    share *= std::min(radius / std::max(std::isfinite(ball) ? ball : size[k], kSmallestValue), 1.0);
  return species.number("count") * std::min(share, 1.0);
}

/// Each of these sums over every boid within its radius, so none can be skipped.
void warn_of_crowds(const Lookup& species, std::vector<std::string>& warnings) {
  const auto check = [&](const std::string& key, const Lookup& others, std::string_view remedy) {
    const double crowd = species.applies(key) ? crowd_within(others, species.number(key)) : 0;
    if (crowd < kManyNeighbors || crowd * species.number("count") < kManyPairs) return;
    warnings.push_back(
        fmt::format("{}each boid starts with about {:.0f} others within {}, and every pair is "
                    "visited, so steps will be slow; {}",
                    species.origin(key).prefix(), crowd, species.path(key), remedy));
  };
  if (species.is("steering", "couzin")) {
    check("zones.attraction", species, "shorten it");
  } else if (species.is("steering", "none")) {
    // Only its pair rules search.
  } else if (sees_everyone(species)) {
    if (species.number("separation.weight") != 0)
      check("separation.radius", species, "shorten it, or set vision.nearest");
  } else if (species.number("vision.nearest") == 0 || species.number("vision.rays") > 0) {
    check("vision.radius", species,
          species.number("vision.rays") > 0 ? "shorten it" : "shorten it, or set vision.nearest");
  }
  for (const Lookup& other : species.all(Section::kSpecies))
    if (species.has_table("flees." + other.name()))
      check("flees." + other.name() + ".radius", other, "shorten it");
  for (const std::string& rule : species.pair_rules())
    for (const Lookup& other : species.all(Section::kSpecies))
      if (species.is(rule + ".with", other.name())) check(rule + ".radius", other, "shorten it");
}

void warn_of_empty_rules(const Lookup& species, std::vector<std::string>& warnings) {
  const std::vector<Lookup> roles = species.roles();
  for (const std::string& name : pair_rule_names(species.item())) {
    const std::string rule = "pairs." + name;
    if (std::none_of(roles.begin(), roles.end(), [&](const Lookup& role) {
          return role.given(rule + ".pull") || role.given(rule + ".align");
        }))
      warnings.push_back(fmt::format("{}{} has no effect: it needs a pull or an align",
                                     species.origin(rule).prefix(), species.path(rule)));
  }
}

void warn_of_slice(const Lookup& obstacle, std::vector<std::string>& warnings) {
  if (!obstacle.is("shape", "mesh") || obstacle.dimensions() == 3 || obstacle.world().given("size"))
    return;
  warnings.push_back(
      fmt::format("{}the world is 2D, so boids meet only the slice of {} at z = 0; give world.size "
                  "three numbers for 3D, or two to stay in 2D",
                  obstacle.origin("file").prefix(), obstacle.path()));
}

/// Holds a bounded solid before it is turned and moved to its `at`.
std::optional<Box3d> own_box(const Lookup& solid) {
  Box3d box;
  if (solid.applies("radius") && !solid.is("shape", "point")) {
    box.add(Vec3d{});
    if (solid.applies("to")) box.add(solid.vector("to") - solid.vector("at"));
    return box.grown(solid.number("radius"));
  }
  if (solid.is("shape", "box")) return Box3d{-solid.vector("size") / 2, solid.vector("size") / 2};
  if (solid.is("shape", "hull")) {
    const Value points = solid.get("points");
    for (const Value& point : points.list()) box.add(vector_of(point));
  } else if (solid.is("shape", "mesh") && solid.item().asset.mesh) {
    box = solid.item().asset.box;
  } else {
    return {};
  }
  const Vec3d scale = extent(solid, "scale");
  return Box3d{min_each(box.low * scale, box.high * scale),
               max_each(box.low * scale, box.high * scale)};
}

void warn_of_distance(const Lookup& solid, std::vector<std::string>& warnings) {
  std::optional<Box3d> own = own_box(solid);
  if (!own || solid.given("velocity") || solid.given("spin")) return;
  if (solid.given("rotation")) {
    const Vec3d reach = Vec3d::splat(length(max_each(absolute(own->low), absolute(own->high))));
    own = {-reach, reach};
  }
  const Box3d box = world_box(solid);
  const Vec3d at = solid.vector("at");
  for (int k = 0; k < solid.dimensions(); ++k) {
    const bool apart = at[k] + own->high[k] < box.low[k] || at[k] + own->low[k] > box.high[k];
    if (!apart || solid.world().choice<Edge>("edges", k) == Edge::kOpen) continue;
    warnings.push_back(fmt::format(
        "{}{} lies outside the box, which spans {:g} to {:g} along {}; change its at, or "
        "world.origin",
        solid.origin("at").prefix(), solid.path(), box.low[k], box.high[k], "xyz"[k]));
    return;
  }
}

/// A state that no trigger leads to is no error, since a host can put boids into it.
void warn_of_states(const Lookup& species, std::vector<std::string>& warnings) {
  std::set<std::string, std::less<>> reached{species.get("start").text()};
  for (const Lookup& cue : species.all(Section::kCues))
    reached.insert(cue.get(fmt::format("{}{}.state", kCuePrefix, species.path())).text());
  const std::vector<std::string> triggers = species.item().names_under("triggers");
  for (std::size_t before = 0; before != reached.size();) {
    before = reached.size();
    for (const std::string& name : triggers) {
      const Value from = species.get("triggers." + name + ".from");
      if (std::any_of(from.list().begin(), from.list().end(),
                      [&](const Value& state) { return reached.contains(state.text()); }))
        reached.insert(species.get("triggers." + name + ".to").text());
    }
  }
  for (const Lookup& state : species.states())
    if (!reached.contains(state.state_name()))
      warnings.push_back(fmt::format("{}{} has no way in: no triggers lead there from {}",
                                     state.origin("").prefix(), state.path(),
                                     species.cite("start")));
  for (const std::string& name : triggers) {
    const std::string table = "triggers." + name;
    if (species.get(table + ".from") == Value(Value::List(1, species.get(table + ".to"))))
      warnings.push_back(fmt::format("{}{} has no effect: it leads from a state to itself",
                                     species.origin(table).prefix(), species.path(table)));
  }
}

std::string without_digits(std::string name) {
  std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
  return name;
}

/// Names that differ only in their numbers, such as "rock1" and "rock2", are no slips.
void warn_of_slip(const Lookup& item, std::vector<std::string>& warnings) {
  if (!item.item().implied) return;
  std::vector<std::string> others;
  for (const auto& [name, other] : item.settings().items(item.section())) {
    if (other.implied) continue;
    if (without_digits(name) == without_digits(item.name())) return;
    others.push_back(name);
  }
  if (const std::string hint = suggest(item.name(), others); hint.starts_with(" (did"))
    warnings.push_back(
        fmt::format("setting a key has added {}, which the scene lacked{}", item.path(), hint));
}

void warn_of_lod(const Lookup& species, std::vector<std::string>& warnings) {
  for (const char* key : {"lod.near", "lod.far"}) {
    if (std::isinf(species.number(key)) || !species.applies(key)) continue;
    const auto warn = [&](std::string_view need) {
      warnings.push_back(fmt::format("{}{} has no effect: it needs {}",
                                     species.origin(key).prefix(), species.path(key), need));
    };
    if (species.settings().items(Section::kObservers).empty()) {
      warn("an observer");
    } else if (key == std::string_view("lod.near") &&
               species.number(key) >= species.number("lod.far")) {
      warn("to be below " + species.cite("lod.far"));
    }
  }
}

void warn_of_model(const Lookup& species, std::vector<std::string>& warnings) {
  if (!species.given("look.model")) return;
  for (const std::string& warning : species.item().asset.model->rig().warnings)
    warnings.push_back(fmt::format("{}{}: {}", species.origin("look.model").prefix(),
                                   species.path("look.model"), warning));
}

}  // namespace

std::vector<std::string> scene_warnings(const Lookup& world) {
  std::vector<std::string> warnings;
  for (const Section section : kSections) {
    for (const Lookup& item : world.all(section)) {
      for (const auto& [key, setting] : item.item().keys)
        if (!item.applies(key))
          warnings.push_back(fmt::format("{}{} has no effect: it needs {}", setting.origin.prefix(),
                                         item.path(key), parameter_of(section, key).applies.needs));
      if (section == Section::kSpecies) {
        warn_of_reach(item, warnings);
        for (const Lookup& role : item.roles()) warn_of_crowds(role, warnings);
        warn_of_states(item, warnings);
        warn_of_lod(item, warnings);
        warn_of_model(item, warnings);
        warn_of_empty_rules(item, warnings);
      }
      warn_of_direction(section, item, warnings);
      warn_of_slip(item, warnings);
      if (section != Section::kObstacles) continue;
      warn_of_slice(item, warnings);
      warn_of_distance(item, warnings);
    }
  }
  return warnings;
}

}  // namespace volery
