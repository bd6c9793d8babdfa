// The boids that a kernel works on together, one in each lane.
#if defined(VOLERY_BOIDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_BOIDS_INL
#undef VOLERY_BOIDS_INL
#else
#define VOLERY_BOIDS_INL
#endif

#include "base/vectors-inl.hpp"
#include "rules/step_view.hpp"
#include "rules/trace.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Components of accelerations and velocities are clamped to this, so that their squares are
/// finite.
inline constexpr float kMaxMagnitude = 1e18F;

/// The top speed of a boid that has none. It is far above any that a scene can give.
inline constexpr double kNoSpeedLimit = 1e15;

/// Consecutive boids of one species and state, as they are before the step.
template <int D>
struct Boids {
  Mask used;  ///< The lanes that hold boids. The others hold finite but meaningless numbers.
  Vectors<D> position, velocity;
  Floats speed;
  Vectors<D> heading;           ///< The unit velocity, or 0 at rest.
  Floats min_speed, max_speed;  ///< This step's limits, which a goal lowers for arriving boids.
  Floats clearance;             ///< A lower bound on the distance to the nearest solid.

  /// The strongest pull of any goal so far, which `avoid` uses to steer through openings.
  struct GoalPull {
    Vectors<D> direction;
    Floats weight;
    Mask routed;  ///< Whether the direction comes from a route, and so is known to be clear.
  } goal_pull;
  /// For walkers, whether that goal is out of sight, and whether they are still short of `arrive`.
  Mask detours, travels;

  const StepView& world;
  const SpeciesView& species;
  Slot first;

  VOLERY_INLINE Boids(const StepView& view, const SpeciesView& own, const Slot& slot,
                      const Mask& lanes)
      : used(lanes),
        position(load<D>(own.positions, slot)),
        velocity(load<D>(own.velocities, slot)),
        speed(length(velocity)),
        heading(velocity * inverse(speed)),
        min_speed(broadcast(own.speed.min)),
        max_speed(broadcast(std::min(own.top_speed(), kNoSpeedLimit))),
        clearance(zero()),
        goal_pull{zeros<D>(), zero(), broadcast_flag(false)},
        detours(goal_pull.routed),
        travels(goal_pull.routed),
        world(view),
        species(own),
        first(slot) {
    vary_speeds();
  }

  /// Selects some lanes of `whole`, with the parameters of the state `own`.
  VOLERY_INLINE Boids(const Boids& whole, const SpeciesView& own, const Mask& lanes)
      : used(lanes),
        position(whole.position),
        velocity(whole.velocity),
        speed(whole.speed),
        heading(whole.heading),
        min_speed(broadcast(own.speed.min)),
        max_speed(broadcast(std::min(own.top_speed(), kNoSpeedLimit))),
        clearance(zero()),
        goal_pull{zeros<D>(), zero(), broadcast_flag(false)},
        detours(goal_pull.routed),
        travels(goal_pull.routed),
        world(whole.world),
        species(own),
        first(whole.first) {
    vary_speeds();
  }

  VOLERY_INLINE void vary_speeds() {
    VOLERY_IF (species.column(Trait::kTopSpeed) != nullptr) {
      max_speed = trait(Trait::kTopSpeed, max_speed);
      min_speed = picks_direction(species.steering) ? max_speed : Min(min_speed, max_speed);
    }
    VOLERY_IF (species.speed.spread > 0) {
      const Floats drawn = signed_fraction(random_word(species.spread_key, id()));
      const Floats factor = broadcast(1.F) + broadcast(species.speed.spread) * drawn;
      min_speed = min_speed * factor;
      max_speed = max_speed * factor;
    }
    // A body that others have stopped takes half a second to regain its lowest speed.
    if constexpr (!kRecorded)
      if (species.body.collides)
        min_speed = Min(min_speed, speed + min_speed * broadcast(2 * world.dt));
  }

  /// Returns each boid's own value of a trait, or its species' value if it has none.
  VOLERY_INLINE Floats trait(Trait which) const {
    return trait(which, broadcast(species.usual(which)));
  }
  VOLERY_INLINE Floats trait(Trait which, Floats value) const {
    VOLERY_IF (species.column(which) != nullptr) {
      const Words stored = load(species.column(which), first);
      value = select(equal(stored, broadcast_word(0)), value,
                     BitCast(kFloats, Xor(stored, broadcast_word(~0U))));
    }
    return value;
  }

  /// Returns the top speed. Without a limit, it is the larger of the species' `speed.max` and the
  /// boid's current speed.
  VOLERY_INLINE Floats nominal_speed() const {
    return select(max_speed > broadcast(2 * kLargestValue),
                  Max(broadcast(species.speed.max), speed), max_speed);
  }

  /// Writes the used lanes to their slots of an array.
  VOLERY_INLINE void put(Floats x, float* array) const {
    store(species.steps_in_groups() ? select(used, x, load(array, first)) : masked(used, x), array,
          first);
  }

  VOLERY_INLINE void put(const Vectors<D>& x, const Axes& arrays) const {
    for (int k = 0; k < D; ++k) put(x[k], arrays[k]);
  }

  VOLERY_INLINE Words id() const { return load(species.ids, first); }
  VOLERY_INLINE Mask resting() const { return speed == zero(); }
  /// Returns the `Role::index` of the boids' species or state.
  std::size_t role_index() const { return &species - world.species.data(); }
};

/// Each back end defines this as `Boids` plus what its neighbor search needs.
template <int D>
struct Packet;

/// Sums the terms of the acceleration. `explain` uses a variant that also records them.
template <int D>
struct Total {
  static constexpr bool kExplains = false;
  Vectors<D> sum;

  VOLERY_INLINE void add(const Vectors<D>& term, Cause /*cause*/) { sum = sum + term; }
  /// Adds the term that leads to a new sum, without the rounding of that addition.
  VOLERY_INLINE void replace(const Vectors<D>& new_sum, Cause /*cause*/) { sum = new_sum; }
};

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
