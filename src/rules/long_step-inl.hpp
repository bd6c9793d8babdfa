// Keeps the rules stable when a step is long. docs/internals/equations.md states the equations.
#if defined(VOLERY_LONG_STEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_LONG_STEP_INL
#undef VOLERY_LONG_STEP_INL
#else
#define VOLERY_LONG_STEP_INL
#endif

#include "rules/boids-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Returns a gain such that `gain * x` equals `x` up to `start`, and then approaches `start +
/// headroom` smoothly.
VOLERY_INLINE Floats saturating_gain(Floats x, float start, Floats headroom) {
  x = clamp(x, broadcast(start), broadcast(kMaxMagnitude));
  const Floats excess = x - broadcast(start);
  return (broadcast(start) + headroom * (excess / (excess + headroom))) / x;
}

/// The gain on a rule that relaxes a velocity at the rate `x` per step. With it, a step closes less
/// than the whole gap, much as 1 − exp(−x) would.
VOLERY_INLINE Floats damping_gain(Floats x) {
  const Mask fast = x > broadcast(kLongStep);
  Floats gain = broadcast(1.F);
  VOLERY_IF (fast) {
    gain = select(fast, saturating_gain(x, kShortStep, broadcast(1 - kShortStep)), gain);
  }
  return gain;
}

/// The gain on a rule that acts as a spring, where `x2` is the square of its angular frequency per
/// step. The springs of many `neighbors` add up, so each may be less stiff.
VOLERY_INLINE Floats stiffness_gain(Floats x2, Floats neighbors = zero()) {
  constexpr float kHeadroom = 0.21F, kFewNeighbors = 4;
  const Mask stiff = x2 > broadcast(kLongStep * kLongStep);
  Floats gain = broadcast(1.F);
  VOLERY_IF (stiff) {
    const Floats headroom =
        broadcast(kHeadroom * kFewNeighbors) / Max(neighbors, broadcast(kFewNeighbors));
    gain = select(stiff, saturating_gain(x2, kShortStep * kShortStep, headroom), gain);
  }
  return gain;
}

/// Returns the fraction of `cruise` that is summed with the other forces. Rounding would turn part
/// of a stronger pull sideways, where no gain limits it, so `after_drag` adds the rest after the
/// gains. With a heading of the boid's own, the gain is the same in all directions.
VOLERY_INLINE Floats summed_share_of_cruise(const SpeciesView& species) {
  if (species.has_own_heading()) return broadcast(1.F);
  const Floats max_rate = broadcast(64.F);  // This limits the weight times dt.
  return max_rate / Max(broadcast(species.cruise.weight * species.euler_dt), max_rate);
}

/// The drag of `cruise` and `level`, which every other force works against. So their gains apply to
/// the whole acceleration, which keeps the velocity at which the forces balance.
template <int D>
class Drag {
 public:
  VOLERY_INLINE explicit Drag(const Packet<D>& packet) : heading_(packet.heading) {
    const SpeciesView& species = packet.species;
    const Floats rate = broadcast(std::max(species.cruise.weight, 0.0) * species.euler_dt);
    // Across the heading, `cruise` damps only a boid that is above its cruising speed, or that has
    // a heading of its own.
    const Floats excess =
        species.has_own_heading()
            ? broadcast(1.F)
            : broadcast(1.F) - packet.trait(Trait::kCruise) * inverse(packet.speed);
    along_ = Axis(rate);
    across_.loss = rate * Max(excess, zero());
    // Where `cruise` holds the speed, `level` turns the boid, and too sharp a turn would add speed.
    const Floats level = broadcast(std::max(species.level.weight, 0.0) * species.euler_dt);
    across_.gain = damping_gain(Max(across_.loss, Min(rate, level)));
    across_.loss = across_.loss * across_.gain;
    level_ = Axis(across_.gain * level);
  }

  /// The drags along the heading and along y act at once, as in an implicit step. One after the
  /// other, the first would turn some of the second's force out of the reach of its gain.
  VOLERY_INLINE Vectors<D> damped(const Vectors<D>& acceleration) const {
    const Vectors<D> rest = damped_across(acceleration);
    return rest - damped_heading() * (dot(rest, heading_) * resistance());
  }

  /// Returns `damped(heading)`, in a form that avoids cancellation.
  VOLERY_INLINE Vectors<D> damped_heading() const {
    const Vectors<D> heading = damped_across(heading_);
    return heading * (broadcast(1.F) / (broadcast(1.F) + dot(heading, heading_) * resistance()));
  }

  /// Scales a step's noise, so that the velocity's variance is that of the continuous motion.
  VOLERY_INLINE Vectors<D> diffused(const Vectors<D>& kick) const {
    const Floats vertical = level_.loss + across_.loss * level_.gain;
    const Floats along = Sqrt(along_.gain * kept(along_.loss));
    const Floats across = Sqrt(across_.gain * kept(across_.loss));
    Vectors<D> result = kick * across + heading_ * (dot(kick, heading_) * (along - across));
    result[1] = result[1] * Sqrt(level_.gain * kept(vertical) / kept(across_.loss));
    return result;
  }

 private:
  struct Axis {
    Floats gain, loss;  ///< `loss` is the fraction of the velocity that one step removes.

    VOLERY_INLINE Axis() : gain(zero()), loss(zero()) {}
    VOLERY_INLINE explicit Axis(Floats x) : gain(damping_gain(x)), loss(x * gain) {}
  };

  VOLERY_INLINE static Floats kept(Floats loss) { return broadcast(1.F) - loss * broadcast(0.5F); }

  VOLERY_INLINE Vectors<D> damped_across(const Vectors<D>& x) const {
    Vectors<D> result = x * across_.gain;
    result[1] = result[1] * level_.gain;
    return result;
  }

  /// How much more the drag resists along the heading than across it.
  VOLERY_INLINE Floats resistance() const {
    return broadcast(1.F) / along_.gain - broadcast(1.F) / across_.gain;
  }

  Vectors<D> heading_;
  Axis along_, across_, level_;
};

template <int D>
HWY_NOINLINE Vectors<D> after_drag(const Packet<D>& packet, const Vectors<D>& acceleration) {
  const Drag<D> drag(packet);
  Vectors<D> total = drag.damped(acceleration);
  const Floats rest = broadcast(1.F) - summed_share_of_cruise(packet.species);
  VOLERY_IF (rest > zero()) {
    const Floats speed_deficit = packet.trait(Trait::kCruise) - packet.speed;
    const Floats weight = broadcast(packet.species.cruise.weight) * rest;
    total = total + drag.damped_heading() * weight * speed_deficit;
  }
  return clamp_each(total, kMaxMagnitude);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
