// The keys of gaits, states and triggers, and of perches, emitters and sinks.
#include "scene/row.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

Value list_of(const std::vector<std::string>& names) {
  return Value::List(names.begin(), names.end());
}

Value own_states(const Lookup& species) { return list_of(species.item().names_under("states")); }
Value every_perch(const Lookup& species) { return list_of(names_in(species, Section::kPerches)); }

Value first_state(const Lookup& species) {
  const std::vector<std::string> names = species.item().names_under("states");
  return names.empty() ? "" : names.front();
}

Value first_species(const Lookup& emitter) {
  const std::vector<std::string> names = names_in(emitter, Section::kSpecies);
  return names.size() == 1 ? names.front() : "";
}

Value speed_ease(const Lookup& species) { return 2 * flight_speed(species); }
Value friction(const Lookup& species) { return nominal_speed(species) / 10; }
Value step_height(const Lookup& species) { return 0.6 * species.number("body.radius"); }
Value trigger_radius(const Lookup& species) { return neighborhood(species); }
Value site_radius(const Lookup& site) { return shortest_side(site) / 20; }
Value near_end(const Lookup& perch) { return perch.get("at"); }

Value perch_spacing(const Lookup& perch) {
  const double radius = percher_radius(perch);
  return radius > 0 ? 2 * radius : 1;
}

bool has_states(const Lookup& species) { return !species.states().empty(); }

bool tests_distance(const Lookup& trigger) {
  return !trigger.is(trigger.beside("near"), "") || !trigger.is(trigger.beside("far"), "");
}

constexpr Condition kWalking{[](const Lookup& s) { return s.is("gait", "walk"); }, "gait = walk"};
constexpr Condition kOnGround{
    [](const Lookup& s) { return s.is("gait", "walk") && s.dimensions() == 3; },
    "gait = walk in a 3D world"};

bool has_no_points(const Lookup& perch) { return perch.get("points").list().empty(); }

constexpr Condition kNoPoints{has_no_points, "a perch with no points"};
constexpr Condition kLine{
    [](const Lookup& perch) { return has_no_points(perch) && perch.get("on").list().empty(); },
    "a perch with neither points nor on"};

}  // namespace

std::vector<Parameter> gait_keys() {
  using enum KeyType;
  return {
      Row("species.*.start", kName, "The state in which boids spawn.")
          .is(first_state, "the first by name")
          .only({has_states, "states"})
          .in_state(InState::kBarred),
      Row("species.*.gait", kWord, "Whether boids fly, walk on the ground, or sit on a perch.")
          .of({"fly", "walk", "perch"})
          .is("fly"),
      Row("species.*.speed.ease", kNumber,
          "The acceleration with which a boid takes off, brakes to land, and adjusts to a new "
          "state's speed limits.")
          .in(kAcceleration, kPositive)
          .is(speed_ease, "2/s × the highest speed.max in any state")
          .usual(1, 100)
          .only({[](const Lookup& s) { return has_states(s) || !s.is("gait", "fly"); },
                 "states, or a gait other than fly"}),
      Row("species.*.walk.slope", kNumber,
          "The maximum slope of the ground that a boid can walk on.")
          .in("degrees", {0, 70})
          .is(35.0)
          .usual(0, 70)
          .only(kOnGround),
      Row("species.*.walk.step", kNumber,
          "The height of the highest stair or curb that a boid walks up or down.")
          .in(kLength, kFromZero)
          .is(step_height, "0.6 × body.radius")
          .usual(0, 1)
          .only(kOnGround),
      Row("species.*.walk.friction", kNumber,
          "The deceleration of a walking boid. The boid stands still while its steering forces are "
          "weaker than this.")
          .in(kAcceleration, kFromZero)
          .is(friction, "0.1/s × speed.max")
          .usual(0, 5)
          .only(kWalking),
      Row("species.*.perches", kNames, "The perches on which boids of this species may sit.")
          .is(every_perch, "all")
          .only({[](const Lookup& s) { return s.is("gait", "perch"); }, "gait = perch"}),
  };
}

