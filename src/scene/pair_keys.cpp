// The keys of a species' pair rules, with which users write models of their own.
#include "scene/row.hpp"
#include "scene/scales.hpp"

namespace volery {
namespace {

Value own_species(const Lookup& species) { return species.name(); }
Value pair_radius(const Lookup& species) { return neighborhood(species); }

}  // namespace

std::vector<Parameter> pair_keys() {
  using enum KeyType;
  return {
      Row("species.*.pairs.*.with", kName, "The species whose boids act on these.")
          .is(own_species, "its own"),
      Row("species.*.pairs.*.radius", kNumber, "How far they act, within vision.angle.")
          .in(kLength, kPositive)
          .is(pair_radius, "vision.radius, or 2.5 × separation.radius if that is inf")
          .usual(0.5, 20)
          .main(),
      Row("species.*.pairs.*.pull", kNumbers,
          "The pull toward each of them, at even distances from 0 to the radius.")
          .in(kAcceleration, kAnySign)
          .is(Value::List())
          .main(),
      Row("species.*.pairs.*.align", kNumbers,
          "How quickly a boid takes on the velocity of each, at even distances too.")
          .in("1/s", kAnySign)
          .is(Value::List())
          .main(),
      Row("species.*.pairs.*.mean", kFlag, "Whether the sum is divided by their number.").is(false),
  };
}

}  // namespace volery
