// Sets of up to 32 lanes, as bits.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace volery {

using LaneBits = std::uint32_t;

/// The lanes below `count` that pass `test(i)`. A test without branches gets vectorized.
template <class Test>
LaneBits lanes_where(std::size_t count, const Test& test) {
  // A table, since SSE2 can't shift each lane by its own count.
  static constexpr std::array<LaneBits, 32> kBits = [] {
    std::array<LaneBits, 32> bits{};
    for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = 1U << i;
    return bits;
  }();
  LaneBits lanes = 0;
  for (std::size_t i = 0; i < count; ++i) lanes |= kBits[i] & (0 - static_cast<LaneBits>(test(i)));
  return lanes;
}

/// Calls `visit(i)` for each lane of the set, from the lowest.
template <class Visit>
void for_each_lane(LaneBits lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::uint32_t>(std::countr_zero(lanes)));
}

}  // namespace volery
