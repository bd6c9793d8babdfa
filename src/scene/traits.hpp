// The keys for which each boid can have a value of its own.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace volery {

enum class Trait : std::uint8_t {
  kCohesion,
  kAlignment,
  kSeparation,
  kTopSpeed,
  kCruise,
  kNoise,
  kDiffusion,
  kPreference
};

/// In the order of `Trait`.
inline constexpr std::array<std::string_view, 8> kTraitKeys{
    "cohesion.weight", "alignment.weight", "separation.weight", "speed.max",
    "cruise.speed",    "noise.amount",     "noise.diffusion",   "prefers.weight"};
inline constexpr std::size_t kTraits = kTraitKeys.size();

inline constexpr auto kAllTraits = [] {
  std::array<Trait, kTraits> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Trait>(i);
  return all;
}();

constexpr std::size_t index_of(Trait trait) { return static_cast<std::size_t>(trait); }
constexpr std::string_view key_of(Trait trait) { return kTraitKeys[index_of(trait)]; }

/// Ignores letter case.
std::optional<Trait> find_trait(std::string_view key);

/// The same, but any other key is an `Error`.
Trait trait_named(std::string_view key);

/// Whether the key takes a value. NaN stands for none of the boid's own, and so is always taken.
bool takes(Trait trait, float value);

/// Says why it doesn't.
std::string trait_refusal(Trait trait, float value);

/// A column holds a value with its bits flipped. So the 0 of a new boid reads as NaN.
inline std::uint32_t stored_trait(float value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return std::isnan(value) ? 0 : ~bits;
}

inline float trait_value(std::uint32_t stored) {
  const std::uint32_t bits = ~stored;
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

}  // namespace volery
