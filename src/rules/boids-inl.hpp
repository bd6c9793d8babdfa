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

/// No part of an acceleration exceeds this, so that its square is finite.
inline constexpr float kStrongest = 1e18F;

/// The top speed of a boid that has none. It is far above any that a scene can give.
inline constexpr double kNoSpeedLimit = 1e15;

/// Consecutive boids of one species and state, as they are before the step.
template <int D>
struct Boids {
  Mask used;  ///< The other lanes hold finite numbers that mean nothing.
  Vectors<D> position, velocity;
  Floats speed;
  Vectors<D> heading;           ///< 0 at rest.
  Floats min_speed, max_speed;  ///< In this step. A goal lowers them for those who arrive.
  Floats room;                  ///< No solid is nearer than this.

  /// The strongest pull of any goal so far.
  struct Wish {
    Vectors<D> direction;
    Floats weight;
    Mask routed;  ///< Whether a route vouches for it.
  } wish;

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
        room(zero()),
        wish{zeros<D>(), zero(), broadcast_flag(false)},
        world(view),
        species(own),
        first(slot) {
    vary_speeds();
  }

  /// Some lanes of others, in a state of their species.
  VOLERY_INLINE Boids(const Boids& whole, const SpeciesView& own, const Mask& lanes)
      : used(lanes),
        position(whole.position),
        velocity(whole.velocity),
        speed(whole.speed),
        heading(whole.heading),
        min_speed(broadcast(own.speed.min)),
        max_speed(broadcast(std::min(own.top_speed(), kNoSpeedLimit))),
        room(zero()),
        wish{zeros<D>(), zero(), broadcast_flag(false)},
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
  }

  /// Each boid's own value, or else its species'.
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

  /// Its top speed. One that has none takes its species' nominal speed, or its own if that is more.
  VOLERY_INLINE Floats nominal_speed() const {
    return select(max_speed > broadcast(2 * kLargestValue),
                  Max(broadcast(species.speed.max), speed), max_speed);
  }

  /// Writes the used lanes to their slots of an array.
  VOLERY_INLINE void put(Floats x, float* array) const {
    store(
        species.states || species.footings ? select(used, x, load(array, first)) : masked(used, x),
        array, first);
  }

  VOLERY_INLINE Words id() const { return load(species.ids, first); }
  VOLERY_INLINE Mask resting() const { return speed == zero(); }
  /// Its `Role::index`.
  std::size_t role_index() const { return &species - world.species.data(); }
};

/// `Boids`, with what a back end adds to search round them.
template <int D>
struct Packet;

/// The kernel's policy in a step: it only adds up the rules and urges.
template <int D>
struct Total {
  static constexpr bool kExplains = false;
  Vectors<D> sum;

  VOLERY_INLINE void add(const Vectors<D>& share, Cause /*cause*/) { sum = sum + share; }
};

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
