// The keys of formations and cues.
#include "scene/row.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

bool has_leader(const Lookup& formation) { return !formation.is("behind", ""); }

Value strongest_steering(const Lookup& formation) {
  return 2 * formation.number("rate") * top_speed(formation);
}

Value orbit_radius(const Lookup& formation) {
  const bool spots_move = has_leader(formation) || angles(formation, "spin") != Vec3d{};
  return spots_move ? 0 : top_speed(formation) / 8;
}

Value track_spacing(const Lookup& formation) {
  const double gap = std::max(top_speed(formation) / 5, kSmallestValue);
  return Value{gap, 0.75 * gap};
}

Value followers(const Lookup& formation) {
  Value::List names = every_species(formation).list();
  const std::string leader = formation.get("behind").text();
  if (names.size() > 1 && !leader.starts_with("goals."))
    std::erase(names, Value(std::string(last_part(leader))));
  return names;
}

constexpr Condition kWithShape{[](const Lookup& formation) { return !has_leader(formation); },
                               "a formation with no leader"};

}  // namespace

std::vector<Parameter> formation_keys() {
  using enum KeyType;
  return {
      Row("formations.*.file", kFile,
          "A mesh (.obj, .glb, .gltf, .stl or .ply) over whose surface the spots are spread.")
          .is("")
          .only(kWithShape),
      Row("formations.*.points", kPoints, "The spots, as an alternative to a mesh.")
          .in(kLength, kAnySign)
          .only({[](const Lookup& item) { return !has_leader(item) && !item.given("file"); },
                 "a formation with no leader and no file"}),
      Row("formations.*.at", kVector, "The origin of the mesh or points.")
          .in(kLength, kAnySign)
          .is(zero_vector, "0")
          .only(kWithShape),
      Row("formations.*.scale", kNumberOrVector, "The scale of the mesh or points.")
          .in("", kAnySign)
          .is(1.0)
          .usual(0.1, 20)
          .only(kWithShape),
      Row("formations.*.rotation", kNumberOrVector,
          "Euler angles about the world's x, then y, then z axis. In 2D it is one angle, about z.")
          .in("degrees", kAnySign)
          .is(zero_rotation, "0")
          .usual(-180, 180)
          .only(kWithShape),
      Row("formations.*.spin", kNumberOrVector,
          "The angular velocity around the position at: one rate in 2D, or one per world axis in "
          "3D. The boids' motion repeats with each turn.")
          .in("degrees/s", kAnySign)
          .is(zero_rotation, "0")
          .usual(-360, 360)
          .only(kWithShape),
      Row("formations.*.behind", kName,
          "The leader on whose past track the spots ride: a goal, or a species, whose oldest boid "
          "leads.")
          .is(""),
      Row("formations.*.spacing", kNumbers,
          "Two distances from one rank to the next: back and sideways. With 0 sideways the boids "
          "form a line, and otherwise a V.")
          .in(kLength, kFromZero)
          .is(track_spacing, "0.2 s and 0.15 s × the highest speed.max")
          .only({has_leader, "a leader"}),
      Row("formations.*.rate", kNumber, "How quickly a boid closes on its spot.")
          .in("1/s", kPositive)
          .is(6.0)
          .usual(0.5, 12)
          .main(),
      Row("formations.*.weight", kNumber,
          "The greatest acceleration toward a spot, which is no share from 0 to 1. A boid joins "
          "the formation with the greatest "
          "weight, and 0 dissolves one.")
          .in(kAcceleration, kFromZero)
          .is(strongest_steering, "2 × rate × the highest speed.max")
          .usual(0, 300)
          .main(),
      Row("formations.*.circle", kNumber, "The radius at which a boid flies around its spot.")
          .in(kLength, kFromZero)
          .is(orbit_radius, "0.125 s × the highest speed.max, or 0 with a leader or a spin")
          .usual(0, 5),
      Row("formations.*.species", kSpeciesNames, "The species that take spots.")
          .is(followers, "all but the leader's, unless that is the only one"),
      Row("formations.*.states", kNames, "Only boids in these states take spots.")
          .is(every_state, "all"),
  };
}

std::vector<Parameter> cue_keys() {
  using enum KeyType;
  return {
      Row("cues.*.time", kNumber,
          "When the cue begins, on the scene's clock. Its table named set takes the keys that it "
          "changes, by their whole paths.")
          .in("s", kFromZero)
          .is(0.0)
          .usual(0, 60)
          .main(),
      Row("cues.*.over", kNumber, "How long the change takes. With 0 it is made at once.")
          .in("s", kFromZero)
          .is(0.0)
          .usual(0, 10)
          .main(),
      Row("cues.*.ease", kWord, "Whether the change starts and ends gently, or keeps one pace.")
          .of({"smooth", "linear"})
          .is("smooth")
          .only({[](const Lookup& cue) { return cue.number("over") > 0; }, "an over above 0"}),
      Row("cues.*.set.species.*.state", kName,
          "The state that all boids of the species enter when the cue begins.")
          .is(""),
  };
}

}  // namespace volery
