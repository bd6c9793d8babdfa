#pragma once

#include <bit>
#include <cstdint>

namespace volery {

/// How the Hilbert curve passes through a cube of D dimensions (Hamilton 2006, "Compact Hilbert
/// Indices"). Bit `k` of a corner says that it lies on the high side of axis `k`.
template <int D>
class Hilbert {
 public:
  /// Returns the corner at position `rank` along the curve.
  std::uint32_t corner(std::uint32_t rank) const { return rotate(gray(rank), rotation_) ^ entry_; }

  /// The position at which the curve visits `corner`.
  std::uint32_t rank(std::uint32_t corner) const {
    std::uint32_t bits = rotate(corner ^ entry_, D - rotation_);
    for (int shift = 1; shift < D; shift *= 2) bits ^= bits >> shift;
    return bits;
  }

  /// Returns the curve's orientation inside the child cube at position `rank`.
  Hilbert within(std::uint32_t rank) const {
    const std::uint32_t entry = rank == 0 ? 0 : gray((rank - 1) & ~1U);
    const int axis = rank == 0 ? 0 : std::countr_one((rank - 1) | 1U);
    Hilbert inner;
    inner.entry_ = entry_ ^ rotate(entry, rotation_);
    inner.rotation_ = (rotation_ + axis + 1) % D;
    return inner;
  }

  bool operator==(const Hilbert&) const = default;

 private:
  static std::uint32_t gray(std::uint32_t x) { return x ^ (x >> 1); }
  static std::uint32_t rotate(std::uint32_t bits, int left) {
    return (bits << left | bits >> (D - left)) & ((1U << D) - 1);
  }

  std::uint32_t entry_ = 0;
  int rotation_ = 0;
};

}  // namespace volery
