// Handles, and edits that wait for the next step or read.
#include "engine/support.hpp"
#include "record/poses.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"
#include "volery/keys.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

World meadow(const std::string& more = "") {
  return World(
      Scene::from_text("world.size = [60, 60]\nspecies.bee.count = 900\nspecies.wasp.count = 7\n"
                       "goals.hive.at = [10, 10]\n" +
                       more),
      on("auto"));
}

TEST(Edits, ASolidThatNeverStoodThereMovesNoBoid) {
  World world = meadow();
  const std::vector<Boid> before = world.boids();
  world.set("obstacles.ball.radius", 12);  // at first in the middle of the box
  world.set("obstacles.ball.at", {15, 45});
  const std::vector<Boid> after = world.boids();
  std::size_t moved = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const bool was_inside = length(vec(before[i].position) - Vec3d{15, 45, 0}) < 12;
    EXPECT_EQ(after[i].position != before[i].position, was_inside) << i;
    EXPECT_GE(length(vec(after[i].position) - Vec3d{15, 45, 0}), 12) << i;
    moved += was_inside;
  }
  EXPECT_GT(moved, 50);
}

TEST(Edits, ABoxThatShrinksAndGrowsBackMovesNoBoid) {
  World world = meadow();
  const std::uint64_t before = hash_of(world);
  world.set("world.size", {5, 5});
  world.set("world.size", {60, 60});
  EXPECT_EQ(hash_of(world), before);
}

TEST(Edits, OneByOneTheyGiveTheWorldThatAWholeSceneDoes) {
  const std::vector<std::pair<const char*, Value>> edits{
      {"obstacles.post.weight", 3},     {"obstacles.log.to", {40, 40}},
      {"obstacles.log.at", {20, 25}},   {"obstacles.post.shape", "box"},
      {"obstacles.log.shape", "point"}, {"goals.far.path", Value::List{{1, 1}, {50, 9}}},
      {"species.wasp.speed.max", 31},   {"species.bee.mass", 2},
      {"world.wind", {1, 0}},           {"world.size", {50, 70}},
      {"goals.hive.species", "bee"},    {"world.dt", 0.03}};
  World by_key = meadow();
  World by_scene = meadow();
  Scene scene = by_scene.scene();
  for (const auto& [path, value] : edits) {
    by_key.set(path, value);
    scene.set(path, value);
    by_scene.set_scene(scene);
    by_key.step(2);
    by_scene.step(2);
    ASSERT_TRUE(by_key.to_bytes() == by_scene.to_bytes()) << path;
  }
}

TEST(Edits, ARefusedOneChangesNothingThoughOthersWait) {
  World world = meadow();
  world.set("obstacles.ball.radius", 9);
  World same = meadow();
  same.set("obstacles.ball.radius", 9);
  EXPECT_THAT(error_of([&] { world.set("obstacles.ball.radius", 500); }), HasSubstr("no room"));
  EXPECT_THAT(error_of([&] { world.set("obstacles.new.radius", 500); }), HasSubstr("no room"));
  EXPECT_THAT(error_of([&] { world.set("goals.new.at", {1, 2, 3}); }), HasSubstr("is 3D"));
  EXPECT_THAT(error_of([&] { world.set("goals.hive.species", "ant"); }),
              HasSubstr("not a species"));
  EXPECT_THAT(error_of([&] { world.set("species.bee.flees.ant.weight", 1); }),
              HasSubstr("not a species"));
  EXPECT_THAT(error_of([&] { world.erase("goals.none"); }), HasSubstr("has no goals.none"));
  EXPECT_TRUE(world.to_bytes() == same.to_bytes());
}

TEST(Edits, OneTakesNoMoreMemoryInALargeScene) {
  const auto cost_among = [](int others) {
    std::string places;
    for (int i = 0; i < others; ++i)
      places += "goals.g" + std::to_string(i) + ".at = [1, 1]\nobstacles.o" + std::to_string(i) +
                " = { at = [1, 1], radius = 0.01 }\n";
    World world = meadow(places);
    const std::size_t before = allocated_bytes;
    world.set("goals.g0.at", {2, 2});
    world.set("obstacles.o0.at", {2, 2});
    return allocated_bytes - before;
  };
  EXPECT_LE(cost_among(300), 2 * cost_among(1));
}

