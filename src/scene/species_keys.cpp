// A species' keys for vision, the three flocking rules, motion and spawning.
#include <algorithm>

#include "scene/model.hpp"
#include "scene/row.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

Value vision_radius(const Lookup& species) {
  if (species.is("steering", "couzin")) return species.number("zones.attraction");
  if (species.number("vision.nearest") > 0 && species.number("vision.rays") == 0) return kUnlimited;
  double reach = 0;
  if (species.is("steering", "none"))
    for (const std::string& rule : species.pair_rules())
      reach = std::max(reach, species.given_or(rule + ".radius", 0));
  if (reach > 0) return reach;
  return std::max(kUsualVision, kVisionPerSeparation * species.given_or("separation.radius", 0));
}

Value separation_radius(const Lookup& species) {
  return neighborhood(species) / kVisionPerSeparation;
}

Value body_radius(const Lookup& species) {
  const double separation = species.number("separation.radius");
  return (separation > 0 ? separation : separation_radius(species).number()) / 4;
}

/// Picks a rule's default weight for the steering mode. Under `unit` the weight is an acceleration,
/// so it scales with the speed.
Value by_steering(const Lookup& species, double force, double unit, double reynolds) {
  switch (species.choice<Steering>("steering")) {
    case Steering::kUnit: return unit * nominal_speed(species);
    case Steering::kReynolds: return reynolds;
    default: return force;
  }
}

Value cohesion_weight(const Lookup& species) { return by_steering(species, 1, 0.5, 0.5); }

Value alignment_weight(const Lookup& species) { return by_steering(species, 2, 1, 2); }

/// Scales the default weight so that a boid at separation.radius pushes in proportion to that
/// radius under every falloff. The proportional falloff weakens as boids get closer, so it needs a
/// much larger weight or they pile up.
Value separation_weight(const Lookup& species) {
  double weight = species.is("separation.falloff", "proportional") ? 12 : 1.5;
  for (int n = species.choice<int>("separation.falloff"); n > 0; --n)
    weight *= species.number("separation.radius");
  return by_steering(species, weight, 1, 1.5);
}

Value speed_max(const Lookup& species) {
  return species.is("steering", "none") ? kUnlimited : default_top_speed(species);
}

Value speed_min(const Lookup& species) {
  if (picks_direction(species)) return nominal_speed(species);
  if (species.is("gait", "walk") || species.is("steering", "none")) return 0.0;
  return std::min(nominal_speed(species) / 3, cruise_speed_or(species, kUnlimited));
}

Value spawn_radius(const Lookup& species) {
  return species.given("spawn.at") ? shortest_side(species) / 10 : kUnlimited;
}

bool spawns_in_stream(const Lookup& species) {
  const Key goal{Section::kGoals, species.get("spawn.along").text(), ""};
  return !species.settings().find(goal) || is_stream(species.item_of(goal));
}

Value attraction_zone(const Lookup& species) {
  const double vision = species.given_or("vision.radius", kUnlimited);
  return std::max({vision < kUnlimited ? vision : 2 * kUsualVision,
                   species.given_or("zones.orientation", 0),
                   species.given_or("zones.repulsion", 0)});
}

Value orientation_zone(const Lookup& species) {
  const double attraction = species.number("zones.attraction");
  if (species.get("zones.overlap").flag()) return attraction;
  return std::min(std::max(attraction / 2, species.given_or("zones.repulsion", 0)), attraction);
}

Value repulsion_zone(const Lookup& species) {
  return std::min(species.number("zones.attraction") / 10, species.number("zones.orientation"));
}

constexpr Condition kWithRules{has_rules, "steering = force, unit or reynolds"};
constexpr Condition kAmongNeighbors{
    [](const Lookup& s) { return has_rules(s) && !sees_everyone(s); },
    "steering = force, unit or reynolds, and a finite vision.radius or a vision.nearest"};
constexpr Condition kFreeFlight{
    [](const Lookup& s) { return !picks_direction(s) && s.is("gait", "fly"); },
    "gait = fly, and a steering other than vicsek and couzin"};
