// Random directions.
#if defined(VOLERY_JITTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_JITTER_INL
#undef VOLERY_JITTER_INL
#else
#define VOLERY_JITTER_INL
#endif

#include "base/functions-inl.hpp"
#include "rules/long_step-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Draws random directions for a packet. Each lane's sequence depends only on the key and its
/// boid's id.
template <int D>
class Jitter {
 public:
  VOLERY_INLINE Jitter(const Packet<D>& packet, std::uint64_t key) : id_(packet.id()), key_(key) {}

  /// Uses the key of this step's `noise`.
  VOLERY_INLINE explicit Jitter(const Packet<D>& packet)
      : Jitter(packet, random_key(packet.world.seed, Purpose::kNoise, packet.world.step)) {}

  /// Returns a uniformly random unit vector.
  VOLERY_INLINE Vectors<D> direction() {
    return on_cap(broadcast<D>(Vec3f{1, 0, 0}), broadcast(1.F));
  }

  /// Returns a uniformly random direction in the cone around `axis` that is `width` radians wide.
  VOLERY_INLINE Vectors<D> within(const Vectors<D>& axis, Floats width) {
    const Floats turns = width * broadcast(0.5 / std::numbers::pi);
    if constexpr (D == 2) return on_cap(axis, turns);
    const Floats sine = cos_sin_pi(Min(turns, broadcast(1.F)) * broadcast(0.5F))[1];
    return on_cap(axis, Min(sine * sine, broadcast(1.F)));
  }

  /// `axis`, rotated by a Gaussian angle in radians.
  VOLERY_INLINE Vectors<D> around(const Vectors<D>& axis, Floats deviation) {
    const Floats angle = two_normals()[0];
    return rotated(axis, cos_sin_pi(angle * (deviation * broadcast(1 / std::numbers::pi))));
  }

  /// A standard normal draw for each axis.
  VOLERY_INLINE Vectors<D> normals() {
    Vectors<2> two = two_normals();
    if constexpr (D == 2) {
      return two;
    } else {
      return {{two[0], two[1], two_normals()[0]}};
    }
  }

  /// Returns a random unit vector perpendicular to `axis`.
  VOLERY_INLINE Vectors<D> across(const Vectors<D>& axis) {
    if constexpr (D == 3) return side_of(axis);
    return side_of(axis) * select(draw() < zero(), broadcast(-1.F), broadcast(1.F));
  }

 private:
  /// Returns the next uniform draw in [-1, 1).
  VOLERY_INLINE Floats draw() {
    key_ = mix(key_);
    return signed_fraction(random_word(key_, id_));
  }

  /// Returns two standard normal draws, by the Box-Muller transform.
  VOLERY_INLINE Vectors<2> two_normals() {
    const Floats size =
        Sqrt(Abs(broadcast(2.F) * natural_log((broadcast(1.F) - draw()) * broadcast(0.5F))));
    return cos_sin_pi(draw()) * size;
  }

  /// Returns a uniformly random direction on the cap around `axis` that covers the fraction `share`
  /// of all directions.
  VOLERY_INLINE Vectors<D> on_cap(const Vectors<D>& axis, Floats share) {
    if constexpr (D == 2) {
      return rotated(axis, cos_sin_pi(draw() * share));
    } else {
      const Floats drop = (draw() + broadcast(1.F)) * share;  // 1 − cos is uniform on a cap.
      return rotated(axis, {{broadcast(1.F) - drop, Sqrt(drop * (broadcast(2.F) - drop))}});
    }
  }

  /// Returns a perpendicular to a unit vector: its left in 2D, and a random one in 3D.
  VOLERY_INLINE Vectors<D> side_of(const Vectors<D>& axis) {
    if constexpr (D == 2) {
      return {{Neg(axis[1]), axis[0]}};
    } else {
      // The reflection that maps the nearer pole of z to `axis` maps the equator to vectors
      // perpendicular to `axis`.
      const Vectors<2> flat = cos_sin_pi(draw());
      const Vectors<3> equator{{flat[0], flat[1], zero()}};
      Vectors<3> normal = axis;
      normal[2] = axis[2] + select(axis[2] < zero(), broadcast(-1.F), broadcast(1.F));
      return equator - normal * (dot(equator, normal) / Abs(normal[2]));
    }
  }

  /// Rotates a unit vector by an angle's cosine and sine.
  VOLERY_INLINE Vectors<D> rotated(const Vectors<D>& axis, const Vectors<2>& by) {
    return axis * by[0] + side_of(axis) * by[1];
  }

  Words id_;
  std::uint64_t key_;
};

/// What diffusion adds to the velocity in this step.
template <int D>
HWY_NOINLINE Vectors<D> kick(const Packet<D>& packet) {
  const StepView& world = packet.world;
  Vectors<D> change =
      Jitter<D>(packet, random_key(world.seed, Purpose::kDiffusion, world.step)).normals() *
      Sqrt(packet.trait(Trait::kDiffusion) * broadcast(2 * world.dt));
  VOLERY_IF (packet.species.drag_rate > 0) change = Drag<D>(packet).diffused(change);
  return change;
}

/// Returns a random unit vector for each boid: perpendicular to `heading`, or in any direction if
/// that is 0.
template <int D>
HWY_NOINLINE Vectors<D> random_side(const Packet<D>& packet, Vectors<D> heading,
                                    std::uint64_t key) {
  const Mask resting = dot(heading, heading) == zero();
  VOLERY_IF (resting) heading = select(resting, Jitter<D>(packet, ~key).direction(), heading);
  return Jitter<D>(packet, key).across(heading);
}

/// Returns a random perpendicular to the boids' heading, which is drawn anew at every step.
template <int D>
VOLERY_INLINE Vectors<D> random_side(const Packet<D>& packet) {
  return random_side(packet, packet.heading,
                     random_key(packet.world.seed, Purpose::kVeer, packet.world.step));
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
