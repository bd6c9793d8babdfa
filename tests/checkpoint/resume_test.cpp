#include <sstream>

#include "checkpoint/version1.hpp"
#include "engine/random_scene.hpp"
#include "engine/support.hpp"
#include "io/checkpoint/file.hpp"
#include "io/text_file.hpp"
#include "record/poses.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"
#include "tracks/start_table.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Leaves a trace in all that a world holds besides its boids' motion.
void meddle(World& world, std::uint64_t seed) {
  if (seed % 2 == 0) poses_of(world);
  world.step(3);
  world.set("world.dt", world.scene().get("world.dt").number() * 0.7);
  world.step(2);
  const std::vector<Boid> boids = world.boids();
  if (boids.size() < 3) return;
  Boid heavy = boids[1];
  heavy.mass = 2.5;
  world.update({&heavy, 1});
  world.remove(std::array{boids.front().id, boids.back().id});
  if (seed % 3 == 0) world.set_forces(std::array{heavy.id}, std::vector(1, Vector{1, -2, 3}));
  if (seed % 4 < 2) world.advance(1.6 * world.scene().get("world.dt").number());
}

TEST(Checkpoint, AResumedRunHasTheBitsOfAnUnbrokenOne) {
  World rolled_back(Scene::from_text("[species.other]"), on("auto"));
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const RandomScene made = random_scene(seed, 200, true);
    World unbroken = made.world(on("auto"));
    meddle(unbroken, seed);
    World resumed = World::from_bytes(unbroken.to_bytes(), on(simd_targets().back(), 2));
    World copy = unbroken;
    rolled_back.restore(unbroken.to_bytes());

    const auto run_on = [&](World& world) {
      world.advance(4.7 * world.scene().get("world.dt").number());
      const std::string count = "species." + world.scene().names("species")[0] + ".count";
      world.set(count, world.count(0) + 2);
      std::vector<float> matrices(16 * world.count());
      world.read({.capacity = world.count(), .matrices = {matrices.data()}});
      return std::tuple(hash_of(world), world.steps(), world.time(), matrices, world.to_bytes());
    };
    const auto expected = run_on(unbroken);
    for (World* world : {&resumed, &copy, &rolled_back}) ASSERT_TRUE(run_on(*world) == expected);
  }
}

TEST(Checkpoint, QueriesLeaveItsBytesAlone) {
  World world(Scene::from_text("species.a = { count = 300, vision.nearest = 5 }"), on("auto"));
  world.step(2);
  const auto before = world.to_bytes();
  std::vector<World::Neighbor> found;
  world.nearest({}, 3, found);
  world.explain(0);
  EXPECT_TRUE(world.to_bytes() == before);
}

class SavedRocks : public testing::Test {
 protected:
  Scene scene_in(const std::string& subfolder) const {
    folder.write(subfolder + "/rock.obj",
                 "v 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 9\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    return Scene::from_text(R"(
      world.size = [30, 30, 30]
      species.a.count = 200
      obstacles.one = { file = "rock.obj", at = [5, 5, 5] }
      obstacles.two = { file = "rock.obj", at = [15, 15, 15] }
    )",
                            folder / subfolder);
  }

  TempFolder folder;
};

TEST_F(SavedRocks, AFileNeedsNoneOfTheScenesOwn) {
  World world(scene_in("art"), on("auto"));
  world.save(folder / "flock.bin");
  std::filesystem::remove_all(folder / "art");
  World resumed = World::load(folder / "flock.bin");
  for (World* each : {&world, &resumed}) {
    each->set("obstacles.two.scale", 1.5);
    each->step(30);
  }
  EXPECT_EQ(hash_of(resumed), hash_of(world));
  EXPECT_EQ(Scene::load((folder / "flock.bin").string()).get("obstacles.one.file"), "rock.obj");
}

TEST_F(SavedRocks, EqualScenesGiveEqualBytesFromAnyFolder) {
  Scene scene = scene_in("here");
  scene.set("obstacles.two.file", (folder / "here/rock.obj").string());  // read a second time
  const std::vector<std::byte> bytes = scene.to_bytes();
  EXPECT_TRUE(bytes == scene_in("there").to_bytes());
  EXPECT_TRUE(bytes == Scene::from_bytes(bytes).to_bytes());
  EXPECT_THAT(error_of([&] { World::from_bytes(bytes); }), HasSubstr("only a scene"));
}

