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
      Row("species.*.pairs.*.with", kName,
          "The species whose boids exert the rule's forces on this species.")
          .is(own_species, "its own"),
      Row("species.*.pairs.*.radius", kNumber,
          "The range of the rule. Only neighbors within vision.angle count.")
          .in(kLength, kPositive)
          .is(pair_radius, "vision.radius, or 2.5 × separation.radius if that is inf")
          .usual(0.5, 20)
          .main(),
      Row("species.*.pairs.*.pull", kNumbers,
          "The acceleration toward each neighbor, sampled at evenly spaced distances from 0 to the "
          "radius. Negative values repel.")
          .in(kAcceleration, kAnySign)
          .is(Value::List())
          .main(),
      Row("species.*.pairs.*.align", kNumbers,
          "The rate at which a boid matches each neighbor's velocity, sampled at evenly spaced "
          "distances from 0 to the radius.")
          .in("1/s", kAnySign)
          .is(Value::List())
          .main(),
      Row("species.*.pairs.*.mean", kFlag,
          "Whether the forces are averaged over the neighbors instead of summed.")
          .is(false),
  };
}

}  // namespace volery