constexpr Condition kResearch{picks_direction, "steering = vicsek or couzin"};
constexpr Condition kAccelerating{[](const Lookup& s) { return !picks_direction(s); },
                                  "a steering other than vicsek and couzin"};
constexpr Condition kApartZones{
    [](const Lookup& s) { return s.is("steering", "couzin") && !s.get("zones.overlap").flag(); },
    "steering = couzin, without zones.overlap"};
constexpr Condition kVicsek{[](const Lookup& s) { return s.is("steering", "vicsek"); },
                            "steering = vicsek"};
constexpr Condition kCouzin{[](const Lookup& s) { return s.is("steering", "couzin"); },
                            "steering = couzin"};
constexpr Condition kWithoutZones{[](const Lookup& s) { return !s.is("steering", "couzin"); },
                                  "a steering other than couzin"};
constexpr Condition kWithRays{
    [](const Lookup& s) { return s.applies("vision.rays") && s.number("vision.rays") > 0; },
    "vision.rays above 0"};
constexpr Condition kWithRegion{
    [](const Lookup& s) { return s.number("spawn.radius") < kUnlimited; }, "a finite spawn.radius"};

}  // namespace

std::vector<Parameter> species_keys() {
  using enum KeyType;
  return {
      Row("species.*.count", kWhole, "The number of boids.")
          .invalidates(Invalidates::kCount)
          .in("", {0, kMaxBoids})
          .is(1000)
          .usual(0, 20000)
          .main()
          .in_state(InState::kBarred),
      Row("species.*.mass", kNumber,
          "A boid's weight in the center of mass that its flockmates' cohesion pulls toward.")
          .in("", kPositive)
          .is(1.0)
          .usual(0.1, 10),
      Row("species.*.steering", kWord,
          "How cohesion, alignment and separation combine into an acceleration, or the research "
          "model that replaces them. With none, only the other forces and pair rules act.")
          .of({"force", "unit", "reynolds", "vicsek", "couzin", "none"})
          .is("force"),
      Row("species.*.flocks_with", kSpeciesNames, "Other species that count as flockmates."),

      Row("species.*.vision.radius", kNumber,
          "How far a boid sees. With inf and no vision.nearest it follows the whole flock.")
          .in(kLength, kPositiveOrInf)
          .is(vision_radius,
              "5, or 2.5 × separation.radius if that is more; inf with vision.nearest and no rays; "
              "under steering = none, the largest radius of a pair rule")
          .usual(0.5, 20)
          .main()
          .only(kWithoutZones),
      Row("species.*.vision.angle", kNumber, "The field of view, as the full angle of the cone.")
          .in("degrees", {0, 360})
          .is(360.0)
          .usual(0, 360)
          .main(),
      Row("species.*.vision.nearest", kWhole,
          "A boid reacts to only this many of its nearest flockmates. 0 means no limit.")
          .in("", {0, kMaxNearest})
          .is(0)
          .usual(0, 20)
          .only(kWithoutZones),
      Row("species.*.vision.rays", kWhole,
          "A boid casts this many rays, and sees only the boids that they hit. 0 disables ray "
          "casting.")
          .in("", {0, kMaxRays})
          .is(0)
          .usual(0, 32)
          .only(kWithoutZones),
      Row("species.*.vision.hits", kWhole, "The maximum number of boids that one ray returns.")
          .in("", {1, kMaxHits})
          .is(2)
          .usual(1, 8)
          .only(kWithRays),
      Row("species.*.body.radius", kNumber,
          "The radius of a boid's collision sphere, which vision rays hit and which is kept clear "
          "of solids.")
          .in(kLength, kFromZero)
          .is(body_radius, "separation.radius / 4")
          .usual(0, 2)
          .in_state(InState::kInherited),
      Row("species.*.body.collides", kFlag,
          "Whether the body is kept from overlapping the others that collide, of any species.")
          .is(false)
          .only({[](const Lookup& s) { return !picks_direction(s); },
                 "a steering other than vicsek or couzin"}),
  };
}

