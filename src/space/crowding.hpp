// Estimates whether a flock's density is roughly uniform, from a sample of boids picked by id.
#pragma once

#include <bit>
#include <optional>
#include <vector>

#include "space/flock.hpp"

namespace volery {

/// Counts the pairs of sampled boids whose cubes hash to the same bucket.
struct SampledPairs {
  static constexpr std::uint32_t kBoidsPerSample = 16;

  /// Fibonacci hashing picks one id in `kBoidsPerSample`, evenly spread.
  static constexpr std::uint32_t kGoldenRatio = 0x9e3779b9, kLastSampled = ~0U / kBoidsPerSample;
  static constexpr bool takes(std::uint32_t id) { return id * kGoldenRatio <= kLastSampled; }

  /// The highest coordinate of a cube.
  static constexpr float kLastCube = 1e9F;

  std::uint32_t samples = 0;
  std::uint64_t pairs = 0;

  std::uint32_t buckets() const { return std::bit_ceil(4 * samples); }
};

/// Counts the sampled pairs for cubes of the given side length.
using PairCounter = FunctionRef<SampledPairs(float)>;

/// Returns the typical distance between neighbors, or nothing if the density is too uneven to have
/// one. `mean_spacing` is the distance if the boids filled their bounds uniformly.
std::optional<float> even_spacing(int dimensions, float mean_spacing, PairCounter count_pairs);

/// The CPU's `PairCounter`.
class Crowding {
 public:
  void take_sample(const Flock& flock, const Box3f& bounds);
  SampledPairs count_pairs(float side);

 private:
  std::vector<Vec3f> sample_;  ///< Relative to the minimum corner of the bounds.
  std::vector<std::uint32_t> counts_;
};

}  // namespace volery
