// Everything that steers a boid besides the three rules. An urge that is off costs one test.
#if defined(VOLERY_URGES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_URGES_INL
#undef VOLERY_URGES_INL
#else
#define VOLERY_URGES_INL
#endif

#include "rules/avoid-inl.hpp"
#include "rules/chase-inl.hpp"
#include "rules/flee-inl.hpp"
#include "rules/formation-inl.hpp"
#include "rules/goal-inl.hpp"
#include "rules/long_step-inl.hpp"
#include "rules/noise-inl.hpp"
#include "rules/pair_rule-inl.hpp"
#include "rules/turning-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

template <int D>
VOLERY_INLINE Vectors<D> walls(const Packet<D>& packet) {
  const Bounds& world = packet.world.bounds;
  const auto& walls = packet.species.walls;
  const Floats margin = broadcast(walls.margin);
  const auto push = [&](Floats distance) HWY_ATTR {
    return masked(distance < margin,
                  walls.ramp ? broadcast(1.F) - distance / margin : broadcast(1.F));
  };
  Vectors<D> inward = zeros<D>();
  for (int k = 0; k < D; ++k) {
    if (world.edges[k] != Edge::kSteer) continue;
    const Floats x = packet.position[k];
    inward[k] = push(x - broadcast(world.low[k])) - push(broadcast(world.high[k]) - x);
  }
  const double dt = packet.species.euler_dt;
  const double rate2 = walls.margin > 0 ? walls.weight / walls.margin * dt * dt : 0;
  return inward * (broadcast(walls.weight) *
                   stiffness_gain(broadcast(std::min<double>(rate2, kMaxMagnitude))));
}

template <int D>
VOLERY_INLINE Vectors<D> cruise(const Packet<D>& packet) {
  const Floats speed_deficit = packet.trait(Trait::kCruise) - packet.speed;
  const Floats weight =
      broadcast(packet.species.cruise.weight) * summed_share_of_cruise(packet.species);
  return packet.heading * (weight * speed_deficit);
}

template <int D>
VOLERY_INLINE Vectors<D> level(const Packet<D>& packet) {
  Vectors<D> push = zeros<D>();
  push[1] = packet.velocity[1] * broadcast(-packet.species.level.weight);
  return push;
}

/// `cohesion` is that rule's part of the total.
template <int D, class Sum>
VOLERY_INLINE void add_urges(Packet<D>& packet, const Vectors<D>& cohesion, Sum& total) {
  const StepView& world = packet.world;
  const SpeciesView& species = packet.species;

  for (const std::uint32_t i : EachIndex(species.pairs.size()))
    total.add(pair_rule(packet, species.pairs[i]), {species.pairs[i].name});
  if (species.steers_from_walls) total.add(walls(packet), {"walls"});
  if (species.has_own_heading()) {
    const Vectors<D> desired = diffuse_own_heading<Sum>(packet) * packet.trait(Trait::kCruise);
    total.add((desired - packet.velocity) * broadcast(species.cruise.weight), {"cruise"});
  } else {
    VOLERY_IF (species.cruise.weight != 0) total.add(cruise(packet), {"cruise"});
  }
  VOLERY_IF (species.level.weight != 0) total.add(level(packet), {"level"});
  VOLERY_IF (species.turbulence.weight != 0) {
    total.add(turbulence(world, species, packet.position, packet.used), {"turbulence"});
  }
  VOLERY_IF (species.wander.weight != 0) total.add(wander(packet), {"wander"});
  VOLERY_IF (species.has(Trait::kPreference) && !picks_direction(species.steering)) {
    total.add(broadcast<D>(species.prefers.direction) * packet.trait(Trait::kPreference),
              {"prefers"});
  }
  // A formation fades out all that comes before it, so what scatters a flock comes after.
  if (species.direction.streams) add_streams(packet, cohesion, total);
  if (species.direction.formations) add_formations(packet, total);
  for (const std::uint32_t i : EachIndex(world.goals.size())) {
    VOLERY_IF (world.goals[i].species[packet.role_index()]) {
      total.add(goal(packet, world.goals[i]), {.goal = i});
    }
  }
  for (const std::uint32_t i : EachIndex(species.flees.size())) {
    const Pursuit& threat = species.flees[i];
    VOLERY_IF (threat.weight != 0) {
      total.add(flee(packet, threat), {.rule = "flees", .species = threat.other});
    }
  }
  for (const std::uint32_t i : EachIndex(species.chases.size())) {
    const Pursuit& prey = species.chases[i];
    VOLERY_IF (prey.weight != 0) {
      total.add(chase(packet, prey), {.rule = "chases", .species = prey.other});
    }
  }
  if constexpr (!kRecorded)
    for (const PlacePursuitView& pursuit : species.place_pursuits)
      total.add(pursue_place(packet, pursuit), {pursuit.name});
  // A walker is always close to a solid, so its gait probes the ground instead.
  if (!world.solids.empty() && !(D == 3 && species.gait == Gait::kWalk)) {
    VOLERY_IF (species.avoid.weight != 0) total.add(avoid(packet), {"avoid"});
  }
  VOLERY_IF (species.forces[0] != nullptr) {
    total.add(load<D>(species.forces, packet.first), {"host"});
  }
  if (species.flight.turn_rate.now[0]) add_inertia(packet, total);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