std::vector<Parameter> trigger_keys() {
  using enum KeyType;
  std::vector<Parameter> rows{
      Row("species.*.triggers.*.from", kNames,
          "The states in which the trigger can fire. It fires when all of its conditions are true.")
          .is(own_states, "all"),
      Row("species.*.triggers.*.to", kName,
          "The state that the boid changes to. This key is required.")
          .is(""),
      Row("species.*.triggers.*.after", kNumberOrRange,
          "True once the boid has been in the state this long. With a range, each boid picks a "
          "random time whenever it enters the state.")
          .in("s", kFromZero)
          .is(0.0)
          .usual(0, 30),
      Row("species.*.triggers.*.rate", kNumber,
          "True at random, on average this many times per second. With inf it is always true.")
          .in("1/s", kFromZeroOrInf)
          .is(kUnlimited)
          .usual(0, 2),
      Row("species.*.triggers.*.near", kName,
          "True if a boid of this species, or this goal or obstacle, is within the trigger's "
          "radius.")
          .is(""),
      Row("species.*.triggers.*.far", kName,
          "The opposite of near: true if this species, goal or obstacle is not within the "
          "trigger's radius.")
          .is(""),
      Row("species.*.triggers.*.radius", kNumber,
          "The distance that near and far test, in all directions.")
          .in(kLength, kFromZero)
          .is(trigger_radius, "vision.radius")
          .usual(0, 50)
          .only({tests_distance, "near or far"}),
      Row("species.*.triggers.*.follows", kNumber,
          "True if at least this fraction of the visible flockmates are already in the target "
          "state. 0 disables the condition.")
          .in("", {0, 1})
          .is(0.0)
          .usual(0, 1),
      Row("species.*.triggers.*.on", kWord, "True in the step after the boid has had this event.")
          .of({"none", "landed", "arrived", "caught", "hit"})
          .is("none"),
      Row("species.*.triggers.*.delay", kNumber,
          "The time from when the trigger fires until the state changes.")
          .in("s", kFromZero)
          .is(0.0)
          .usual(0, 2),
  };
  for (Parameter& row : rows) row.in_state = InState::kBarred;
  return rows;
}

std::vector<Parameter> site_keys() {
  using enum KeyType;
  return {
      Row("perches.*.at", kVector, "The position of the first spot. Each spot holds one boid.")
          .in(kLength, kAnySign)
          .is(box_center, "the box's center")
          .only(kLine),
      Row("perches.*.to", kVector, "The other end of the line of spots.")
          .in(kLength, kAnySign)
          .is(near_end, "at")
          .only(kLine),
      Row("perches.*.spacing", kNumber,
          "The distance from one spot to the next. On obstacles it is the least distance.")
          .in(kLength, kPositive)
          .is(perch_spacing, "twice the largest body.radius of a boid that perches")
          .usual(0.1, 5)
          .only(kNoPoints),
      Row("perches.*.on", kNames,
          "The obstacles on whose ridges, rails and level tops spots are found, as an alternative "
          "to a line.")
          .is(Value::List())
          .only(kNoPoints),
      Row("perches.*.points", kPoints, "The position of each spot, as an alternative to a line.")
          .in(kLength, kAnySign),
      Row("emitters.*.species", kName, "The species that the emitter spawns.")
          .is(first_species, "the scene's only species"),
      Row("emitters.*.at", kVector, "The center of the sphere in which boids spawn.")
          .in(kLength, kAnySign)
          .is(box_center, "the box's center"),
      Row("emitters.*.radius", kNumber, "The radius of the sphere in which boids spawn.")
          .in(kLength, kFromZero)
          .is(site_radius, "a twentieth of the box's shortest side")
          .usual(0, 20),
      Row("emitters.*.heading", kVector,
          "The initial direction of spawned boids. With 0, the species' spawn.heading applies.")
          .is(zero_vector, "0")
          .usual(-1, 1),
      Row("emitters.*.rate", kNumber, "The number of boids spawned per second.")
          .in("1/s", kFromZero)
          .is(10.0)
          .usual(0, 200)
          .main(),
      Row("emitters.*.limit", kWhole,
          "The emitter pauses while the species has at least this many boids. This key is "
          "required.")
          .in("", {0, kMaxBoids})
          .is(0)
          .usual(0, 20000)
          .main(),
      Row("sinks.*.at", kVector, "The center of the sphere in which boids are removed.")
          .in(kLength, kAnySign)
          .is(box_center, "the box's center"),
      Row("sinks.*.radius", kNumber, "The radius of the sphere in which boids are removed.")
          .in(kLength, kFromZero)
          .is(site_radius, "a twentieth of the box's shortest side")
          .usual(0, 20)
          .main(),
      Row("sinks.*.species", kSpeciesNames, "The species that the sink removes.")
          .is(every_species, "all"),
      Row("sinks.*.states", kNames, "The sink removes only boids in these states.")
          .is(every_state, "all"),
  };
}

}  // namespace volery
