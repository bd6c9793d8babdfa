// A species' keys for urges: the steering forces other than the three flocking rules.
#include <algorithm>
#include <numbers>

#include "scene/model.hpp"
#include "scene/row.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

/// Returns the centripetal acceleration that turns a boid at full speed on a circle of this radius.
double turning_acceleration(const Lookup& species, double radius) {
  const double speed = nominal_speed(species);
  return radius > 0 ? speed * speed / radius : 0;
}

/// Returns a look-ahead distance: what a boid travels in `seconds`, or more if its turn or force
/// limit makes it turn widely, up to four seconds of travel.
double reaction_distance(const Lookup& species, double seconds) {
  const double speed = nominal_speed(species);
  const double turn = species.number("limits.turn") * (std::numbers::pi / 180);
  const double force = species.number("limits.force");
  if (turn > 0) seconds = std::max(seconds, 2 / turn);
  if (force > 0) seconds = std::max(seconds, 2 * speed / force);
  return speed * std::min(seconds, 4.0);
}

Value walls_margin(const Lookup& species) {
  const Vec3d size = species.world().vector("size");
  double margin = reaction_distance(species, 1);
  for (int k = 0; k < species.dimensions(); ++k)
    if (species.world().choice<Edge>("edges", k) == Edge::kSteer)
      margin = std::min(margin, size[k] / 4);
  return margin;
}

Value walls_weight(const Lookup& s) {
  return 2 * turning_acceleration(s, s.number("walls.margin"));
}
Value avoid_distance(const Lookup& s) { return reaction_distance(s, 0.75); }
Value avoid_weight(const Lookup& s) {
  return 6 * turning_acceleration(s, s.number("avoid.distance"));
}
Value turbulence_size(const Lookup& s) { return shortest_side(s) / 2; }

double if_table_exists(const Lookup& species, double weight) {
  return species.has_table(species.table()) ? weight : 0;
}

Value flees_weight(const Lookup& s) { return if_table_exists(s, 4 * nominal_speed(s)); }
Value flees_radius(const Lookup& s) { return 2 * neighborhood(s); }
Value chases_weight(const Lookup& s) { return if_table_exists(s, 2 * nominal_speed(s)); }
Value chases_radius(const Lookup& s) { return 4 * neighborhood(s); }

bool has_solid(const Lookup& species) {
  const auto& obstacles = species.settings().items(Section::kObstacles);
  return std::any_of(obstacles.begin(), obstacles.end(), [&](const auto& obstacle) {
    return !species.item_of({Section::kObstacles, obstacle.first, ""}).is("shape", "point");
  });
}

constexpr Condition kWithWalls{[](const Lookup& s) { return has_edge(s, Edge::kSteer); },
                               "an edge that is steer"};
constexpr Condition kWithSolids{has_solid, "a solid obstacle"};
constexpr Condition kCruising{[](const Lookup& s) { return s.number("cruise.weight") != 0; },
                              "a cruise.weight"};
constexpr Condition kTurbulent{[](const Lookup& s) { return s.number("turbulence.weight") != 0; },
                               "a turbulence.weight"};
constexpr Condition kPreferring{
    [](const Lookup& s) { return s.vector("prefers.direction") != Vec3d{}; },
    "a prefers.direction"};
constexpr Condition kWandering{[](const Lookup& s) { return s.number("wander.weight") != 0; },
                               "a wander.weight"};

}  // namespace

