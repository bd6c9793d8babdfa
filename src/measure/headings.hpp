#pragma once

#include <cstdint>
#include <optional>

#include "base/vec3.hpp"

namespace volery {

/// The sum of unit velocities, for the polarization. It is in fixed point, so it doesn't depend on
/// the order of addition.
///
/// Shaders have only 32-bit floats and integers. So each heading is a coarse part, computed in
/// floats, minus a fine part that corrects its length to 1. The coarse part's squared length is
/// close to 2⁵⁰, so its low 32 bits are the error to correct.
struct Headings {
  static constexpr float kCoarse = 0x1p25F, kFinePerExcess = 0x1p-19F;
  static constexpr std::int64_t kFinePerCoarse = 128;

  /// A boid whose squared speed is below this counts as at rest.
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
