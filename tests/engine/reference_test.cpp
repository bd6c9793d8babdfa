#include "engine/reference.hpp"

#include "api/scene_access.hpp"
#include "engine/random_scene.hpp"
#include "engine/support.hpp"

namespace volery {
namespace {

using reference::Outcome;

void expect_account(const Explanation& account, const Outcome& expected) {
  EXPECT_EQ(account.flockmates, expected.flockmates);
  EXPECT_EQ(account.strangers, expected.strangers);
  EXPECT_LE(length(vec(account.acceleration) - expected.acceleration), expected.acceleration_slack);
}

void expect_state(const Boid& boid, const Outcome& expected, double dt) {
  EXPECT_LE(length(vec(boid.velocity) - expected.velocity), expected.velocity_slack);
  EXPECT_LE(length(vec(boid.position) - expected.position), expected.velocity_slack * dt + 2e-5);
}

/// Steps a world once, and checks every boid that the reference is sure of.
void check_step(World& world, const std::vector<Outcome>& expected, double dt) {
  const std::vector<Boid> before = world.boids();
  for (std::size_t i = 0; i < before.size(); i += 3) {
    SCOPED_TRACE("the account of boid " + std::to_string(before[i].id));
    if (!expected[i].too_close) expect_account(world.explain(before[i].id), expected[i]);
  }
  world.step();
  const std::vector<Boid> after = world.boids();
  for (std::size_t i = 0; i < after.size() && !testing::Test::HasFailure(); ++i) {
    SCOPED_TRACE("boid " + std::to_string(after[i].id));
    if (!expected[i].too_close) expect_state(after[i], expected[i], dt);
  }
}

class Reference : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, Reference, testing::Values("auto", "grid", "tree", "brute"),
                         [](const auto& test) { return test.param; });

TEST_P(Reference, EveryTargetAgreesOnRandomScenes) {
  std::size_t boids = 0;
  std::size_t tightly_checked = 0;
  for (std::uint64_t seed = 0; seed < 250 && !HasFailure(); ++seed) {
    RandomScene made = random_scene(seed, 300, false);
    made.scene.set("world.index", GetParam());
    const Model model = SceneAccess::model(made.scene);
    std::vector<Outcome> expected;
    for (const std::string& target : simd_targets()) {
      SCOPED_TRACE(target + ", seed " + std::to_string(seed) + "\n" + made.scene.to_toml());
      World world(made.scene, made.boids, on(target));
      world.step(seed % 2);  // so that half start from an earlier step's order and hints
      const std::vector<Boid> before = world.boids();
      for (std::size_t i = expected.size(); i < before.size(); ++i)
        expected.push_back(reference::step(model, before, i));
      check_step(world, expected, model.dt);
    }
    boids += expected.size();
    for (const Outcome& outcome : expected)
      tightly_checked += !outcome.too_close && outcome.velocity_slack < 0.003;
  }
  EXPECT_GT(tightly_checked, boids * 9 / 10);
}

}  // namespace
}  // namespace volery
