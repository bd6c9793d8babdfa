// A packet's values in arrays whose plain loops the compiler vectorizes.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "base/simd.hpp"
#include "base/vec3.hpp"
#include "solid/lane_bits.hpp"

namespace volery {

using LaneFloats = std::array<float, kMaxLanes>;

/// A vector for each boid of a packet.
class LaneVectors {
 public:
  /// Spare lanes repeat the first boid.
  template <class Arrays>
  LaneVectors(const Arrays& arrays, std::size_t count, int dimensions) : count_(count) {
    for (int k = 0; k < 3; ++k) {
      if (k >= dimensions) {
        axes_[k].fill(0);
      } else if (count == kMaxLanes) {
        // A copy of constant size is inlined.
        std::memcpy(axes_[k].data(), arrays[k], sizeof(LaneFloats));
      } else {
        axes_[k].fill(arrays[k][0]);
        std::copy_n(arrays[k], count, axes_[k].begin());
      }
    }
  }

  /// The count, rounded up to whole vectors of four.
  std::size_t lanes() const { return (count_ + 3) / 4 * 4; }

  /// The boids that pass `test(i)`.
  template <class Test>
  LaneBits where(const Test& test) const {
    return lanes_where(lanes(), test) & ((1U << count_) - 1);
  }

  LaneBits within(const Box3f& box) const {
    LaneBits found = ~0U;
    for (int k = 0; k < 3; ++k)
      found &= where([&, low = box.low[k], high = box.high[k]](std::size_t i) {
        return static_cast<int>(axes_[k][i] >= low) & static_cast<int>(axes_[k][i] <= high);
      });
    return found;
  }

  Vec3f operator[](std::size_t i) const { return {axes_[0][i], axes_[1][i], axes_[2][i]}; }
  const LaneFloats& axis(int k) const { return axes_[k]; }
  void set(std::size_t i, Vec3f value) {
    for (int k = 0; k < 3; ++k) axes_[k][i] = value[k];
  }

  Box3d box() const {
    Box3f around;
    for (std::size_t i = 0; i < count_; ++i) around.add((*this)[i]);
    return {Vec3d(around.low), Vec3d(around.high)};
  }

 private:
  std::array<LaneFloats, 3> axes_;
  std::size_t count_;
};

}  // namespace volery
