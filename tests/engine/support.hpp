#pragma once

#include <gmock/gmock.h>

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "base/vec3.hpp"
#include "volery/world.hpp"

namespace volery {

inline Vec3d vec(const Vector& v) { return Vec3d(Vec3f(v)); }

/// FNV-1a over every id and every bit of the state.
inline std::uint64_t hash_of(const World& world) {
  std::uint64_t hash = 0xcbf29ce484222325;
  const auto add = [&](std::uint32_t word) { hash = (hash ^ word) * 0x100000001b3; };
  for (const Boid& boid : world.boids()) {
    add(boid.id);
    for (const float x : boid.position) add(std::bit_cast<std::uint32_t>(x));
    for (const float x : boid.velocity) add(std::bit_cast<std::uint32_t>(x));
  }
  return hash;
}

inline Options on(std::string simd, int threads = 1) { return {threads, std::move(simd), nullptr}; }

/// One named part of a boid's acceleration.
inline Vector share_of(World& world, Id id, const std::string& name) {
  for (const auto& share : world.explain(id).shares)
    if (share.name == name) return share.acceleration;
  ADD_FAILURE() << "no share is named " << name;
  return {};
}

inline auto is_near(float x, float y, float z = 0, float slack = 1e-5F) {
  return testing::Pointwise(testing::FloatNear(slack), Vector{x, y, z});
}

/// Hand-placed boids in 2D and 3D, on every index. The rules have no weight until a test sets one.
class Placed : public testing::TestWithParam<std::tuple<int, const char*>> {
 protected:
  Placed() {
    set_size(100);
    scene.set("world.edges", "open");
    scene.set("world.index", std::get<1>(GetParam()));
    add_species("a");
  }

  void add_species(const std::string& name) {
    for (const char* key :
         {"cohesion.weight", "alignment.weight", "separation.weight", "speed.min"})
      scene.set("species." + name + "." + key, 0);
    scene.set("species." + name + ".speed.max", 100);
  }

  static int dimensions() { return std::get<0>(GetParam()); }
  static Value point(double x, double y) {
    return dimensions() == 2 ? Value{x, y} : Value{x, y, 0};
  }

  void set_size(double side) {
    scene.set("world.size", dimensions() == 2 ? Value{side, side} : Value{side, side, side});
  }
  void set_torus(double side) {
    set_size(side);
    scene.set("world.edges", "wrap");
  }

  /// Sets a key of species "a".
  void set(const std::string& key, const Value& value) { scene.set("species.a." + key, value); }

  /// Ids count from 0.
  void place(Vector position, Vector velocity = {}, std::uint32_t species = 0, float mass = 0) {
    boids.push_back({static_cast<Id>(boids.size()), species, position, velocity, mass});
  }

  World start() const { return {scene, boids, on("auto")}; }

  /// The first boid after one step.
  Boid stepped() const {
    World world = start();
    world.step();
    return world.boid(0);
  }

  /// A part of the first boid's acceleration.
  Vector share(const std::string& name) const {
    World world = start();
    return share_of(world, 0, name);
  }

  std::vector<Id> flockmates() const { return start().explain(0).flockmates; }

  Scene scene;
  std::vector<Boid> boids;
};

#define VOLERY_INSTANTIATE_PLACED(name)                                                          \
  INSTANTIATE_TEST_SUITE_P(                                                                      \
      , name, testing::Combine(testing::Values(2, 3), testing::Values("grid", "tree", "brute")), \
      [](const auto& test) {                                                                     \
        return std::get<1>(test.param) + std::to_string(std::get<0>(test.param));                \
      })

#define VOLERY_PLACED_SUITE(name)                               \
  using name = Placed; /* NOLINT(bugprone-macro-parentheses) */ \
  VOLERY_INSTANTIATE_PLACED(name)

}  // namespace volery
