// The random numbers that set each boid's animation apart from the others'.
#if defined(VOLERY_OWN_NUMBERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_OWN_NUMBERS_INL
#undef VOLERY_OWN_NUMBERS_INL
#else
#define VOLERY_OWN_NUMBERS_INL
#endif

#include "base/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

/// Takes whole numbers below 2³¹.
VOLERY_INLINE Floats as_floats(Words x) { return ConvertTo(kFloats, BitCast(kInts, x)); }

/// Both are from 0 to 1.
struct OwnNumbers {
  Floats phase_offset, number;
};

VOLERY_INLINE OwnNumbers own_numbers(std::uint64_t look_key, Words ids) {
  const Words drawn = random_word(look_key, ids);
  return {as_floats(And(drawn, broadcast_word(0xff))) * broadcast(1.F / 256),
          as_floats(ShiftRight<8>(drawn)) * broadcast(0x1p-24F)};
}

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
