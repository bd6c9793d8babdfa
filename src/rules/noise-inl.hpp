// The smooth random fields: simplex noise (Perlin 2001) for turbulence, and each boid's wander.
#if defined(VOLERY_NOISE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_NOISE_INL
#undef VOLERY_NOISE_INL
#else
#define VOLERY_NOISE_INL
#endif

#include <cmath>

#include "rules/boids-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// D independent noises over D axes of space and one of time, each within about ±1.
template <int D>
class Simplex {
 public:
  /// Splits the time's part of the lattice coordinates into a whole number and a fraction in
  /// doubles, so that long runs stay smooth.
  VOLERY_INLINE Simplex(std::uint64_t key, double time) : key_(static_cast<std::uint32_t>(key)) {
    for (int k = 0; k < kAxes; ++k) {
      // Simplex noise is 0 at the lattice's origin, so a random offset moves that away from the
      // world's.
      const double start = static_cast<double>(mix(key + k) >> 40) * 0x1p-24;
      const double skewed = start + time * kSkew + (k == D ? time : 0);
      const double whole = std::floor(skewed);
      fraction_[k] = static_cast<float>(skewed - whole);
      const double low_bits = whole - 0x1p32 * std::floor(whole * 0x1p-32);
      key_ += static_cast<std::uint32_t>(low_bits) * kStrides[k];
    }
  }

  VOLERY_INLINE Vectors<D> at(const Vectors<D>& point) const {
    // Find the lattice cell, and the offset from its first corner.
    Floats skew = point[0];
    for (int k = 1; k < D; ++k) skew = skew + point[k];
    skew = skew * broadcast(kSkew);
    Vectors<kAxes> offset;
    Words corner = broadcast_word(key_);
    Floats sum = zero();
    for (int k = 0; k < kAxes; ++k) {
      const Floats skewed = (k < D ? skew + point[k % D] : skew) + broadcast(fraction_[k]);
      const Floats whole = Floor(Min(Max(skewed, broadcast(-0x1p30F)), broadcast(0x1p30F)));
      offset[k] = Min(Max(skewed - whole, zero()), broadcast(1.F));
      corner = corner + BitCast(kWords, ConvertTo(kInts, whole)) * broadcast_word(kStrides[k]);
      sum = sum + offset[k];
    }

    // The path to the opposite corner takes the axes in the order of their offsets.
    Vectors<kAxes> rank = zeros<kAxes>();
    for (int k = 0; k < kAxes; ++k) {
      for (int other = 0; other < k; ++other) {
        const Mask sooner = offset[k] > offset[other];
        count_if(sooner, rank[other]);
        count_if(Not(sooner), rank[k]);
      }
    }
    for (int k = 0; k < kAxes; ++k) offset[k] = offset[k] - sum * broadcast(kUnskew);

    Vectors<D> noise = contribution(corner, offset);
    for (int step = 0; step < kAxes; ++step) {
      for (int k = 0; k < kAxes; ++k) {
        const Mask now = rank[k] == broadcast(static_cast<float>(step));
        offset[k] = offset[k] + select(now, broadcast(kUnskew - 1), broadcast(kUnskew));
        corner = select(now, corner + broadcast_word(kStrides[k]), corner);
      }
      noise = noise + contribution(corner, offset);
    }
    return noise * broadcast(D == 2 ? 62.F : 54.F);
  }

 private:
  static constexpr int kAxes = D + 1;
  static constexpr double kSkew = D == 2 ? 1.0 / 3 : 0.30901699437494745;   // (√(n+1) − 1)/n
  static constexpr double kUnskew = D == 2 ? 1.0 / 6 : 0.1381966011250105;  // (1 − 1/√(n+1))/n
  static constexpr std::array<std::uint32_t, 4> kStrides{0x9e3779b1, 0x85ebca77, 0xc2b2ae3d,
                                                         0x27d4eb2f};

