#include "scene/scales.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace volery {

Box3d world_box(const Lookup& item) {
  const Vec3d origin = item.world().vector("origin");
  return {origin, origin + item.world().vector("size")};
}

double shortest_side(const Lookup& item) {
  const Vec3d size = item.world().vector("size");
  return *std::min_element(size.at.begin(), size.at.begin() + item.dimensions());
}

bool has_edge(const Lookup& item, Edge edge) {
  for (int k = 0; k < item.dimensions(); ++k)
    if (item.world().choice<Edge>("edges", k) == edge) return true;
  return false;
}

double top_speed(const Lookup& item) {
  if (item.known_scales()) return item.known_scales()->top_speed;
  double speed = 0;
  for (const Lookup& species : item.all(Section::kSpecies))
    speed = std::max(speed, flight_speed(species));
  return speed;
}

double percher_radius(const Lookup& item) {
  if (item.known_scales()) return item.known_scales()->percher_radius;
  double radius = 0;
  for (const Lookup& species : item.all(Section::kSpecies))
    for (const Lookup& role : species.roles())
      if (role.is("gait", "perch")) radius = std::max(radius, role.number("body.radius"));
  return radius;
}

double cruise_speed_or(const Lookup& species, double otherwise) {
  return species.applies("cruise.speed") ? species.given_or("cruise.speed", otherwise) : otherwise;
}

double default_top_speed(const Lookup& species) {
  return std::max({9.0, 1.5 * species.given_or("speed.min", 0), 1.5 * cruise_speed_or(species, 0),
                   species.given_or("spawn.speed", 0)});
}

double nominal_speed(const Lookup& species) {
  const double top = species.number("speed.max");
  return std::isfinite(top) ? top : default_top_speed(species);
}

double flight_speed(const Lookup& species) {
  double speed = 0;
  for (const Lookup& role : species.stateless().roles())
    speed = std::max(speed, nominal_speed(role));
  return speed;
}

bool is_stream(const Lookup& goal) {
  return goal.given_or("width", 0) > 0 && goal.applies("width");
}

std::vector<std::string> names_in(const Lookup& item, Section section) {
  std::vector<std::string> names;
  for (const auto& entry : item.settings().items(section)) names.push_back(entry.first);
  return names;
}

double spots_of(const Lookup& perch) {
  if (!perch.applies("at")) return static_cast<double>(perch.get("points").list().size());
  const double gaps = length(perch.vector("to") - perch.vector("at")) / perch.number("spacing");
  return std::floor(gaps * (1 + 1e-9)) + 1;
}

double neighborhood(const Lookup& species) {
  if (species.is("steering", "couzin")) return species.number("zones.attraction");
  const double vision = species.number("vision.radius");
  if (std::isfinite(vision)) return vision;
  const double separation = species.given_or("separation.radius", 0);
  return separation > 0 ? kVisionPerSeparation * separation : kUsualVision;
}

bool has_rules(const Lookup& species) { return has_rules(species.choice<Steering>("steering")); }

bool picks_direction(const Lookup& species) {
  return picks_direction(species.choice<Steering>("steering"));
}

bool sees_everyone(const Lookup& species) {
  // No default is infinite, and the default edges ask this of every species.
  return std::isinf(species.given_or("vision.radius", 0)) && species.number("vision.nearest") == 0;
}

Vec3d extent(const Lookup& obstacle, std::string_view key) {
  const Value value = obstacle.get(key);
  Vec3d result = value.is_list() ? vector_of(value) : Vec3d::splat(value.number());
  if (obstacle.dimensions() == 2) result[2] = largest(absolute(Vec3d{result[0], result[1], 0}));
  return result;
}

Vec3d angles(const Lookup& obstacle, std::string_view key) {
  return obstacle.dimensions() == 2 ? Vec3d(0, 0, obstacle.number(key)) : obstacle.vector(key);
}

double route_cells(const Lookup& item, double side) {
  const Vec3d size = item.world().vector("size");
  double cells = 1;
  for (int k = 0; k < item.dimensions(); ++k) cells *= std::ceil(size[k] / side);
  return cells;
}

Value zero_vector(const Lookup& item) { return item.value_of({}); }

Value zero_rotation(const Lookup& item) { return item.dimensions() == 2 ? 0.0 : zero_vector(item); }

Value box_center(const Lookup& item) { return item.value_of(world_box(item).center()); }

Value every_species(const Lookup& item) {
  const std::vector<std::string> names = names_in(item, Section::kSpecies);
  return Value::List(names.begin(), names.end());
}

Value every_state(const Lookup& item) {
  std::set<std::string> names;
  for (const auto& [name, species] : item.settings().items(Section::kSpecies))
    for (const std::string& state : species.names_under("states")) names.insert(state);
  return Value::List(names.begin(), names.end());
}

Value middle_speed(const Lookup& species) {
  return (species.number("speed.min") + nominal_speed(species)) / 2;
}

}  // namespace volery
