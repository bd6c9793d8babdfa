#include "scene/model.hpp"
#include "scene/row.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

Value size(const Lookup& world) {
  return world.value_of(Vec3d::splat(world.dimensions() == 2 ? 100 : 50));
}

Value edges(const Lookup& world) {
  if (const SpeciesScales* known = world.known_scales())
    return known->any_sees_everyone ? "steer" : "wrap";
  for (const Lookup& species : world.all(Section::kSpecies))
    if (sees_everyone(species)) return "steer";
  return "wrap";
}

}  // namespace

std::vector<Parameter> world_keys() {
  using enum KeyType;
  return {
      Row("world.size", kVector,
          "The size of the world's box. Two numbers make a 2D world, three a 3D one. Y is up.")
          .invalidates(Invalidates::kScene)
          .in(kLength, kPositive)
          .is(size, "[100, 100], or [50, 50, 50] if another key is 3D"),
      Row("world.origin", kVector, "The minimum corner of the world's box.")
          .invalidates(Invalidates::kScene)
          .in(kLength, kAnySign)
          .is(zero_vector, "0"),
      Row("world.edges", kWordPerAxis, "The boundary condition at the sides of the box.")
          .invalidates(Invalidates::kScene)
          .of({"wrap", "bounce", "steer", "open"})
          .is(edges, "wrap, or steer if a species follows the whole flock")
          .main(),
      Row("world.dt", kNumber, "The fixed time step.")
          .invalidates(Invalidates::kAllSpecies)
          .in("s", kPositive)
          .is([](const Lookup&) { return Value(1.0 / 60); }, "1/60")
          .usual(0.002, 0.1),
      Row("world.seed", kWhole, "The seed of all random numbers.")
          .invalidates(Invalidates::kScene)
          .in("", {-kUnlimited, kUnlimited})
          .is(0)
          .usual(0, 100),
      Row("world.wind", kVector, "A velocity added to every boid's motion.")
          .in(kSpeed, kAnySign)
          .is(zero_vector, "0")
          .usual(-10, 10),
      Row("world.index", kWord,
          "The spatial index for the neighbor search. It changes the cost, not which neighbors are "
          "found.")
          .of({"auto", "grid", "tree", "brute"})
          .is("auto"),
  };
}

}  // namespace volery
