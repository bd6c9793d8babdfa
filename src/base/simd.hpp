// Chooses among the compiled copies of a kernel. Each world has its own choice, so Highway's
// process-wide dispatch table isn't used.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace volery {

/// The widest vector of any target, in floats. Arrays are padded by this much.
inline constexpr std::uint32_t kMaxLanes = 16;

struct SimdTarget {
  std::string_view name;
  std::int64_t highway_bit;
};

/// The targets that were compiled and that this machine runs, the fastest first.
std::vector<SimdTarget> available_targets();

/// The target of that name, or the fastest for "auto".
SimdTarget find_target(std::string_view name);

/// Returns the fastest target in a bit set of Highway targets, which is the lowest set bit.
constexpr std::int64_t fastest_of(std::int64_t highway_bits) {
  return highway_bits & -highway_bits;
}

/// A tag type that selects one target's overload of a function.
template <std::int64_t HighwayBit>
struct CompiledFor {};

/// Returns `pick(CompiledFor<bit>())` for the target, which is one of `HighwayBits`.
template <std::int64_t HighwayBits, class Pick>
auto for_target(SimdTarget target, const Pick& pick) {
  constexpr std::int64_t kFirst = fastest_of(HighwayBits);
  if constexpr (kFirst != HighwayBits) {
    if (target.highway_bit != kFirst) return for_target<HighwayBits - kFirst>(target, pick);
  }
  return pick(CompiledFor<kFirst>());
}

}  // namespace volery
