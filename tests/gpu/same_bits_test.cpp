#include <set>

#include "engine/random_scene.hpp"
#include "flight/support.hpp"
#include "gpu/support.hpp"
#include "record/poses.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

void check_random_scenes(std::uint64_t first, std::uint64_t end) {
  for (std::uint64_t seed = first; seed < end; ++seed) {
    RandomScene made = random_scene(seed, 500, true);
    for (const std::string& name : made.scene.names("species"))
      made.scene.set("species." + name + ".vision.rays", 0);
    Twins twins(made.world());
    if (seed % 2 == 0) twins.both([](World& world) { poses_of(world); });
    for (const char* index : {"auto", "grid", "tree", "brute"}) {
      twins.both([&](World& world) { world.set("world.index", index); });
      ASSERT_TRUE(twins.agree_after(4)) << "seed " << seed << ", " << index;
    }
  }
}

void check_built_in(const std::string& name, int steps) {
  World world(Scene::load(name));
  poses_of(world);
  EXPECT_TRUE(Twins(world).agree_after(steps)) << name;
}

TEST(SameOnAGpu, InRandomScenes) { check_random_scenes(1, 5); }
TEST(SameOnAGpu, DISABLED_InManyRandomScenes) { check_random_scenes(5, 40); }

TEST(SameOnAGpu, WithPairRulesAndTraitsThatChange) {
  Twins twins(World(Scene::from_text(R"(
    world.size = [20, 20]
    species.b = { count = 100, steering = "couzin", zones.overlap = true, prefers.direction = [0, 1] }
    [species.a]
    count = 300
    steering = "none"
    noise.diffusion = 0.5
    pairs.own = { radius = 3, pull = [-2, 1, 0.5, 0], align = [0.3, 0.1] }
    pairs.shy = { with = "b", radius = 4, pull = -1, mean = true }
  )")));
  ASSERT_TRUE(twins.agree_after(3));
  twins.both([](World& world) {
    world.set("species.a.pairs.own.pull", {-1, 3, 2, 1, 0});
    for (const char* key : {"speed.max", "prefers.weight", "noise.amount", "noise.diffusion"})
      world.set_trait(key, std::vector<Id>{3, 350}, std::vector{0.5F, 2.F});
  });
  ASSERT_TRUE(twins.agree_after(3));
}

TEST(SameOnAGpu, InStreamsAndFormationsThatCuesChange) {
  Twins twins(World(Scene::from_text(R"(
    world = { size = [30, 30, 30], dt = 0.05 }
    species = { a = { count = 300, spawn.along = "ring" }, b.count = 200 }
    goals.ring = { path = [[5, 5, 5], [25, 9, 5], [15, 25, 20]], width = 4, species = "a" }
    goals.exit = { path = [[1, 20, 1], [4, 22, 3]], width = 2, loop = false, species = "a" }
    cues.grow = { time = 0.2, over = 0.5, set.formations.f.scale = 9, set.species.b.count = 230 }
    cues.off = { time = 0.6, set.goals.ring.weight = 0 }
    [formations.f]
    file = '''data:model/obj,
      v 0 0 0
      v 1 0 0
      v 0 1 1
      f 1 2 3'''
    at = [15, 15, 15]
    scale = 5
    spin = [0, 60, 0]
    circle = 0.5
    species = "b"
  )")));
  twins.both([](World& world) { poses_of(world); });
  for (int i = 0; i < 4; ++i) ASSERT_TRUE(twins.agree_after(6));
  EXPECT_THAT(error_of([&] { twins.gpu.set("formations.f.behind", "a"); }),
              testing::HasSubstr("formations.f.behind can't run on a GPU"));
}

TEST(SameOnAGpu, WithReactionTimesInertiaOwnHeadingsAndABorder) {
  for (const std::uint64_t seed : {15, 47}) {
    RandomScene made = random_flight(seed, 300);
    for (const std::string& name : made.scene.names("species")) {
      made.scene.set("species." + name + ".vision.rays", 0);
      made.scene.set("species." + name + ".steering", "force");
    }
    Twins twins(made.world());
    ASSERT_TRUE(twins.agree_after(5)) << "seed " << seed;
    const std::string species = "species." + made.scene.names("species").front();
    for (const char* key : {".reaction.interval", ".turning.inertia", ".noise.rotation"}) {
      twins.both([&](World& world) {
        world.step(2);
        world.set(species + key, 0);
        world.set(species + key, 0.3);
      });
      ASSERT_TRUE(twins.agree_after(2)) << "seed " << seed << key;
    }
  }
}

TEST(SameOnAGpu, InTheResearchModelsAndAmongSolids) {
  for (const char* name : {"vicsek", "mill", "school"}) check_built_in(name, 10);
}

TEST(SameOnAGpu, DISABLED_InAllBuiltInScenesThatItTakes) {
  const std::set<std::string> refused{"baitball", "bats",  "boat",  "cones",     "geese",
                                      "pigeons",  "roost", "sheep", "skywriting"};
  for (const std::string& name : scenes())
    if (!refused.contains(name)) check_built_in(name, 100);
}

TEST(SameOnAGpu, WhereBoidsRushAtEveryPrimitiveAndCrossSeams) {
  Twins twins(World(Scene::from_text(R"(
    world = { size = [20, 20, 20], dt = 0.2 }
    species.bird = { count = 700, vision.radius = 2, avoid.weight = 3 }
    goals.within = { at = [5, 9, 9], weight = 12, radius = 8 }
    [obstacles]
    floor = { shape = "plane", at = [0, 2, 0], normal = [0.1, 1, 0] }
    crate = { shape = "box", at = [5, 9, 9], size = [3, 4, 5], rotation = [10, 20, 30] }
    log = { shape = "capsule", at = [19, 5, 5], to = [15, 9, 12], radius = 1.5 }
    tank = { at = [10, 10, 10], radius = 15, inside = true }
  )")));
  EXPECT_TRUE(twins.agree_after(40));
}

TEST(SameOnAGpu, AmongMovingSolidsAndAtAGoalToArriveAt) {
  Twins twins(World(Scene::from_text(R"(
    world = { size = [20, 20, 20], dt = 0.1, edges = "bounce" }
    species = { bird = { count = 500, vision.radius = 2 }, moth.count = 100 }
    goals.lamp = { path = [[5, 9, 9], [15, 9, 2]], loop = false, arrive = 5 }
    [obstacles]
    pillar = { shape = "cylinder", at = [12, 0, 9], to = [13, 20, 11], radius = 2, species = "bird" }
    blade = { at = [5, 12, 9], size = [8, 0.1, 3], spin = [20, 30, 200], velocity = [1, 0, 0] }
  )")));
  EXPECT_TRUE(twins.agree_after(15));
  twins.both([](World& world) {
    world.set("obstacles.pillar.at", {9, 0, 9});
    world.shift_origin({3, 4, 5});
  });
  EXPECT_TRUE(twins.agree_after(15));
}

TEST(SameOnAGpu, InTheLeadOfAChaseTheBeatOfWingsAndTheEvents) {
  Twins twins(World(Scene::from_text(R"(
    world = { size = [20, 20, 20], dt = 0.1 }
    species.bird = { count = 300, vision.radius = 2, avoid.weight = 0 }
    species.hawk = { count = 40, chases.bird.lead = 0.5 }
    goals.lamp = { at = [3, 3, 3], arrive = 3 }
    obstacles.rock.radius = 6
  )")));
  std::vector<float> animation(4 * 340);
  twins.both(
      [&](World& world) { world.read({.capacity = 340}, {.animation = {animation.data()}}); });
  EXPECT_TRUE(twins.agree_after(20));
  const auto same = [](const Event& a, const Event& b) {
    return a.step == b.step && a.kind == b.kind && a.id == b.id && a.position == b.position;
  };
  EXPECT_GT(twins.cpu.events().size(), 20);
  EXPECT_TRUE(std::ranges::equal(twins.cpu.events(), twins.gpu.events(), same));
}

TEST(SameOnAGpu, WithAModelThatBlendsItsClips) {
  Scene scene = small_flock(100);
  scene.set("species.bird.look.model", VOLERY_SOURCE_DIR "/examples/models/hen.glb");
  scene.set("species.bird.look.once", "Peck");
  Twins twins{World(scene)};
  std::vector<float> clips(8 * 100);
  twins.both([&](World& world) { world.read({.capacity = 100}, {.clips = {clips.data()}}); });
  EXPECT_TRUE(twins.agree_after(30));
}

TEST(SameOnAGpu, WhereALevelingFlockDecaysTowardSubnormalNumbers) {
  Scene scene = small_flock(100);
  scene.set("goals.roost.weight", 0);
  for (const char* key : {"cohesion.weight", "separation.weight"})
    scene.set(std::string("species.bird.") + key, 0);
  scene.set("species.bird.level.weight", 10);
  Twins twins{World(scene)};
  twins.both([](World& world) { poses_of(world); });
  EXPECT_TRUE(twins.agree_after(200));
  EXPECT_EQ(twins.gpu.boid(0).velocity[1], 0);
}

TEST(SameOnAGpu, FromSubnormalNumbers) {
  const std::vector<Boid> boids{{0, 0, {1e-40F, 1, 1}, {1, -1e-41F, 0}},
                                {1, 0, {0, 1, 1}, {1, 0, 0}}};
  EXPECT_TRUE(Twins(World(small_flock(), boids)).agree_after(3));
}

TEST(SameOnAGpu, InATreeOfClumpsWithinClumpsAndOfPiles) {
  Scene scene = small_flock();
  scene.set("species.bird.vision.nearest", 11);
  std::vector<Boid> boids = World(small_flock(3000)).boids();
  for (Boid& boid : boids)
    for (float& x : boid.position) x = 5 + x * std::array{0.3F, 1e-2F, 1e-5F, 0.F}[boid.id % 4];
  EXPECT_TRUE(Twins(World(scene, boids)).agree_after(5));
}

TEST(SameOnAGpu, InAFoldedGrid) {
  Scene scene = small_flock();
  scene.set("world.edges", "open");
  scene.set("world.index", "grid");
  std::vector<Boid> boids = World(scene).boids();
  for (Boid& boid : boids) boid.position[boid.id % 3] += 1e4F * static_cast<float>(boid.id % 5);
  EXPECT_TRUE(Twins(World(scene, boids)).agree_after(3));
}

Twins large_flock(int count, double side) {
  Scene scene = small_flock(count);
  scene.set("world.size", {side, side, side});
  return Twins(World(scene));
}

// 16 bytes a boid is what 2 GB, the limit of AMD's driver and of 32-bit offsets, leaves for 2^27.
void check_large_flock(int count, double side) {
  const Fault limit("FAULTY_ALLOCATION", std::to_string(16 * count));
  Twins twins = large_flock(count, side);
  EXPECT_TRUE(twins.agree_after(2));
  twins.both([](World& world) { poses_of(world); });
  EXPECT_TRUE(twins.agree_after(2));
}

TEST(SameOnAGpu, InAFlockThatTakesSeveralTransfersAndAllocations) {
  check_large_flock(540'000, 400);
}

TEST(SameOnAGpu, DISABLED_InAFlockThatTakesSeveralDispatches) {
  check_large_flock(9'000'000, 1000);
}

TEST(SameOnAGpu, WhereAFlockCollapsesAndPredictionsOfItsIndexFail) {
  Twins twins(World(Scene::from_text(R"(
    world = { size = [60, 60, 60], dt = 0.1 }
    species.bird = { count = 3000, vision.nearest = 3, separation.weight = 0, speed.min = 0 }
    goals.hole = { at = [20, 20, 20], weight = 30 }
  )")));
  for (int i = 0; i < 3; ++i) ASSERT_TRUE(twins.agree_after(20));
}

}  // namespace
}  // namespace volery
