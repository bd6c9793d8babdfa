// SIMD vectors, in which a lane is usually one boid. Like every "-inl" header, this is compiled
// once per SIMD target.
//
// Three rules keep results bit-identical on all targets. No result uses fused or approximate
// arithmetic. Nothing is summed across lanes. `Min` and `Max` are used only where neither operand
// can be a NaN or a negative zero that reaches a result.
#if defined(VOLERY_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOLERY_LANES_INL
#undef VOLERY_LANES_INL
#else
#define VOLERY_LANES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/simd.hpp"

#ifndef VOLERY_INLINE
#if HWY_IS_ASAN || HWY_IS_TSAN
// Clang takes many minutes to compile a kernel that is fully inlined and instrumented.
#define VOLERY_INLINE inline
#define VOLERY_INLINE_LAMBDA HWY_ATTR
#elif HWY_COMPILER_MSVC
#define VOLERY_INLINE HWY_INLINE
#define VOLERY_INLINE_LAMBDA
#else
#define VOLERY_INLINE HWY_INLINE
#define VOLERY_INLINE_LAMBDA HWY_ATTR __attribute__((always_inline))
#endif
#endif

/// An `if` that also compiles to a shader branch. The condition is a mask, which is true if any
/// lane is set, or a scene setting that can change at run time. The body must leave the unset lanes
/// unchanged, and can't `return`.
#define VOLERY_IF(condition) if (any(condition))

HWY_BEFORE_NAMESPACE();
namespace volery::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using hn::ShiftLeft;
using hn::ShiftRight;

inline constexpr hn::CappedTag<float, kMaxLanes> kFloats{};
inline constexpr hn::CappedTag<std::int32_t, kMaxLanes> kInts{};
inline constexpr hn::CappedTag<std::uint32_t, kMaxLanes> kWords{};
inline constexpr auto kLanes = static_cast<std::uint32_t>(hn::MaxLanes(kFloats));

using Floats = decltype(Zero(kFloats));
using Ints = decltype(Zero(kInts));
using Words = decltype(Zero(kWords));
using Mask = decltype(FirstN(kFloats, 0));

/// An index into a species' arrays.
using Slot = std::size_t;

/// True in the GPU back end, whose lane types record operations instead of computing them.
inline constexpr bool kRecorded = false;

VOLERY_INLINE Floats zero() { return Zero(kFloats); }
VOLERY_INLINE Floats broadcast(float x) { return Set(kFloats, x); }
VOLERY_INLINE Floats broadcast(double x) { return broadcast(static_cast<float>(x)); }
VOLERY_INLINE Words broadcast_word(std::uint32_t x) { return Set(kWords, x); }
VOLERY_INLINE Floats load(const float* from) { return LoadU(kFloats, from); }
VOLERY_INLINE void store(Floats x, float* to) { StoreU(x, kFloats, to); }

/// These load and store consecutive array entries, one per lane.
VOLERY_INLINE Floats load(const float* array, Slot first) { return load(array + first); }
VOLERY_INLINE Words load(const std::uint32_t* array, Slot first) {
  return LoadU(kWords, array + first);
}
VOLERY_INLINE void store(Floats x, float* array, Slot first) { store(x, array + first); }

/// These load one array entry into all lanes.
VOLERY_INLINE Floats broadcast(const float* array, Slot entry) { return broadcast(array[entry]); }
VOLERY_INLINE Words broadcast(const std::uint32_t* array, Slot entry) {
  return broadcast_word(array[entry]);
}

VOLERY_INLINE Mask first_lanes(std::uint32_t count) {
  return FirstN(kFloats, std::min(count, kLanes));
}
VOLERY_INLINE Mask broadcast_flag(bool on) { return first_lanes(on ? kLanes : 0); }
VOLERY_INLINE bool any(Mask mask) { return !AllFalse(kFloats, mask); }
VOLERY_INLINE bool any(bool on) { return on; }
VOLERY_INLINE Mask equal(Words a, Words b) { return RebindMask(kFloats, a == b); }
VOLERY_INLINE Mask less(Words a, Words b) { return RebindMask(kFloats, a < b); }

/// Returns `a < b` for non-negative floats. It compares their bits as integers, which gives the
/// same order and can run on more execution ports.
VOLERY_INLINE Mask closer(Floats a, Floats b) {
  return RebindMask(kFloats, BitCast(kInts, a) < BitCast(kInts, b));
}

VOLERY_INLINE std::size_t count_lanes(Mask mask) { return CountTrue(kFloats, mask); }

/// Packs a mask into an integer, with lane `i` in bit `i`.
VOLERY_INLINE std::uint32_t bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  StoreMaskBits(kFloats, mask, bytes.data());
  return kLanes > 8 ? bytes[0] | bytes[1] << 8 : bytes[0];
}

VOLERY_INLINE Mask lanes_of(std::uint32_t bits) {
  const std::array<std::uint8_t, 8> bytes{static_cast<std::uint8_t>(bits),
                                          static_cast<std::uint8_t>(bits >> 8)};
  return LoadMaskBits(kFloats, bytes.data());
}

VOLERY_INLINE Floats select(Mask mask, Floats yes, Floats no) { return IfThenElse(mask, yes, no); }
VOLERY_INLINE Words select(Mask mask, Words yes, Words no) {
  return IfThenElse(RebindMask(kWords, mask), yes, no);
}
VOLERY_INLINE Floats masked(Mask mask, Floats x) { return IfThenElseZero(mask, x); }

/// Adds a finite `x` to `sum` in the masked lanes. The three variants give the same bits: a product
/// with 0 or 1 is exact, fused or not, and a sum that began as +0 is never -0.
VOLERY_INLINE void add_if(Mask mask, Floats& sum, Floats x) {
#if HWY_TARGET <= HWY_AVX3
  sum = select(mask, sum + x, sum);
#elif HWY_TARGET == HWY_AVX2
  sum = MulAdd(masked(mask, broadcast(1.F)), x, sum);
#else
  sum = sum + masked(mask, x);
#endif
}

/// Adds 1 to `count` in the masked lanes.
VOLERY_INLINE void count_if(Mask mask, Floats& count) {
#if HWY_TARGET <= HWY_AVX3
  add_if(mask, count, broadcast(1.F));
#else
  count = count + masked(mask, broadcast(1.F));
#endif
}

VOLERY_INLINE float reduce_min(Floats x) { return GetLane(MinOfLanes(kFloats, x)); }
VOLERY_INLINE float reduce_max(Floats x) { return GetLane(MaxOfLanes(kFloats, x)); }

VOLERY_INLINE float lane_of(Floats x, std::uint32_t lane) {
  std::array<float, kMaxLanes> lanes;
  store(x, lanes.data());
  return lanes[lane];
}

/// The indices 0 to count - 1, for a range-for over a scene list such as the goals. The GPU back
/// end has a class of the same name that records the loop into the shader.
class EachIndex {
 public:
  explicit EachIndex(std::size_t count) : count_(static_cast<std::uint32_t>(count)) {}

  EachIndex begin() const { return *this; }
  std::nullptr_t end() const { return nullptr; }
  bool operator!=(std::nullptr_t) const { return index_ < count_; }
  std::uint32_t operator*() const { return index_; }
  void operator++() { ++index_; }

 private:
  std::uint32_t index_ = 0, count_;
};

}  // namespace volery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
