#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

#include "base/vec3.hpp"
#include "volery/value.hpp"

namespace volery {

/// Seeded draws. The standard's distributions differ between libraries, so only its generator is
/// used.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_() >> 11) * 0x1p-53;
  }
  bool chance(double share) { return between(0, 1) < share; }
  const char* one_of(std::initializer_list<const char*> words) {
    return words.begin()[below(words.size())];
  }
  template <class Item>
  Item one_of(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

  Vec3d between(Vec3d low, Vec3d high) {
    Vec3d point;
    for (int k = 0; k < dimensions; ++k) point[k] = between(low[k], high[k]);
    return point;
  }
  Vec3d within(double reach) { return between(Vec3d::splat(-reach), Vec3d::splat(reach)); }
  Value value(Vec3d v) const {
    return dimensions == 2 ? Value{v[0], v[1]} : Value{v[0], v[1], v[2]};
  }

  int dimensions = 2;  ///< Of the vectors that it draws.

 private:
  std::mt19937_64 random_;
};

}  // namespace volery