TEST_F(SavedRocks, ARollbackKeepsThePathsOfItsFiles) {
  World world(scene_in("art"), on("auto"));
  const std::string toml = world.scene().to_toml(folder.path());
  world.restore(world.to_bytes());
  EXPECT_EQ(world.scene().to_toml(folder.path()), toml);
  EXPECT_THAT(toml, HasSubstr("art/rock.obj"));
}

TEST(Version1, HasItsScene) {
  const Scene scene = World::load(version1_file()).scene();
  EXPECT_EQ(scene.get("world.size"), (Value{64, 32, 64}));
  EXPECT_EQ(scene.get("world.edges"), Value(Value::List{"wrap", "bounce", "wrap"}));
  EXPECT_EQ(scene.get("world.seed"), 7);
  EXPECT_THAT(scene.names("species"), ElementsAre("hawk", "möwe"));
  EXPECT_EQ(scene.get("species.möwe.vision.radius"), 4.5);
  EXPECT_THAT(scene.to_toml(), HasSubstr("flees.hawk = {"));
  EXPECT_EQ(scene.get("goals.roost.path").to_toml(), "[[1, 20, 1], [50, 20, 50]]");
  EXPECT_EQ(scene.get("obstacles.rock.inside"), false);
}

TEST(Version1, HasItsBoidsAndItsClock) {
  World world = World::load(version1_file());
  using testing::FieldsAre;
  EXPECT_THAT(world.boids(),
              ElementsAre(FieldsAre(2, 1, Vector{20, 20.5, 30}, Vector{0, 0, 4}, 0),
                          FieldsAre(4, 0, Vector{10, 25, 10}, Vector{8, 0, 0}, 0),
                          FieldsAre(9, 1, Vector{21, 20.5, 30}, Vector{0, 0, 2}, 3)));
  EXPECT_THAT(world.explain(9).shares,
              testing::Contains(FieldsAre(testing::_, Vector{0.5, 0, -1})));
  EXPECT_EQ(world.steps(), 12);
  EXPECT_EQ(world.time(), 2);  // 1 s at step 8, then four steps of 0.25 s
  EXPECT_THAT(poses_of(world)[1].position, is_near(9, 25, 10));  // half a step back
  EXPECT_EQ(world.advance(0.125), 1);
  EXPECT_EQ(world.add(std::array{Boid{.position = {5, 20, 5}}}), 11);
}

TEST(Version1, HasItsMeshAndItsTerrain) {
  World world = World::load(version1_file());
  const auto add = [&](Vector at) {
    return error_of([&] { world.add(std::array{Boid{.position = at}}); });
  };
  EXPECT_THAT(add({42, 18, 42}), HasSubstr("inside obstacles.rock"));
  EXPECT_EQ(add({43, 19, 43}), "no error");
  EXPECT_THAT(add({48, 5.9F, 5}), HasSubstr("inside obstacles.hill"));  // a ramp, 6 high there
  EXPECT_EQ(add({48, 6.1F, 5}), "no error");
}

TEST(Version1, IsWholeInTheVersionThatIsWritten) {
  World old = World::load(version1_file());
  World again = World::from_bytes(old.to_bytes());
  old.step(3);
  again.step(3);
  EXPECT_TRUE(old.to_bytes() == again.to_bytes());
}

// The first release wrote both files, in one `volery run released.toml --steps 20`.
TEST(Version1, OfTheFirstReleaseHoldsTheBoidsOfItsTable) {
  const std::filesystem::path folder = VOLERY_SOURCE_DIR "/tests/checkpoint";
  const World world = World::load(folder / "released.volery");
  const Scene scene = Scene::load((folder / "released.toml").string());
  const Start table = read_start(folder / "released.csv", scene, {});
  EXPECT_EQ(world.count(), 12);
  EXPECT_EQ(world.steps(), 20);
  EXPECT_EQ(hash_of(world), hash_of(World(scene, table.boids)));
  EXPECT_EQ(world.scene().to_toml(), scene.to_toml());
}

