// Vector math on lanes. The lane types are a SIMD target's, or the GPU's recording types if
// shader/lanes.hpp was included first.
#if defined(VOLERY_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_VECTORS_INL
#undef VOLERY_VECTORS_INL
#else
#define VOLERY_VECTORS_INL
#endif

#ifndef VOLERY_RECORDED_LANES
#include "base/lanes-inl.hpp"
#endif
#include "base/random.hpp"
#include "base/simd.hpp"
#include "base/vec3.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

VOLERY_INLINE Floats clamp(Floats x, Floats low, Floats high) {
  return select(x < low, low, select(x > high, high, x));
}

/// The next float above a number that isn't negative.
VOLERY_INLINE Floats next_above(Floats x) {
  return BitCast(kFloats, BitCast(kWords, x) + broadcast_word(1));
}

/// Rises from 0 to 1 with no slope at either end.
VOLERY_INLINE Floats smoothstep(Floats t) { return t * t * (broadcast(3.F) - (t + t)); }

/// The SIMD versions of `hash32`, `random_word` and `signed_fraction`.
VOLERY_INLINE Words hash32(Words x) {
  x = Xor(x, ShiftRight<16>(x)) * broadcast_word(kHashMultiplier1);
  x = Xor(x, ShiftRight<15>(x)) * broadcast_word(kHashMultiplier2);
  return Xor(x, ShiftRight<16>(x));
}
VOLERY_INLINE Words random_word(std::uint64_t key, Words id) {
  return hash32(hash32(id + broadcast_word(static_cast<std::uint32_t>(key))) +
                broadcast_word(static_cast<std::uint32_t>(key >> 32)));
}
VOLERY_INLINE Floats signed_fraction(Words word) {
  return ConvertTo(kFloats, ShiftRight<8>(BitCast(kInts, word))) * broadcast(0x1p-23F);
}

/// A vector of D dimensions in each lane.
template <int D>
struct Vectors {
  Floats at[D];  // NOLINT(modernize-avoid-c-arrays): std::array drops the vectors' attributes

  VOLERY_INLINE Floats& operator[](int axis) { return at[axis]; }
  VOLERY_INLINE const Floats& operator[](int axis) const { return at[axis]; }
};

/// Builds a vector from a function of the axis.
#define VOLERY_EACH_AXIS(expression)                    \
  Vectors<D> result;                                    \
  HWY_UNROLL(3)                                         \
  for (int k = 0; k < D; ++k) result[k] = (expression); \
  return result

template <int D, class T>
VOLERY_INLINE Vectors<D> broadcast(Vec3<T> v) {
  VOLERY_EACH_AXIS(broadcast(v[k]));
}
template <int D>
VOLERY_INLINE Vectors<D> zeros() {
  VOLERY_EACH_AXIS(zero());
}
/// These read one array per axis. `load` takes consecutive entries, and `broadcast` copies one
/// entry to all lanes.
template <int D>
VOLERY_INLINE Vectors<D> load(const ConstAxes& arrays, const Slot& first) {
  VOLERY_EACH_AXIS(load(arrays[k], first));
}
template <int D>
VOLERY_INLINE Vectors<D> broadcast(const ConstAxes& arrays, const Slot& entry) {
  VOLERY_EACH_AXIS(broadcast(arrays[k], entry));
}
template <int D>
VOLERY_INLINE Vectors<D> operator+(const Vectors<D>& a, const Vectors<D>& b) {
  VOLERY_EACH_AXIS(a[k] + b[k]);
}
template <int D>
VOLERY_INLINE Vectors<D> operator-(const Vectors<D>& a, const Vectors<D>& b) {
  VOLERY_EACH_AXIS(a[k] - b[k]);
}
template <int D>
VOLERY_INLINE Vectors<D> operator*(const Vectors<D>& a, Floats scale) {
  VOLERY_EACH_AXIS(a[k] * scale);
}
template <int D>
VOLERY_INLINE Vectors<D> select(Mask mask, const Vectors<D>& yes, const Vectors<D>& no) {
  VOLERY_EACH_AXIS(select(mask, yes[k], no[k]));
}
template <int D>
VOLERY_INLINE Vectors<D> masked(Mask mask, const Vectors<D>& a) {
  VOLERY_EACH_AXIS(masked(mask, a[k]));
}
/// Clamps each component to ±limit, so that squares stay finite.
template <int D>
VOLERY_INLINE Vectors<D> clamp_each(const Vectors<D>& a, float limit) {
  VOLERY_EACH_AXIS(Min(Max(a[k], broadcast(-limit)), broadcast(limit)));
}
/// Flushes to zero each component whose magnitude is below `threshold`.
template <int D>
VOLERY_INLINE Vectors<D> snapped(const Vectors<D>& a, Floats threshold) {
  VOLERY_EACH_AXIS(masked(Abs(a[k]) >= threshold, a[k]));
}
#undef VOLERY_EACH_AXIS

