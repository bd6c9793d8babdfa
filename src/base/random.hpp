// All randomness is a pure function of seed, purpose, step and id.
#pragma once

#include <cstdint>

#include "base/vec3.hpp"

namespace volery {

/// The numbers are part of the results: add new purposes at the end.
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
  kDiffusion
};

/// The finalizer of SplitMix64 (Steele, Lea and Flood 2014).
constexpr std::uint64_t mix(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// The part of a draw that all boids share.
constexpr std::uint64_t random_key(std::uint64_t seed, Purpose purpose, std::uint64_t step = 0) {
  return mix(mix(mix(seed) + static_cast<std::uint64_t>(purpose)) + step);
}

/// The multipliers of Chris Wellons's "lowbias32" hash.
inline constexpr std::uint32_t kHashMultiplier1 = 0x7feb352d;
inline constexpr std::uint32_t kHashMultiplier2 = 0x846ca68b;

/// A one-to-one hash in 32-bit arithmetic, which vectors can follow.
constexpr std::uint32_t hash32(std::uint32_t x) {
  x = (x ^ (x >> 16)) * kHashMultiplier1;
  x = (x ^ (x >> 15)) * kHashMultiplier2;
  return x ^ (x >> 16);
}

/// One boid's draw under one key. No two ids get the same.
constexpr std::uint32_t random_word(std::uint64_t key, std::uint32_t id) {
  return hash32(hash32(id + static_cast<std::uint32_t>(key)) +
                static_cast<std::uint32_t>(key >> 32));
}

/// In [-1, 1).
constexpr float signed_fraction(std::uint32_t word) {
  return static_cast<float>(static_cast<std::int32_t>(word) >> 8) * 0x1p-23F;
}

/// One boid's sequence of draws under one key, for scalar code.
class RandomStream {
 public:
  RandomStream(std::uint64_t key, std::uint32_t id) : state_(mix(key + id)) {}

  /// In [0, 1).
  double uniform() {
    state_ = mix(state_);
    return static_cast<double>(state_ >> 11) * 0x1p-53;
  }

  /// Uniform in the unit ball, and never its center.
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
