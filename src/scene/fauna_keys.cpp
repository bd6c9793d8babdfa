// The keys of gaits, states and triggers, and of the sites where boids sit, come and go.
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
Value notice_radius(const Lookup& species) { return neighborhood(species); }
Value site_radius(const Lookup& site) { return shortest_side(site) / 20; }
Value near_end(const Lookup& perch) { return perch.get("at"); }

Value perch_spacing(const Lookup& perch) {
  double radius = 0;
  for (const Lookup& species : perch.all(Section::kSpecies))
    for (const Lookup& role : species.roles())
      if (role.is("gait", "perch")) radius = std::max(radius, role.number("body.radius"));
  return radius > 0 ? 2 * radius : 1;
}

bool has_states(const Lookup& species) { return !species.states().empty(); }

bool looks_round(const Lookup& trigger) {
  return !trigger.is(trigger.beside("near"), "") || !trigger.is(trigger.beside("far"), "");
}

constexpr Condition kWalking{[](const Lookup& s) { return s.is("gait", "walk"); }, "gait = walk"};
constexpr Condition kLine{[](const Lookup& perch) { return perch.get("points").list().empty(); },
                          "a perch with no points"};

}  // namespace

std::vector<Parameter> gait_keys() {
  using enum KeyType;
  return {
      Row("species.*.start", kName, "The state in which boids are born.")
          .is(first_state, "the first by name")
          .only({has_states, "states"})
          .in_state(InState::kBarred),
      Row("species.*.gait", kWord, "Whether boids fly, walk on the ground, or sit on a perch.")
          .of({"fly", "walk", "perch"})
          .is("fly"),
      Row("species.*.speed.ease", kNumber,
          "How quickly a boid takes off, brakes to land, and comes within a new state's speeds.")
          .in(kAcceleration, kPositive)
          .is(speed_ease, "2/s × the highest speed.max in any state")
          .usual(1, 100)
          .only({[](const Lookup& s) { return has_states(s) || !s.is("gait", "fly"); },
                 "states, or a gait other than fly"}),
      Row("species.*.walk.slope", kNumber, "The steepest ground that a walker sets foot on.")
          .in("degrees", {0, 70})
          .is(35.0)
          .usual(0, 70)
          .only({[](const Lookup& s) { return s.is("gait", "walk") && s.dimensions() == 3; },
                 "gait = walk in a 3D world"}),
      Row("species.*.walk.friction", kNumber,
          "Brakes a walker, which stands still while its urges are weaker than this.")
          .in(kAcceleration, kFromZero)
          .is(friction, "0.1/s × speed.max")
          .usual(0, 5)
          .only(kWalking),
      Row("species.*.perches", kNames, "The perches on which it may sit.")
          .is(every_perch, "all")
          .only({[](const Lookup& s) { return s.is("gait", "perch"); }, "gait = perch"}),
  };
}

std::vector<Parameter> trigger_keys() {
  using enum KeyType;
  std::vector<Parameter> rows{
      Row("species.*.triggers.*.from", kNames, "The states in which it can fire.")
          .is(own_states, "all"),
      Row("species.*.triggers.*.to", kName, "The state that it leads to. It must be given.").is(""),
      Row("species.*.triggers.*.after", kNumberOrRange,
          "Holds after this long in the state. From a range, each boid draws its own.")
          .in("s", kFromZero)
          .is(0.0)
          .usual(0, 30),
      Row("species.*.triggers.*.rate", kNumber,
          "Holds by chance, this often. With inf it always does.")
          .in("1/s", kFromZeroOrInf)
          .is(kUnlimited)
          .usual(0, 2),
      Row("species.*.triggers.*.near", kName,
          "Holds if this species, goal or obstacle is within the radius.")
          .is(""),
      Row("species.*.triggers.*.far", kName, "Holds if this one isn't.").is(""),
      Row("species.*.triggers.*.radius", kNumber, "How near is near, in any direction.")
          .in(kLength, kFromZero)
          .is(notice_radius, "vision.radius")
          .usual(0, 50)
          .only({looks_round, "near or far"}),
      Row("species.*.triggers.*.follows", kNumber,
          "Holds if at least this share of the flockmates in sight are in the new state. 0 is off.")
          .in("", {0, 1})
          .is(0.0)
          .usual(0, 1),
      Row("species.*.triggers.*.on", kWord, "Holds in the step after this event of the boid's own.")
          .of({"none", "landed", "arrived", "caught", "hit"})
          .is("none"),
      Row("species.*.triggers.*.delay", kNumber, "The time between firing and changing.")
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
      Row("perches.*.at", kVector, "The first spot.")
          .in(kLength, kAnySign)
          .is(box_center, "the box's center")
          .only(kLine),
      Row("perches.*.to", kVector, "The end of a line of spots.")
          .in(kLength, kAnySign)
          .is(near_end, "at")
          .only(kLine),
      Row("perches.*.spacing", kNumber, "The distance from one spot to the next.")
          .in(kLength, kPositive)
          .is(perch_spacing, "twice the largest body.radius that perches")
          .usual(0.1, 5)
          .only(kLine),
      Row("perches.*.points", kPoints, "The spots, one by one.").in(kLength, kAnySign),
      Row("emitters.*.species", kName, "Whom it bears.")
          .is(first_species, "the scene's only species"),
      Row("emitters.*.at", kVector, "The center of the ball in which they are born.")
          .in(kLength, kAnySign)
          .is(box_center, "the box's center"),
      Row("emitters.*.radius", kNumber, "That ball's radius.")
          .in(kLength, kFromZero)
          .is(site_radius, "a twentieth of the box's shortest side")
          .usual(0, 20),
      Row("emitters.*.heading", kVector,
          "The direction in which they start. With 0, as spawn.heading says.")
          .is(zero_vector, "0")
          .usual(-1, 1),
      Row("emitters.*.rate", kNumber, "How many are born a second.")
          .in("1/s", kFromZero)
          .is(10.0)
          .usual(0, 200)
          .main(),
      Row("emitters.*.limit", kWhole,
          "It bears none while the species has this many. It must be given.")
          .in("", {0, kMaxBoids})
          .is(0)
          .usual(0, 20000)
          .main(),
      Row("sinks.*.at", kVector, "The center of a ball that removes the boids in it.")
          .in(kLength, kAnySign)
          .is(box_center, "the box's center"),
      Row("sinks.*.radius", kNumber, "That ball's radius.")
          .in(kLength, kFromZero)
          .is(site_radius, "a twentieth of the box's shortest side")
          .usual(0, 20)
          .main(),
      Row("sinks.*.species", kSpeciesNames, "Whom it removes.").is(every_species, "all"),
      Row("sinks.*.states", kNames, "It removes only boids in these states.")
          .is(every_state, "all"),
  };
}

}  // namespace volery