template <int D>
VOLERY_INLINE void add_if(Mask mask, Vectors<D>& sum, const Vectors<D>& a) {
  add_if(mask, sum[0], a[0]);
  add_if(mask, sum[1], a[1]);
  if constexpr (D == 3) add_if(mask, sum[2], a[2]);
}

template <int D>
VOLERY_INLINE Floats dot(const Vectors<D>& a, const Vectors<D>& b) {
  const Floats flat = a[0] * b[0] + a[1] * b[1];
  if constexpr (D == 3) return flat + a[2] * b[2];
  return flat;
}

/// Returns `dot(a, a)` using fused multiply-add, so the last bit depends on the target. Use it only
/// in comparisons that allow for `kRoughMargin`.
template <int D>
VOLERY_INLINE Floats rough_square(const Vectors<D>& a) {
  const Floats flat = MulAdd(a[0], a[0], a[1] * a[1]);
  if constexpr (D == 3) return MulAdd(a[2], a[2], flat);
  return flat;
}

/// Scales a radius, or its square, to cover the error of `rough_square` and other rounding.
inline constexpr float kRoughMargin = 1 + 0x1p-20F;

/// A vector with a squared length below this is too short to normalize, and counts as zero.
inline constexpr float kTinySquare = 1e-36F;

/// Returns 1/x for positive x, and otherwise 0.
VOLERY_INLINE Floats inverse(Floats x) { return masked(x > zero(), broadcast(1.F) / x); }

template <int D>
VOLERY_INLINE Floats length(const Vectors<D>& a) {
  const Floats square = dot(a, a);
  return masked(square > broadcast(kTinySquare), Sqrt(square));
}

template <int D>
VOLERY_INLINE Vectors<D> unit(const Vectors<D>& a) {
  return a * inverse(length(a));
}

/// Clamps a vector's length to `max_length`.
template <int D>
VOLERY_INLINE Vectors<D> cap(const Vectors<D>& a, Floats max_length) {
  const Floats size = length(a);
  return select(size > max_length, a * (max_length / size), a);
}

/// Vectors in plain arrays, for the rare work that is done one lane at a time.
template <int D>
struct LaneArrays {
  std::array<std::array<float, kMaxLanes>, 3> axes;

  VOLERY_INLINE explicit LaneArrays(const Vectors<D>& from) {
    for (int k = 0; k < D; ++k) store(from[k], axes[k].data());
  }
  VOLERY_INLINE Vectors<D> vectors() const {
    return load<D>({axes[0].data(), axes[1].data(), axes[2].data()}, 0);
  }
  Axes arrays() { return {axes[0].data(), axes[1].data(), axes[2].data()}; }
  Vec3f get(std::uint32_t lane) const {
    return {axes[0][lane], axes[1][lane], D == 3 ? axes[2][lane] : 0};
  }
  void set(std::uint32_t lane, Vec3f value) {
    for (int k = 0; k < D; ++k) axes[k][lane] = value[k];
  }
};

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
