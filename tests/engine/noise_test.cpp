#include <cmath>

#include "engine/support.hpp"

namespace volery {
namespace {

/// Boids that can't move, in a row across a torus of side 100.
class Noise : public testing::TestWithParam<int> {
 protected:
  static constexpr Id kProbes = 1000;

  static World probes(const std::string& urge, double dt) {
    Scene scene = Scene::from_text("[species.a]\nspeed.max = 0\nvision.radius = 0.01\n" + urge);
    scene.set("world.size", GetParam() == 2 ? Value{100, 100} : Value{100, 100, 100});
    scene.set("world.dt", dt);
    std::vector<Boid> boids;
    for (Id id = 0; id < kProbes; ++id) {
      const float along = 0.1F * static_cast<float>(id);
      boids.push_back({id, 0, {along, std::fmod(along + 2, 100.F), std::fmod(2 * along, 100.F)}});
    }
    return {scene, boids, on("auto")};
  }

  static std::vector<Vec3d> pushes(World& world, const std::string& name) {
    std::vector<Vec3d> found;
    for (Id id = 0; id < kProbes; ++id) found.push_back(vec(share_of(world, id, name)));
    return found;
  }

  /// The cosine between two sets of pushes, with the second taken `shift` probes on.
  static double likeness(const std::vector<Vec3d>& a, const std::vector<Vec3d>& b, Id shift = 0) {
    double both = 0;
    double first = 0;
    double second = 0;
    for (Id id = 0; id < kProbes; ++id) {
      both += dot(a[id], b[(id + shift) % kProbes]);
      first += dot(a[id], a[id]);
      second += dot(b[id], b[id]);
    }
    return both / std::sqrt(first * second);
  }
};
INSTANTIATE_TEST_SUITE_P(, Noise, testing::Values(2, 3));

constexpr const char* kTurbulence = "turbulence = { weight = 2, size = 10, period = 4 }";
constexpr const char* kWander = "wander = { weight = 2, period = 4 }";

TEST_P(Noise, TurbulenceIsSmoothEvenAcrossTheSeams) {
  World world = probes(kTurbulence, 1);
  for (int moment = 0; moment < 5; ++moment, world.step()) {
    const std::vector<Vec3d> field = pushes(world, "turbulence");
    for (Id id = 0; id < kProbes; ++id)
      ASSERT_LT(length(field[id] - field[(id + 1) % kProbes]), 0.4) << id;
  }
}

TEST_P(Noise, TurbulenceHasItsWeightAndSize) {
  World world = probes(kTurbulence, 1);
  const std::vector<Vec3d> field = pushes(world, "turbulence");
  for (int k = 0; k < GetParam(); ++k) {
    double strongest = 0;
    for (const Vec3d push : field) strongest = std::max(strongest, std::abs(push[k]));
    EXPECT_NEAR(strongest, 1.6, 0.7);
  }
  EXPECT_GT(likeness(field, field, 2), 0.9);
  EXPECT_LT(std::abs(likeness(field, field, 200)), 0.4);
}

TEST_P(Noise, BothDriftOverTheirPeriodEvenLateInARun) {
  for (const auto& [urge, name] : {std::pair{kTurbulence, "turbulence"}, {kWander, "wander"}}) {
    World world = probes(urge, 1e8);
    world.step();
    world.set("world.dt", 0.1);
    const std::vector<Vec3d> before = pushes(world, name);
    world.step();
    const std::vector<Vec3d> soon = pushes(world, name);
    EXPECT_GT(likeness(before, soon), 0.97) << name;
    EXPECT_NE(before, soon) << name;
    world.step(80);
    EXPECT_LT(std::abs(likeness(before, pushes(world, name))), 0.4) << name;
  }
}

TEST_P(Noise, EachBoidWandersItsOwnWay) {
  World world = probes(kWander, 1);
  const std::vector<Vec3d> whims = pushes(world, "wander");
  Vec3d mean;
  for (const Vec3d whim : whims) {
    ASSERT_LE(largest(absolute(whim)), 2);
    mean += whim / kProbes;
  }
  EXPECT_LT(length(mean), 0.15);
  EXPECT_LT(std::abs(likeness(whims, whims, 1)), 0.1);
}

}  // namespace
}  // namespace volery