std::vector<Parameter> urge_keys() {
  using enum KeyType;
  return {
      Row("species.*.walls.weight", kNumber, "The push away from a wall.")
          .in(kAcceleration, kAnySign)
          .is(walls_weight, "2 × speed.max² / walls.margin")
          .usual(0, 100)
          .only(kWithWalls),
      Row("species.*.walls.margin", kNumber, "How far from a wall the push begins.")
          .in(kLength, kFromZero)
          .is(walls_margin, "1 s × speed.max, more with tight limits, at most a quarter of the box")
          .usual(0, 30)
          .only(kWithWalls),
      Row("species.*.walls.ramp", kFlag, "Whether the push grows from 0 toward the wall.")
          .is(true)
          .only(kWithWalls),
      Row("species.*.avoid.weight", kNumber, "The push that steers around a solid.")
          .in(kAcceleration, kAnySign)
          .is(avoid_weight, "6 × speed.max² / avoid.distance")
          .usual(0, 200)
          .only(kWithSolids),
      Row("species.*.avoid.distance", kNumber, "How far ahead a boid looks for solids.")
          .in(kLength, kFromZero)
          .is(avoid_distance, "0.75 s × speed.max, more with tight limits")
          .usual(0, 30)
          .only(kWithSolids),

      Row("species.*.cruise.weight", kNumber, "How quickly a boid returns to cruise.speed.")
          .in("1/s", kAnySign)
          .is(0.0)
          .usual(0, 5),
      Row("species.*.cruise.speed", kNumber,
          "The speed that a boid returns to. With 0, cruise.weight acts as linear drag.")
          .in(kSpeed, kFromZero)
          .is(middle_speed, "halfway between the speed limits")
          .usual(0, 30)
          .only(kCruising),
      Row("species.*.level.weight", kNumber,
          "The damping rate of the vertical velocity, which levels out climbs and dives.")
          .in("1/s", kAnySign)
          .is(0.0)
          .usual(0, 5),
      Row("species.*.turbulence.weight", kNumber,
          "The strength of a smooth noise field that pushes nearby boids the same way, and so "
          "turns flocks.")
          .in(kAcceleration, kAnySign)
          .is(0.0)
          .usual(0, 30)
          .main(),
      Row("species.*.turbulence.size", kNumber, "The size of the noise field's features.")
          .in(kLength, kPositive)
          .is(turbulence_size, "half the box's shortest side")
          .usual(1, 200)
          .only(kTurbulent),
      Row("species.*.turbulence.period", kNumber, "The time over which the noise field changes.")
          .in("s", kPositive)
          .is(5.0)
          .usual(0.5, 30)
          .only(kTurbulent),
      Row("species.*.wander.weight", kNumber,
          "The strength of random steering, which varies smoothly and is independent for each "
          "boid.")
          .in(kAcceleration, kAnySign)
          .is(0.0)
          .usual(0, 30),
      Row("species.*.wander.period", kNumber,
          "The time that random steering takes to blend to a new direction.")
          .in("s", kPositive)
          .is(1.0)
          .usual(0.1, 10)
          .only(kWandering),

      Row("species.*.prefers.direction", kVector, "A fixed direction that boids steer toward.")
          .is(zero_vector, "0")
          .usual(-1, 1),
      Row("species.*.prefers.weight", kNumber,
          "The acceleration along prefers.direction. Under vicsek and couzin it is the weight ω, "
          "relative to 1 for the flockmates.")
          .is(0.0)
          .usual(0, 5)
          .only(kPreferring),

  };
}

std::vector<Parameter> pursuit_keys() {
  using enum KeyType;
  return {
      Row("species.*.flees.*.weight", kNumber,
          "The push away from the species, obstacle or goal of that name.")
          .in(kAcceleration, kAnySign)
          .is(flees_weight, "4/s × speed.max if the scene has this table, else 0")
          .usual(0, 100),
      Row("species.*.flees.*.radius", kNumber,
          "The distance within which a boid flees, in all directions.")
          .in(kLength, kFromZero)
          .is(flees_radius, "2 × vision.radius, or 5 × separation.radius if that is inf")
          .usual(0, 50),
      Row("species.*.chases.*.weight", kNumber,
          "The pull toward the nearest boid of that species, or toward that obstacle or goal.")
          .in(kAcceleration, kAnySign)
          .is(chases_weight, "2/s × speed.max if the scene has this table, else 0")
          .usual(0, 100),
      Row("species.*.chases.*.radius", kNumber,
          "The distance within which a boid detects prey, in all directions.")
          .in(kLength, kFromZero)
          .is(chases_radius, "4 × vision.radius, or 10 × separation.radius if that is inf")
          .usual(0, 100),
      Row("species.*.chases.*.lead", kNumber,
          "The maximum prediction time: a boid aims at where its prey will be up to this much "
          "later.")
          .in("s", kFromZero)
          .is(0.0)
          .usual(0, 3),
      Row("species.*.chases.*.catch", kNumber,
          "Prey within this distance is caught and removed. 0 disables catching.")
          .in(kLength, kFromZero)
          .is(0.0)
          .usual(0, 3),
  };
}

}  // namespace volery