  /// Returns one corner's contribution. Each noise's gradient is ±1 along every axis, by one bit of
  /// the hash.
  VOLERY_INLINE static Vectors<D> contribution(Words corner, const Vectors<kAxes>& offset) {
    Floats fade = broadcast(0.5F);
    for (int k = 0; k < kAxes; ++k) fade = fade - offset[k] * offset[k];
    fade = Max(fade, zero());
    fade = fade * fade;
    Words signs = hash32(corner);
    Vectors<D> slopes = zeros<D>();
    for (int noise = 0; noise < D; ++noise) {
      for (int k = 0; k < kAxes; ++k) {
        const Floats sign = BitCast(kFloats, And(signs, broadcast_word(0x80000000)));
        slopes[noise] = slopes[noise] + Xor(offset[k], sign);
        signs = signs + signs;
      }
    }
    return slopes * (fade * fade);
  }

  std::uint32_t key_;
  std::array<float, kAxes> fraction_;
};

/// Samples the turbulence field. Near the upper edge of a wrapped axis, it cross-fades with the
/// field just below the lower edge, so that it is continuous across the seam.
template <int D>
HWY_NOINLINE Vectors<D> turbulence(const StepView& world, const SpeciesView& species,
                                   const Vectors<D>& position, Mask used) {
  const auto& [weight, size, period] = species.turbulence;
  const Simplex<D> noise(random_key(world.seed, Purpose::kTurbulence), world.time / period);

  Vectors<D> fade = zeros<D>();
  unsigned wrapped = 0;  // a bit per axis
  for (int k = 0; k < D; ++k) {
    if (!world.bounds.wraps(k)) continue;
    const double width = std::min<double>(size, world.bounds.size(k)) / 2;
    const Floats left = (broadcast(world.bounds.high[k]) - position[k]) * broadcast(1 / width);
    fade[k] = smoothstep(Max(broadcast(1.F) - left, zero()));
    wrapped |= 1U << k;
  }

  Vectors<D> field = zeros<D>();
  for (const std::uint32_t image : EachIndex(wrapped + 1)) {
    VOLERY_IF ((image & ~wrapped) == 0) {
      Vectors<D> point = position;
      Floats part = broadcast(weight);
      for (int k = 0; k < D; ++k) {
        const bool beyond = (image >> k & 1) != 0;
        point[k] = point[k] - broadcast(world.shift[k] + (beyond ? world.bounds.size(k) : 0.F));
        part = part * select(broadcast_flag(beyond), fade[k], broadcast(1.F) - fade[k]);
      }
      VOLERY_IF (AndNot(part == zero(), used)) {
        field = field + noise.at(point * broadcast(1 / size)) * part;
      }
    }
  }
  return field;
}

/// Returns the `wander` urge, which eases from one random vector to the next once per period. Each
/// boid has a phase of its own.
template <int D>
HWY_NOINLINE Vectors<D> wander(const Packet<D>& packet) {
  const double periods = packet.world.time / packet.species.wander.period;
  const double whole = std::floor(periods);
  const Words own = random_word(random_key(packet.world.seed, Purpose::kWander), packet.id());
  const Floats clock = broadcast(periods - whole) + Abs(signed_fraction(own));
  const Floats passed = Floor(clock);
  const Floats blend = smoothstep(clock - passed);

  const auto first = static_cast<std::uint32_t>(whole - 0x1p32 * std::floor(whole * 0x1p-32));
  const Words knot = broadcast_word(first) + BitCast(kWords, ConvertTo(kInts, passed));
  Words from = own + hash32(knot);
  Words to = own + hash32(knot + broadcast_word(1));
  Vectors<D> drift;
  for (int k = 0; k < D; ++k) {
    from = hash32(from);
    to = hash32(to);
    drift[k] = signed_fraction(from) + (signed_fraction(to) - signed_fraction(from)) * blend;
  }
  return drift * broadcast(packet.species.wander.weight);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
