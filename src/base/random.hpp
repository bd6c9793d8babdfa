// All randomness is a pure function of seed, purpose, step and id.
#pragma once

#include <cstdint>

#include "base/vec3.hpp"

namespace volery {

/// Selects an independent random stream. The values are hashed into results, so add new ones at the
/// end.
enum class Purpose : std::uint8_t {
  kPosition,
  kHeading,
  kSpread,
  kCoincident,
  kVeer,
  kWander,
  kTurbulence,
  kDodge,
  kNoise,
  kTrigger,
  kLook,
  kDiffusion,
  kApproach,
  kOrbit,
  kReaction,
  kRotation
};

/// The finalizer of SplitMix64 (Steele, Lea and Flood 2014).
constexpr std::uint64_t mix(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// Hashes the inputs of a random number that are the same for all boids.
constexpr std::uint64_t random_key(std::uint64_t seed, Purpose purpose, std::uint64_t step = 0) {
  return mix(mix(mix(seed) + static_cast<std::uint64_t>(purpose)) + step);
}

/// The multipliers of Chris Wellons's "lowbias32" hash.
inline constexpr std::uint32_t kHashMultiplier1 = 0x7feb352d;
inline constexpr std::uint32_t kHashMultiplier2 = 0x846ca68b;

/// A bijective hash. It uses only 32-bit arithmetic, so that SIMD code can reproduce it.
constexpr std::uint32_t hash32(std::uint32_t x) {
  x = (x ^ (x >> 16)) * kHashMultiplier1;
  x = (x ^ (x >> 15)) * kHashMultiplier2;
  return x ^ (x >> 16);
}

/// Returns 32 random bits for one boid. For a given key, different ids give different values.
constexpr std::uint32_t random_word(std::uint64_t key, std::uint32_t id) {
  return hash32(hash32(id + static_cast<std::uint32_t>(key)) +
                static_cast<std::uint32_t>(key >> 32));
}

/// Maps random bits to a float in [-1, 1).
constexpr float signed_fraction(std::uint32_t word) {
  return static_cast<float>(static_cast<std::int32_t>(word) >> 8) * 0x1p-23F;
}

/// A random number generator for scalar code, seeded by a key and a boid's id.
class RandomStream {
 public:
  RandomStream(std::uint64_t key, std::uint32_t id) : state_(mix(key + id)) {}

  /// Returns a uniform number in [0, 1).
  double uniform() {
    state_ = mix(state_);
    return static_cast<double>(state_ >> 11) * 0x1p-53;
  }

  /// Returns a uniform point inside the unit sphere, by rejection sampling. It is never the origin.
  Vec3d in_ball(int dimensions) {
    for (;;) {
      Vec3d point;
      for (int k = 0; k < dimensions; ++k) point[k] = 2 * uniform() - 1;
      if (const double size2 = dot(point, point); size2 < 1 && size2 > 0) return point;
    }
  }

  Vec3d direction(int dimensions) { return unit(in_ball(dimensions)); }

 private:
  std::uint64_t state_;
};

}  // namespace volery
