#include "engine/reference.hpp"

#include "api/scene_access.hpp"
#include "base/random.hpp"
#include "engine/random_scene.hpp"
#include "engine/support.hpp"
#include "solid/solids.hpp"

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

/// Steps varied random scenes, and returns the share of boids that were checked tightly.
double check_scenes(const char* index, std::uint64_t scenes,
                    void (*vary)(RandomScene&, std::uint64_t)) {
  std::size_t boids = 0;
  std::size_t tightly_checked = 0;
  for (std::uint64_t seed = 0; seed < scenes && !testing::Test::HasFailure(); ++seed) {
    RandomScene made = random_scene(seed, 300, false);
    vary(made, seed);
    made.scene.set("world.index", index);
    const Model model = SceneAccess::model(made.scene);
    std::vector<Outcome> expected;
    for (const std::string& target : simd_targets()) {
      SCOPED_TRACE(target + ", seed " + std::to_string(seed) + "\n" + made.scene.to_toml());
      World world = made.world(on(target));
      world.step(seed % 2);  // so that half start from an earlier step's order and hints
      const std::vector<Boid> before = world.boids();
      for (std::size_t i = expected.size(); i < before.size(); ++i) {
        reference::OwnValues own;
        for (const auto& [key, values] : made.traits) own[key] = values[i];
        expected.push_back(reference::step(model, before, i, world.steps(), own));
      }
      check_step(world, expected, model.dt);
    }
    boids += expected.size();
    for (const Outcome& outcome : expected)
      tightly_checked += !outcome.too_close && outcome.velocity_slack < 0.003;
  }
  return static_cast<double>(tightly_checked) / static_cast<double>(boids);
}

void take_research_models(RandomScene& made, std::uint64_t seed) {
  for (const std::string& name : made.scene.names("species")) {
    const std::uint64_t bits = mix(seed + name[0]);
    const auto set = [&](const char* key, const Value& value) {
      made.scene.set("species." + name + "." + key, value);
    };
    set("steering", bits & 1 ? "vicsek" : "couzin");
    set("noise.kind", bits & 2 ? "angle" : "vector");
    set("update", bits & 4 ? "forward" : "backward");
    set("noise.amount", 0.4 * static_cast<double>(bits >> 3 & 3));
    set("zones.normalize", (bits & 32) != 0);
    set("zones.repulsion", 0.4);
    set("zones.orientation", 1.5);
    set("zones.attraction", 3);
  }
}

void narrow_the_views(RandomScene& made, std::uint64_t seed) {
  for (const std::string& name : made.scene.names("species")) {
    made.scene.set("species." + name + ".vision.angle", std::array{0.5, 4.0, 15.0, 60.0}[seed % 4]);
    made.scene.set("species." + name + ".vision.nearest", 1 + seed % 7);
    made.scene.set("species." + name + ".vision.radius", kUnlimited);
    made.scene.erase("species." + name + ".vision.rays");
  }
}

void add_solids(RandomScene& made, std::uint64_t seed) {
  Scene& scene = made.scene;
  const Model empty = SceneAccess::model(scene);
  const Bounds& box = empty.bounds;
  const auto point = [&](Vec3d share) {
    const Vec3d at = Vec3d(box.low) + share * Vec3d(box.high - box.low);
    return Value(Value::List(at.at.begin(), at.at.begin() + box.dimensions));
  };
  scene.set("obstacles.ball.at", point({0.3, 0.6, 0.5}));
  scene.set("obstacles.log.at", point({0.7, 0.3, 0.2}));
  scene.set("obstacles.log.to", point({0.8, 0.7, 0.6}));
  for (const char* name : {"obstacles.ball.radius", "obstacles.log.radius"}) scene.set(name, 0.5);
  scene.set("obstacles.floor.shape", "plane");
  scene.set("obstacles.floor.at", point({0, -0.01, 0}));
  scene.set("world.dt", 0.01);
  for (const std::string& name : scene.names("species"))
    scene.set("species." + name + ".avoid.distance", 1.0 + static_cast<double>(seed % 5));
  const Solids solids(SceneAccess::model(scene), {});
  std::erase_if(made.boids, [&](const Boid& boid) {
    return solids.set().container(Vec3d(box.wrapped(boid.position))) != nullptr;
  });
}

TEST_P(Reference, EveryTargetAgreesOnRandomScenes) {
  EXPECT_GT(check_scenes(GetParam(), 250, [](RandomScene&, std::uint64_t) {}), 0.9);
}

TEST_P(Reference, EveryTargetAgreesOnVicsekAndCouzinWithNoise) {
  EXPECT_GT(check_scenes(GetParam(), 80, take_research_models), 0.7);
}

TEST_P(Reference, EveryTargetAgreesOnTheNearestInNarrowViews) {
  EXPECT_GT(check_scenes(GetParam(), 60, narrow_the_views), 0.8);
}

TEST_P(Reference, OfBoidsAtOnePointTheLowestIdsAreNearest) {
  Scene scene =
      Scene::from_text("species.a = { count = 3000, vision.nearest = 3, spawn.radius = 0 }");
  scene.set("world.index", GetParam());
  World world(scene, on("auto"));
  EXPECT_THAT(world.explain(1).flockmates, testing::ElementsAre(0, 2, 3));
  EXPECT_THAT(world.explain(2999).flockmates, testing::ElementsAre(0, 1, 2));
}

TEST_P(Reference, EveryTargetAgreesAmongSolids) {
  EXPECT_GT(check_scenes(GetParam(), 50, add_solids), 0.6);
}

}  // namespace
}  // namespace volery
