// Batches of edits, what errors say of their cause, and the profile.
#include <chrono>
#include <thread>

#include "api/scene_access.hpp"
#include "base/text.hpp"
#include "engine/support.hpp"
#include "solid/surface_cache.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"

namespace volery {
namespace {

using Kind = Edit::Kind;
using testing::ElementsAre;

World hive() {
  return World(Scene::from_text("world.size = [60, 60, 60]\n"
                                "species.bee = { count = 200, speed = { min = 1, max = 4 } }\n"
                                "species.wasp = { count = 7, chases.bee = {} }\n"
                                "obstacles.rock = { at = [30, 30, 30], radius = 4 }"),
               on("auto"));
}

/// As "code path file:line".
template <class Call>
std::string details_of(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    const auto& [code, path, file, line] = error.details();
    return fmt::format("{} {} {}:{}", error_name(code), path, file, line);
  }
  return "no error";
}

TEST(Batch, AVectorOfTheOtherDimensionIsNamedThoughTheWorldHasNoSize) {
  World world(Scene::from_text("species.bee.count = 5"));
  EXPECT_EQ(details_of([&] {
              world.set("obstacles.rock.at", {1, 2, 3});
            }),
            "conflict obstacles.rock.at :0");
}

TEST(Batch, OnlyTheResultingSceneIsChecked) {
  World world = hive();
  ASSERT_NE(error_of([&] { world.set("species.bee.speed.min", 8); }), "no error");
  world.apply(std::vector<Edit>{{"species.bee.speed.min", 8}, {"species.bee.speed.max", 9}});
  world.step();
  for (const Boid& boid : world.boids())
    if (boid.species == 0) {
      EXPECT_THAT(length(vec(boid.velocity)), testing::DoubleNear(8.5, 0.501));
    }
}

TEST(Batch, ARefusedOneLeavesEveryByte) {
  const std::vector<float> vertices{0, 0, 0, 9, 0, 0, 0, 9, 0};
  const std::vector<std::uint32_t> triangle{0, 1, 2};
  const std::vector<Edit> sound{{"species.bee.count", 20},
                                {"obstacles.rock", {5, 5, 5}, Kind::kTeleport},
                                {"species.ant", {}, Kind::kAdd},
                                {"obstacles.sail", {}, Kind::kSetMesh, vertices, triangle},
                                {"species.wasp", {}, Kind::kErase},
                                {"obstacles.rock.radius", {}, Kind::kErase},
                                {"world.dt", 0.1}};
  // These are refused when they are read, against other keys, and against the solids.
  for (const Edit& bad : {Edit{"world.nothing", 1}, Edit{"species.bee.speed.min", 8},
                          Edit{"obstacles.planet.radius", 999}})
    for (std::size_t count = 0; count <= sound.size(); ++count) {
      World world = hive();
      const std::vector<std::byte> before = world.to_bytes();
      std::vector<Edit> edits(sound.data(), sound.data() + count);
      edits.push_back(bad);
      EXPECT_NE(error_of([&] { world.apply(edits); }), "no error") << bad.path << count;
      EXPECT_EQ(world.to_bytes(), before) << bad.path << count;
    }
  World world = hive();
  world.apply(sound);
  EXPECT_THAT(world.scene().names("species"), ElementsAre("ant", "bee"));
  EXPECT_THAT(world.scene().names("obstacles"), ElementsAre("rock", "sail"));
  EXPECT_EQ(world.count(1), 20);
  EXPECT_THAT(world.placement("obstacles.rock").position, ElementsAre(5, 5, 5));
}

TEST(Batch, TheOrderOfAMoveAndANewStepLengthIsOfNoAccount) {
  const Edit move{"obstacles.rock.at", {33, 30, 30}}, dt{"world.dt", 0.03};
  World first = hive(), second = hive(), both = hive();
  for (const Edit& edit : {move, dt}) first.apply({&edit, 1});
  for (const Edit& edit : {dt, move}) second.apply({&edit, 1});
  both.apply(std::array{move, dt});
  for (World* world : {&first, &second, &both}) world->step(5);
  EXPECT_EQ(first.checksum(), second.checksum());
  EXPECT_EQ(first.checksum(), both.checksum());
}

TEST(Batch, AReadBetweenTwoEditsShowsTheFirstAndChangesNoMotion) {
  World watched = hive(), unwatched = hive();
  const auto inside = [&] {
    std::vector<World::Neighbor> found;
    watched.within({30, 30, 30}, 24, found);
    return found.size();
  };
  ASSERT_GT(inside(), 20);
  for (World* world : {&watched, &unwatched}) world->set("obstacles.rock.radius", 25);
  EXPECT_EQ(inside(), 0);
  for (World* world : {&watched, &unwatched}) {
    world->set("obstacles.rock.radius", 4);
    world->step(5);
  }
  EXPECT_GT(inside(), 20);
  EXPECT_EQ(watched.checksum(), unwatched.checksum());
}

TEST(Batch, AnItemThatIsStillNamedCantBeErased) {
  World world = hive();
  world.apply(std::vector<Edit>{{"emitters.nest.species", "wasp"}, {"emitters.nest.limit", 9}});
  EXPECT_THAT(error_of([&] { world.erase("species.wasp"); }),
              testing::StartsWith("once species.wasp is erased, emitters.nest.species names wasp"));
}

TEST(Batch, AnObstacleFromAPreparedSceneKeepsItsBakedSurface) {
  const std::vector<float> vertices{0, 0, 0, 19, 0, 0, 0, 19, 0, 0, 0, 19};
  const std::vector<std::uint32_t> triangles{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
  World world = hive(), plain = hive();
  Scene level = world.scene();
  std::thread([&] {
    level.set_mesh("cliff", vertices, triangles);
    level.prepare();
  }).join();
  // Nothing but the scene holds the surface here.
  const std::weak_ptr surface = shared_surface(SceneAccess::model(level).obstacles[0], 3);
  EXPECT_EQ(surface.use_count(), 1);
  world.set_obstacle("cliff", level);
  plain.set_mesh("cliff", vertices, triangles);
  world.step(20);
  plain.step(20);
  EXPECT_EQ(world.to_bytes(), plain.to_bytes());
  EXPECT_EQ(details_of([&] { world.set_obstacle("none", level); }), "not_found obstacles.none :0");

  level = Scene();
  level.add("species.any");
  level.prepare();
  // The other world has an equal mesh, and so shares the surface.
  for (World* each : {&world, &plain}) {
    EXPECT_FALSE(surface.expired());
    each->erase("obstacles.cliff");
    each->step();
  }
  EXPECT_TRUE(surface.expired());
}

TEST(ErrorDetails, NameTheKindOfMistakeAndItsKey) {
  World world = hive();
  const auto set = [&](const char* path, const Value& value) {
    return details_of([&] { world.set(path, value); });
  };
  EXPECT_EQ(set("species.bee.cohesoin.weight", 1), "unknown_key species.bee.cohesoin :0");
  EXPECT_EQ(set("species.bee.count", -1), "bad_value species.bee.count :0");
  EXPECT_EQ(set("species.bee.speed.min", 8), "conflict species.bee.speed.min :0");
  EXPECT_EQ(set("species.ant.count", 1), "not_found species.ant :0");
  EXPECT_THAT(set("obstacles.rock.radius", 999), testing::StartsWith("no_room "));
  EXPECT_EQ(
      details_of([] { World(Scene::from_text("[species.bee]\n[obstacles.rock]\nradius = 1e6")); }),
      "no_room species.bee :0");
  EXPECT_EQ(details_of([&] { world.boid(999); }), "not_found  :0");
}

TEST(ErrorDetails, NameTheFileAndTheLine) {
  const TempFolder folder;
  const auto load = [&](const std::string& text) {
    const std::string file = folder.write("flock.toml", text).string();
    std::string details = details_of([&] { World(Scene::load(file)); });
    return details.replace(details.find(file), file.size(), "FILE");
  };
  EXPECT_EQ(load("[species.bee]\n\ncount = 'many'"), "bad_value species.bee.count FILE:3");
  EXPECT_EQ(load("[species.bee]\ncount = = 3"), "bad_file  FILE:2");
  EXPECT_EQ(load("[species.bee]\nspeed.min = 5\nspeed.max = 2"),
            "conflict species.bee.speed.min FILE:2");
  const std::string mesh = folder.write("bad.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9").string();
  EXPECT_EQ(details_of([&] { Scene().set("obstacles.rock.file", mesh); }),
            "bad_file obstacles.rock.file " + mesh + ":4");

  EXPECT_EQ(details_of([] { Scene::load("no/such.toml"); }), "unreadable_file  no/such.toml:0");
}

TEST(Profile, CountsEachMomentOnceAndStartsAnewWithEachCall) {
  const auto total = [](const Profile& profile) {
    double sum = 0;
    for (const auto& phase : kProfilePhases) sum += profile.*phase.second;
    return sum;
  };
  World world = hive(), unprofiled = hive();
  world.step();
  const auto start = std::chrono::steady_clock::now();
  EXPECT_EQ(total(world.profile()), 0);
  world.step(50);
  const Profile profile = world.profile();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  EXPECT_GT(profile.build_index, 0);
  EXPECT_GT(profile.steer_and_move, 0);
  EXPECT_LE(total(profile), elapsed.count());
  EXPECT_EQ(total(world.profile()), 0);
  unprofiled.step(51);
  EXPECT_EQ(world.to_bytes(), unprofiled.to_bytes());
}

}  // namespace
}  // namespace volery