std::vector<Parameter> rule_keys() {
  using enum KeyType;
  return {
      Row("species.*.cohesion.weight", kNumber, "The pull toward the flockmates' center.")
          .is(cohesion_weight, "force: 1; unit: speed.max / 2; reynolds: 0.5")
          .usual(0, 10)
          .main()
          .only(kWithRules),
      Row("species.*.cohesion.border", kNumber,
          "How much stronger cohesion is for a boid whose flockmates are all on one side, as a "
          "multiple of cohesion.weight.")
          .in("", {0, 1000})
          .is(0.0)
          .usual(0, 20)
          .only(kAmongNeighbors),
      Row("species.*.alignment.weight", kNumber, "The pull toward the flockmates' velocity.")
          .is(alignment_weight, "force: 2; unit: speed.max; reynolds: 2")
          .usual(0, 20)
          .main()
          .only(kWithRules),
      Row("species.*.alignment.match", kWord, "Whether to match velocities or only headings.")
          .of({"velocity", "heading"})
          .is("velocity")
          .only(kWithRules),
      Row("species.*.separation.weight", kNumber, "The push away from boids that are too close.")
          .is(separation_weight,
              "force: 1.5 × separation.radius to the falloff's power, or 12 if proportional; unit: "
              "speed.max; reynolds: 1.5")
          .usual(0, 30)
          .main()
          .only(kWithRules),
      Row("species.*.separation.radius", kNumber,
          "Separation acts on boids within this distance. It is at most vision.radius.")
          .in(kLength, kFromZero)
          .is(separation_radius, "0.4 × vision.radius, or 2 if that is inf")
          .usual(0, 10)
          .main()
          .only(kWithRules),
      Row("species.*.separation.falloff", kWord,
          "How the push varies with distance. The choices divide the offset by the distance to the "
          "power 0, 1, 2 or 3.")
          .of({"proportional", "constant", "inverse", "inverse_square"})
          .is("inverse")
          .only(kWithRules),

      Row("species.*.reaction.interval", kNumber,
          "How often a boid looks at its neighbors. In between, the three rules act on what it "
          "last saw. With 0 it looks in every step.")
          .in("s", {0, 1000})
          .is(0.0)
          .usual(0, 0.5)
          .only(kWithRules),
  };
}

std::vector<Parameter> research_keys() {
  using enum KeyType;
  return {
      Row("species.*.noise.amount", kNumber,
          "The noise amplitude η of Vicsek's model, or the standard deviation of the angle in "
          "Couzin's.")
          .in("radians", {0, 100})
          .is(0.0)
          .usual(0, 6.3)
          .main()
          .only(kResearch),
      Row("species.*.noise.diffusion", kNumber,
          "The diffusion coefficient D of the velocity. Random kicks add 2 D per second to the "
          "variance of each component.")
          .in("length²/s³", kFromZero)
          .is(0.0)
          .usual(0, 10),
      Row("species.*.noise.rotation", kNumber,
          "The rotational diffusion coefficient of a heading of the boid's own, along which cruise "
          "then pushes it. This makes it an active Brownian particle.")
          .in("1/s", kFromZero)
          .is(0.0)
          .usual(0, 5)
          .only(
              {[](const Lookup& s) { return !picks_direction(s) && s.number("cruise.weight") > 0; },
               "a cruise.weight above 0, and a steering other than vicsek and couzin"}),
      Row("species.*.noise.kind", kWord,
          "Whether noise rotates the mean heading by an angle, or is added to the sum of headings "
          "as a vector.")
          .of({"angle", "vector"})
          .is("angle")
          .only(kVicsek),
      Row("species.*.update", kWord,
          "Whether a boid moves with its new velocity, or with its old one.")
          .of({"forward", "backward"})
          .is("forward")
          .only(kVicsek),
      Row("species.*.zones.repulsion", kNumber,
          "A boid turns away from all boids within this distance.")
          .in(kLength, kFromZero)
          .is(repulsion_zone, "zones.attraction / 10, at most zones.orientation")
          .usual(0, 5)
          .main()
          .only(kCouzin),
      Row("species.*.zones.orientation", kNumber,
          "A boid aligns with flockmates within this distance.")
          .in(kLength, kFromZero)
          .is(orientation_zone, "zones.attraction / 2, at least zones.repulsion")
          .usual(0, 20)
          .main()
          .only(kApartZones),
      Row("species.*.zones.attraction", kNumber,
          "A boid turns toward flockmates beyond the orientation zone, up to this distance.")
          .in(kLength, kPositive)
          .is(attraction_zone, "10, or an inner zone if that is more")
          .usual(1, 30)
          .main()
          .only(kCouzin),
      Row("species.*.zones.normalize", kFlag,
          "Whether the orientation and attraction sums are each normalized before they are added.")
          .is(false)
          .only(kCouzin),
      Row("species.*.zones.overlap", kFlag,
          "Whether orientation and attraction share one zone, up to zones.attraction.")
          .is(false)
          .only(kCouzin),
  };
}