// The code that stored poses as vectors wrote the checkpoint, and read the table's rows from it.
TEST(VectorPoses, OpenAsTheyWereDrawnAtBothEndsOfTheStep) {
  const std::filesystem::path folder = VOLERY_SOURCE_DIR "/tests/checkpoint";
  World world = World::load(folder / "vector_poses.volery");
  std::string text = read_text(folder / "vector_poses.csv", 1 << 20);
  std::replace(text.begin(), text.end(), ',', ' ');
  std::istringstream table(text.substr(text.find('\n')));
  std::size_t rows = 0, id = 0;
  for (double part = 0; table >> part >> id; ++rows) {
    std::array<Pose, 6> poses;
    std::array<Gesture, 6> gestures;
    world.read({.capacity = poses.size(),
                .positions = {poses[0].position.data(), sizeof(Pose)},
                .rotations = {poses[0].rotation.data(), sizeof(Pose)},
                .interpolation = part},
               {.animation = {&gestures[0].phase}});
    const auto next = [&] {
      float number = 0;
      table >> number;
      return number;
    };
    for (const float x : poses[id].position) EXPECT_NEAR(x, next(), 2e-5);
    float agreement = 0;  // A quaternion and its opposite are the same rotation.
    for (const float x : poses[id].rotation) agreement += x * next();
    EXPECT_NEAR(std::abs(agreement), 1, 3e-6);
    EXPECT_NEAR(gestures[id].phase, next(), 2e-6);
    EXPECT_NEAR(gestures[id].effort, next(), 2e-6);
  }
  EXPECT_EQ(rows, 12);
}

// The second release wrote the checkpoint and the table, in one `volery run version2.toml --steps
// 90`. It took only half of the reef for solid, so it left some boids in the other half.
TEST(Version2, HoldsItsSceneAndItsBoidsAndMovesThoseInASolidOut) {
  const std::filesystem::path folder = VOLERY_SOURCE_DIR "/tests/checkpoint";
  World world = World::load(folder / "version2.volery");
  const Scene scene = Scene::load((folder / "version2.toml").string());
  EXPECT_EQ(world.scene().to_toml(), scene.to_toml());
  EXPECT_EQ(world.steps(), 90);
  std::istringstream table(read_text(folder / "version2.csv", 1 << 20));
  std::string row;
  std::getline(table, row);
  ASSERT_EQ(row, "step,time,id,species,x,y,vx,vy,state");
  std::size_t rows = 0, moved = 0;
  for (; std::getline(table, row); ++rows) {
    std::replace(row.begin(), row.end(), ',', ' ');
    std::string ignored, state;
    Boid saved;
    std::istringstream(row) >> ignored >> ignored >> saved.id >> ignored >> saved.position[0] >>
        saved.position[1] >> saved.velocity[0] >> saved.velocity[1] >> state;
    const auto in_reef = [](Vector at) { return length(vec(at) - Vec3d{40, 15, 0}) < 8; };
    const Boid boid = world.boid(saved.id);
    EXPECT_EQ(world.state(saved.id), state);
    EXPECT_EQ(boid.velocity, saved.velocity);
    EXPECT_EQ(boid.position == saved.position, !in_reef(saved.position)) << saved.id;
    EXPECT_FALSE(in_reef(boid.position));
    moved += in_reef(saved.position) ? 1 : 0;
  }
  EXPECT_EQ(rows, world.count());
  EXPECT_GT(moved, 0);
}

TEST(Checksum, FollowsTheSimulationAndNothingElse) {
  const Scene scene = Scene::from_text(R"(
    world.size = [40, 20]
    species.bird.count = 30
    obstacles.rock = {}
    goals.home = { at = [5, 5], route = true, resolution = 1 })");
  World plain(scene), watched(scene);
  watched.to_bytes();
  poses_of(watched);
  watched.set("species.bird.look.color", "#ff0000");
  watched.set("world.camera.zoom", 2);
  for (World* world : {&plain, &watched}) {
    world->set("obstacles.rock.at", {21.5, 6.8});
    world->set("goals.home.at", {5.2, 5});
  }
  plain.step(6);
  ASSERT_EQ(watched.advance(0.105), 6);
  const std::uint32_t checksum = plain.checksum();
  EXPECT_EQ(watched.checksum(), checksum);
  EXPECT_EQ(World::from_bytes(watched.to_bytes()).checksum(), checksum);

  watched.set("species.bird.cohesion.weight", 2);
  EXPECT_NE(watched.checksum(), checksum);
  Boid boid = plain.boid(7);
  boid.velocity[0] = std::nextafter(boid.velocity[0], 100.F);
  plain.update({&boid, 1});
  EXPECT_NE(plain.checksum(), checksum);
}

}  // namespace
}  // namespace volery
