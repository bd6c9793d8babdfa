#pragma once

#include <cstdint>
#include <optional>

#include "base/vec3.hpp"

namespace volery {

/// The sum behind the polarization. It is kept in whole numbers, which add up alike in any order.
///
/// A GPU has only floats and words. So a heading is a coarse part, from floats, less a fine part
/// that makes its length 1. The coarse part's square exceeds 2⁵⁰ by what is left of it in one word.
struct Headings {
  static constexpr float kCoarse = 0x1p25F, kFinePerExcess = 0x1p-19F;
  static constexpr std::int64_t kFinePerCoarse = 128;

  /// A velocity with a smaller square counts as rest.
  static constexpr float kMinSquare = 1e-30F;

  Vec3<std::int64_t> sum;
  std::uint64_t count = 0;

  void add(Vec3f velocity) {
    ++count;
    const float square = dot(velocity, velocity);
    if (square < kMinSquare) return;
    const Vec3f heading = velocity / std::sqrt(square);
    const Vec3<std::int64_t> coarse(heading * kCoarse);
    const auto excess = static_cast<float>(static_cast<std::int32_t>(dot(coarse, coarse)));
    sum += coarse * kFinePerCoarse - Vec3<std::int64_t>(heading * (excess * kFinePerExcess));
  }

  Headings& operator+=(const Headings& other) {
    sum += other.sum;
    count += other.count;
    return *this;
  }

  std::optional<double> polarization() const {
    if (count == 0) return std::nullopt;
    return std::min(length(Vec3d(sum)) / (kCoarse * kFinePerCoarse * static_cast<double>(count)),
                    1.0);
  }
};

}  // namespace volery