TEST(Edits, AGoalThatLooksLikeASlipGetsAWarning) {
  World world = meadow();
  world.set("goals.hive2.at", {1, 1});
  world.set("goals.pond.at", {1, 1});
  EXPECT_THAT(world.scene().warnings(), ElementsAre());
  world.set("goals.hvie.at", {1, 1});
  EXPECT_THAT(world.scene().warnings(),
              ElementsAre(HasSubstr("goals.hvie, which the scene lacked (did you mean hive?)")));
  EXPECT_THAT(error_of([&] { meadow().handle("goals.hvie"); }), HasSubstr("did you mean hive?"));
}

TEST(Handles, LastWhileOthersComeAndGo) {
  World world = meadow();
  const Handle bee = world.handle("species.bee");
  const Handle hive = world.handle("goals.hive");
  Scene scene = world.scene();
  scene.set("species.ant.count", 3);
  scene.add("goals.flower");
  world.set_scene(scene);
  for (World each : {world, World::from_bytes(world.to_bytes())}) {
    EXPECT_EQ(each.count(bee), 900);
    EXPECT_EQ(each.count(0), 3);
    each.set_item(hive, "at", {7, 8});
    EXPECT_EQ(each.scene().get("goals.hive.at"), (Value{7, 8}));
    EXPECT_EQ(each.boid(each.add(std::array{Boid{.species = bee}})).species, 1);
    EXPECT_THAT(error_of([&] { each.count(hive); }), HasSubstr("goals.hive, not of a species"));
    each.erase("goals.hive");
    each.set("goals.hive.weight", 1);
    EXPECT_THAT(error_of([&] { each.set_item(hive, "weight", 2); }), HasSubstr("has been erased"));
    EXPECT_EQ(each.path(each.handle("goals.hive")), "goals.hive");
  }
}

TEST(Update, ChangesTheSpeciesAndKeepsAllElse) {
  World world = meadow();
  world.set_forces(std::array<Id, 1>{5}, std::vector<Vector>(1, {3, 0, 0}));
  poses_of(world);
  world.step(3);
  const std::vector<Pose> poses = poses_of(world);
  std::array boids{world.boid(5), world.boid(900), world.boid(901)};
  boids[0].species = 1;
  boids[1].species = world.handle("species.bee");
  boids[2].species = 0;
  world.update(boids);
  EXPECT_EQ(world.boid(5).species, 1);
  EXPECT_EQ(world.boid(900).species, 0);
  EXPECT_EQ(world.boid(901).species, 0);
  EXPECT_EQ(world.count(1), 6);
  EXPECT_THAT(share_of(world, 5, "host"), is_near(3, 0));
  const std::vector<Pose> after = poses_of(world);
  for (std::size_t i = 0; i < poses.size(); ++i)
    ASSERT_EQ(after[i].rotation, poses[i].rotation) << i;
}

TEST(ToToml, WritesAMeshFromMemoryToTheSameBits) {
  Scene scene = Scene::from_text("world.size = [9, 9, 9]\n[species.bird]");
  scene.set_mesh("shard", std::vector<float>{0.1F, 1e-7F, 3, 1 / 3.F, 2, 16777216, -4, 5.5F, 6},
                 std::vector<std::uint32_t>{2, 0, 1});
  EXPECT_TRUE(World(Scene::from_text(scene.to_toml())).to_bytes() == World(scene).to_bytes());
  EXPECT_THAT(error_of([&] { scene.set("obstacles.shard.file", "data:model/obj,\nv 1 2"); }),
              HasSubstr("obstacles.shard.file: its OBJ text:2: a vertex needs three"));
}

TEST(Schema, SaysWhatAKeyTakesAndWhetherItWasSet) {
  const KeyInfo& angle = key("species.bee.vision.angle");
  EXPECT_EQ(angle.path, "species.*.vision.angle");
  EXPECT_EQ(type_name(angle.type), "number");
  EXPECT_EQ(angle.unit, "degrees");
  EXPECT_EQ(angle.high, 360);
  EXPECT_FALSE(key("obstacles.rock.radius").default_value);
  EXPECT_EQ(key("obstacles.rock.to").needs, "a capsule or cylinder");
  const Scene scene = meadow().scene();
  EXPECT_TRUE(scene.is_set("goals.hive.at"));
  EXPECT_FALSE(scene.is_set("goals.hive.weight"));
  EXPECT_FALSE(scene.applies("goals.hive.speed"));
  EXPECT_THAT(scene.paths(), testing::Contains("species.bee.flees.wasp.radius"));
}

}  // namespace
}  // namespace volery
