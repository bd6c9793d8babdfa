#pragma once

#include "engine/random_scene.hpp"
#include "fauna/support.hpp"

namespace volery {

/// A random scene whose species have a reaction interval, inertia, a heading of their own or a
/// border, as the seed's bits say.
inline RandomScene random_flight(std::uint64_t seed, std::uint32_t most_boids) {
  RandomScene made = random_scene(seed, most_boids, true);
  std::uint64_t bits = seed;
  for (const std::string& name : made.scene.names("species")) {
    const auto set = [&](const std::string& key, double value) {
      made.scene.set(fmt::format("species.{}.{}", name, key), value);
    };
    if (bits & 1) set("reaction.interval", made.scene.get("world.dt").number() * 3.4);
    if (bits & 2) set("turning.inertia", 0.2);
    if (bits & 4) set("cohesion.border", 3);
    if (bits & 8) {
      set("cruise.weight", 30);
      set("noise.rotation", 2);
    }
    bits = bits * 5 + 3;
  }
  return made;
}

inline Vec3d share_of(const Explanation& why, std::string_view name) {
  for (const Explanation::Share& share : why.shares)
    if (share.name == name) return vec(share.acceleration);
  return {};
}

}  // namespace volery
