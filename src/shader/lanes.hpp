// Replaces base/lanes-inl.hpp and Highway, so that running a rule records it as a shader. A lane is
// one invocation, and each broadcast value becomes a shader parameter. Include this before any
// "-inl" header. Operations that can't be recorded, such as `any`, are left out so that they fail
// to compile.
#pragma once

#include "shader/values.hpp"

#define VOLERY_RECORDED_LANES
#define VOLERY_INLINE inline
#define HWY_NAMESPACE gpu
#define HWY_BEFORE_NAMESPACE() static_assert(true)
#define HWY_AFTER_NAMESPACE() static_assert(true)
#define HWY_ATTR
#define HWY_NOINLINE
#define HWY_UNROLL(times)

namespace volery::gpu {

using Slot = Words;
inline constexpr bool kRecorded = true;

inline Floats zero() { return 0.F; }
inline Floats broadcast(float x) { return Floats::parameter(x); }
inline Floats broadcast(double x) { return broadcast(static_cast<float>(x)); }
inline Words broadcast_word(std::uint32_t x) { return Words::parameter(x); }
inline Mask broadcast_flag(bool on) { return Mask::parameter(on); }

template <class T>
Value<T> load(const T* array, const Slot& slot) {
  return Array(array)[slot];
}
template <class T>
Value<T> broadcast(const T* array, const Slot& slot) {
  return load(array, slot);
}
template <class T>
void store(const Value<T>& x, T* array, const Slot& slot) {
  Array(array).set(slot, x);
}

inline Mask equal(const Words& a, const Words& b) { return a == b; }
inline Mask closer(const Floats& a, const Floats& b) { return a < b; }
inline Floats masked(const Mask& mask, const Floats& x) { return select(mask, x, 0.F); }
inline void add_if(const Mask& mask, Floats& sum, const Floats& x) {
  sum = select(mask, sum + x, sum);
}
inline void count_if(const Mask& mask, Floats& count) { add_if(mask, count, 1.F); }

// NOLINTBEGIN(readability-identifier-naming): Highway's names
inline constexpr std::type_identity<Floats> kFloats;
inline constexpr std::type_identity<Ints> kInts;
inline constexpr std::type_identity<Words> kWords;

template <class To, class From>
To BitCast(std::type_identity<To> /*to*/, const From& x) {
  return same_bits<To>(x);
}
inline Floats ConvertTo(std::type_identity<Floats> /*to*/, const Ints& x) { return to_float(x); }
inline Ints ConvertTo(std::type_identity<Ints> /*to*/, const Floats& x) { return truncated(x); }

inline Floats GatherIndex(std::type_identity<Floats> /*type*/, const float* array,
                          const Ints& index) {
  return load(array, same_bits<Words>(index));
}

inline Floats Min(const Floats& a, const Floats& b) { return least(a, b); }
inline Floats Max(const Floats& a, const Floats& b) { return most(a, b); }
inline Floats Abs(const Floats& x) { return abs(x); }
inline Floats Neg(const Floats& x) { return -x; }
inline Floats Floor(const Floats& x) { return floor(x); }
inline Floats Sqrt(const Floats& x) { return sqrt(x); }

inline Mask And(const Mask& a, const Mask& b) { return a && b; }
inline Mask Or(const Mask& a, const Mask& b) { return a || b; }
inline Mask Not(const Mask& a) { return !a; }
inline Mask AndNot(const Mask& a, const Mask& b) { return !a && b; }
inline Words And(const Words& a, const Words& b) { return a & b; }
inline Words Xor(const Words& a, const Words& b) { return a ^ b; }
inline Floats Xor(const Floats& a, const Floats& b) {
  return same_bits<Floats>(same_bits<Words>(a) ^ same_bits<Words>(b));
}

inline Words ShiftRightSame(const Words& x, int bits) { return x >> bits; }
template <int Bits>
Words ShiftRight(const Words& x) {
  return x >> Bits;
}
template <int Bits>
Ints ShiftRight(const Ints& x) {
  return Ints::of(spv::OpShiftRightArithmetic, x, Words(Bits));
}
template <int Bits>
Ints ShiftLeft(const Ints& x) {
  return Ints::of(spv::OpShiftLeftLogical, x, Words(Bits));
}
// NOLINTEND(readability-identifier-naming)

}  // namespace volery::gpu