std::vector<Parameter> motion_keys() {
  using enum KeyType;
  return {
      Row("species.*.speed.min", kNumber, "The minimum speed.")
          .in(kSpeed, kFromZero)
          .is(speed_min,
              "speed.max / 3, or cruise.speed if that is less; 0 for a walker, and under steering "
              "= none")
          .usual(0, 30)
          .main()
          .only(kAccelerating),
      Row("species.*.speed.max", kNumber,
          "The maximum speed. With inf there is no limit, and values derived from this key use its "
          "finite default.")
          .in(kSpeed, kFromZeroOrInf)
          .is(speed_max,
              "the largest of 9, 1.5 × speed.min, 1.5 × cruise.speed and spawn.speed; inf under "
              "steering = none")
          .usual(0, 30)
          .main(),
      Row("species.*.speed.spread", kNumber,
          "Scales each boid's speed limits by a fixed random factor between 1 − spread and 1 + "
          "spread.")
          .in("", {0, 1})
          .is(0.0)
          .usual(0, 0.5),
      Row("species.*.limits.force", kNumber, "The maximum acceleration.")
          .in(kAcceleration, kFromZeroOrInf)
          .is(kUnlimited)
          .usual(0, 100)
          .only(kAccelerating),
      Row("species.*.limits.turn", kNumber, "The maximum turn rate.")
          .in("degrees/s", kFromZeroOrInf)
          .is(kUnlimited)
          .usual(0, 720),
      Row("species.*.turning.inertia", kNumber,
          "With a value above 0, steering changes a boid's rate of turn and not its heading. At a "
          "damping of 1, this is how long a turn takes to build up and to fade.")
          .in("s", kFromZero)
          .is(0.0)
          .usual(0, 1)
          .only(kFreeFlight),
      Row("species.*.turning.damping", kNumber,
          "The friction on the rate of turn. With 1, a steady push turns a boid as fast as it "
          "would without inertia. With less, turns cross a flock as waves.")
          .in("", kFromZero)
          .is(1.0)
          .usual(0, 2)
          .only({[](const Lookup& s) {
                   return s.applies("turning.inertia") && s.number("turning.inertia") > 0;
                 },
                 "turning.inertia above 0"}),

      Row("species.*.spawn.at", kVector, "The center of the sphere in which boids spawn.")
          .in(kLength, kAnySign)
          .is(box_center, "the box's center")
          .only(kWithRegion)
          .in_state(InState::kBarred),
      Row("species.*.spawn.radius", kNumber,
          "The radius of the sphere in which boids spawn. With inf, they fill the world's box.")
          .in(kLength, kFromZeroOrInf)
          .is(spawn_radius, "inf, or a tenth of the box's shortest side with spawn.at")
          .usual(0, 50)
          .in_state(InState::kBarred),
      Row("species.*.spawn.along", kName,
          "A stream along which the boids spawn, at its speed, in place of the other spawn keys.")
          .is("")
          .only({spawns_in_stream, "to name a goal with a width"})
          .in_state(InState::kBarred),
      Row("species.*.spawn.heading", kVector,
          "The initial direction of the boids. With 0, each boid gets a random one.")
          .is(zero_vector, "0")
          .usual(-1, 1)
          .in_state(InState::kBarred),
      Row("species.*.spawn.speed", kNumber, "The initial speed of the boids.")
          .in(kSpeed, kFromZero)
          .is(middle_speed, "halfway between the speed limits")
          .usual(0, 30)
          .in_state(InState::kBarred),
  };
}

}  // namespace volery
