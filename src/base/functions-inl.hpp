// Sine, cosine and logarithm on vectors. Highway's own differ between targets in the last bit.
#if defined(VOLERY_FUNCTIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_FUNCTIONS_INL
#undef VOLERY_FUNCTIONS_INL
#else
#define VOLERY_FUNCTIONS_INL
#endif

#include <numbers>

#include "base/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Returns the cosine and sine of `half_turns` × π radians.
VOLERY_INLINE Vectors<2> cos_sin_pi(Floats half_turns) {
  const Floats whole = Floor(half_turns + broadcast(0.5F));
  const Floats x = (half_turns - whole) * broadcast(std::numbers::pi);
  Floats cos = broadcast(1.F);
  Floats sin = broadcast(1.F);
  for (int n = 12; n > 0; n -= 2) {  // the Taylor series, from its last term
    cos = broadcast(1.F) - cos * (x * x) * broadcast(1.0 / (n * (n - 1)));
    sin = broadcast(1.F) - sin * (x * x) * broadcast(1.0 / (n * (n + 1)));
  }
  const Mask even = Floor(whole * broadcast(0.5F)) == whole * broadcast(0.5F);
  return Vectors<2>{{cos, sin * x}} * select(even, broadcast(1.F), broadcast(-1.F));
}

/// The natural logarithm of a positive, normal number.
VOLERY_INLINE Floats natural_log(Floats x) {
  // x = m·2^power, with m within a factor of √2 of 1, and log m = 2 atanh((m − 1) / (m + 1)).
  const Ints bits = BitCast(kInts, x);
  const Ints power = ShiftRight<23>(bits - BitCast(kInts, broadcast(std::numbers::sqrt2 / 2)));
  const Floats m = BitCast(kFloats, bits - ShiftLeft<23>(power));
  const Floats t = (m - broadcast(1.F)) / (m + broadcast(1.F));
  Floats series = zero();
  for (int n = 9; n > 0; n -= 2) series = series * (t * t) + broadcast(2.0 / n);
  return series * t + ConvertTo(kFloats, power) * broadcast(std::numbers::ln2);
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
