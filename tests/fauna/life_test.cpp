// Catches, births and deaths.
#include <set>

#include "fauna/support.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Scene hunt(int dimensions, const std::string& chase) {
  return arena(dimensions,
               "speed = { min = 0, max = 5 }\n[species.hawk]\nvision.radius = 0.01\nspeed = { min "
               "= 0, max = 10 }\nchases.a = { " +
                   chase + " }");
}

TEST(Catching, AgreesWithTryingEveryPair) {
  for (const int dimensions : {2, 3}) {
    const double reach = dimensions == 2 ? 2 : 7;
    Scene scene = hunt(dimensions, fmt::format("catch = {}", reach));
    scene.set("species.a.count", 2000);
    scene.set("species.hawk.count", 500);
    for (const char* species : {"species.a", "species.hawk"})
      scene.set(std::string(species) + ".speed.max", 0);
    World world(scene);
    const std::vector<Boid> boids = world.boids();
    std::map<Id, Id> expected, found;
    for (const Boid& prey : boids) {
      double nearest = reach;
      for (const Boid& hawk : boids) {
        const double distance = length(vec(hawk.position) - vec(prey.position));
        if (prey.species != 0 || hawk.species != 1 || distance >= nearest) continue;
        nearest = distance;
        expected[prey.id] = hawk.id;
      }
    }
    for (const Logged& event : logged(world, EventKind::kCaught, 1)) {
      found[event.other] = event.id;
      EXPECT_EQ(event.position, boids[event.other].position);
    }
    EXPECT_GT(found.size(), 500);
    EXPECT_EQ(found, expected);
    EXPECT_EQ(world.count(0), 2000 - found.size());
    EXPECT_THAT(error_of([&] { world.boid(found.begin()->first); }), HasSubstr("id"));
  }
}

/// When a hunter first comes within reach of its prey, by trying a thousand moments of the step.
double moment_of_catch(const std::vector<Boid>& before, Id hunter, Id prey, double reach) {
  const Vec3d offset = vec(before[prey].position) - vec(before[hunter].position);
  const Vec3d closing = vec(before[prey].velocity) - vec(before[hunter].velocity);
  for (int moment = 0; moment < 1000 && length(offset) < 20; ++moment)
    if (length(offset + closing * (moment / 1000.0)) < reach) return moment;
  return 1000;
}

TEST(Catching, TheFirstHunterToComeWithinReachDuringAStepGetsThePrey) {
  Scene scene = hunt(2, "weight = 0, catch = 0.3");
  scene.set("world.dt", 1);
  scene.set("world.edges", "open");
  scene.set("species.a.count", 400);
  scene.set("species.hawk.count", 400);
  World world(scene);
  const std::vector<Boid> before = world.boids();
  std::map<Id, Id> found;
  for (const Logged& event : logged(world, EventKind::kCaught, 1)) found[event.other] = event.id;
  EXPECT_GT(found.size(), 30);
  for (Id prey = 0; prey < 400; ++prey) {
    double first = 1000;
    for (Id hawk = 400; hawk < 800; ++hawk)
      first = std::min(first, moment_of_catch(before, hawk, prey, 0.3));
    ASSERT_EQ(found.contains(prey), first < 1000) << prey;
    if (first == 1000) continue;
    EXPECT_EQ(moment_of_catch(before, found[prey], prey, 0.3), first) << prey;
  }
}

TEST(Catching, NothingIsCaughtThroughAWallThatStopsTheHunter) {
  // The wall is in the middle of the box, and then just short of its seam on either side.
  for (const float wall : {50.F, 99.9F, 0.1F}) {
    for (const std::string stopped : {"hawk", "a"}) {
      Scene scene = hunt(2, "weight = 0, catch = 2");
      scene.set("world.edges", "wrap");
      scene.set("obstacles.wall.at", {wall, 50});
      scene.set("obstacles.wall.size", {0.05, 20});
      scene.set("obstacles.wall.species", stopped);
      World world = world_of(
          scene, {{.position = {wall + 0.5F, 50}}, {.species = 1, .position = {wall - 0.5F, 50}}});
      world.step();
      EXPECT_EQ(world.count(0), stopped == "hawk" ? 1 : 0) << wall;
    }
  }
}

TEST(Encounters, ABallThatIsNarrowerThanAStepIsNotPassedThrough) {
  for (const int dimensions : {2, 3}) {
    Scene scene = arena(dimensions, "speed.max = 500");
    scene.set("world.edges", "wrap");
    const auto place = [&](double x, double y) {
      return dimensions == 2 ? Value{x, y} : Value{x, y, 0};
    };
    scene.set("sinks.pit.at", place(1, 20));
    scene.set("sinks.pit.radius", 0.25);
    scene.set("goals.flag.at", place(1, 60));
    scene.set("goals.flag.arrive", 0.25);
    scene.set("goals.flag.radius", 0.25);
    scene.set("species.a.speed.min", 0);
    // Each goes 8 in a step, over the seam. The last two miss by a little.
    World world = world_of(scene, {{.position = {97, 20}, .velocity = {400, 0}},
                                   {.position = {97, 60.2F}, .velocity = {400, 0}},
                                   {.position = {97, 20.3F}, .velocity = {400, 0}},
                                   {.position = {97, 60.3F}, .velocity = {400, 0}}});
    EXPECT_THAT(story_of(world, 3), ElementsAre("1 removed 0 pit", "1 arrived 1 flag"));
    EXPECT_THAT(world.events()[0].position, is_near(0.75, 20));
    EXPECT_THAT(world.events()[1].position, is_near(1, 60.2F, 0, 1e-4F));
  }
}

TEST(Encounters, FollowThePathThroughABounceAndFarRoundATorus) {
  Scene scene =
      arena(2, "speed = { min = 0, max = 5000 }\n[sinks]\npit = { at = [100, 50], radius = 0.3 }");
  // It goes from 98 to the wall and back to 97.
  World bouncing = world_of(scene, {{.position = {98, 50}, .velocity = {250, 0}}});
  EXPECT_THAT(story_of(bouncing, 1), ElementsAre("1 removed 0 pit"));

  // These go from 10 to 70, and from 10 round to 20.
  scene.set("world.edges", "wrap");
  scene.set("sinks.pit.at", {90, 50});
  scene.set("species.a.speed.max", 6000);
  World wrapping = world_of(scene, {{.position = {10, 50}, .velocity = {3000, 0}},
                                    {.position = {10, 50}, .velocity = {5500, 0}}});
  EXPECT_THAT(story_of(wrapping, 1), ElementsAre("1 removed 1 pit"));
}

TEST(Encounters, WithinAStepHappenInTheOrderOfTime) {
  Scene scene = hunt(2, "weight = 0, catch = 0.5");
  scene.set("world.dt", 1);
  scene.set("species.a.speed.max", 10);
  for (const auto& [name, x, y] :
       {std::tuple{"late", 18, 20}, {"soon", 12, 20}, {"trap", 12, 60}}) {
    scene.set(fmt::format("sinks.{}.at", name), {1.0 * x, 1.0 * y});
    scene.set(fmt::format("sinks.{}.radius", name), 0.5);
  }
  // Boid 0 is safe before it meets hawk 1. Hawk 2 is gone before it reaches boid 3, so hawk 4 gets
  // that.
  World world = world_of(scene, {{.position = {10, 20}, .velocity = {10, 0}},
                                 {.species = 1, .position = {15, 20}},
                                 {.species = 1, .position = {10, 60}, .velocity = {10, 0}},
                                 {.position = {15, 60}},
                                 {.species = 1, .position = {15, 69}, .velocity = {0, -10}}});
  EXPECT_THAT(story_of(world, 1),
              ElementsAre("1 removed 0 soon", "1 removed 2 trap", "1 caught 4"));
}

TEST(Catching, ALeadAimsWhereThePreyWillBe) {
  const std::vector<Boid> boids{{.species = 1, .position = {10, 10}, .velocity = {10, 0}},
                                {.position = {50, 10}, .velocity = {0, 3}}};
  // At its top speed the hawk is 4 s away.
  for (const auto& [lead, ahead] : {std::pair{0, 0.0}, {2, 6.0}, {9, 12.0}}) {
    World world = world_of(hunt(2, fmt::format("weight = 1, radius = 90, lead = {}", lead)), boids);
    EXPECT_LT(length(vec(share_of(world, 0, "chases.a")) - unit(Vec3d{40, ahead, 0})), 1e-5)
        << lead;
  }
}

TEST(Emitters, BearAtTheirRateUpToTheirLimitWithNewIds) {
  World world(arena(3, R"(
      count = 3
      [emitters]
      nest = { at = [20, 30, 40], radius = 2, heading = [0, 0, 5], rate = 12.5, limit = 40 })"));
  const std::vector<Logged> births = logged(world, EventKind::kBorn, 100);
  ASSERT_EQ(births.size(), 25);
  for (Id i = 0; i < births.size(); ++i) {
    EXPECT_EQ(births[i].id, 3 + i);
    EXPECT_EQ(births[i].step, 4 * (i + 1));
    EXPECT_EQ(births[i].text, "nest");
    EXPECT_LE(length(vec(births[i].position) - Vec3d{20, 30, 40}), 2);
  }
  EXPECT_THAT(Vec3f(unit(vec(world.boid(27).velocity))).at, is_near(0, 0, 1));
  world.step(500);
  EXPECT_EQ(world.count(), 40);
  world.remove(std::vector<Id>{5});
  EXPECT_EQ(logged(world, EventKind::kBorn, 50).at(0).id, 40);
  EXPECT_EQ(world.count(), 40);
}

TEST(Sinks, RemoveThoseWhomTheyNameAcrossSeamsToo) {
  Scene scene = hunt(2, "weight = 0");
  scene.set("world.edges", "wrap");
  scene.set("sinks.pit.at", {1, 50});
  scene.set("sinks.pit.radius", 3);
  scene.set("sinks.pit.species", "a");
  World world = world_of(scene, {{.position = {99, 50}},
                                 {.position = {4.45F, 50}, .velocity = {-5, 0}},
                                 {.species = 1, .position = {1, 50}}});
  EXPECT_THAT(story_of(world, 10), ElementsAre("1 removed 0 pit", "5 removed 1 pit"));
  EXPECT_THAT(ids_of(world), ElementsAre(2));
}

TEST(Events, AreThoseOfTheLastCallAlone) {
  World world(arena(2, "count = 0\n[emitters]\nnest = { rate = 50, limit = 99 }"));
  EXPECT_THAT(world.events(), IsEmpty());
  world.advance(0.07);
  EXPECT_EQ(world.events().size(), 3);
  world.advance(0.001);
  EXPECT_THAT(world.events(), IsEmpty());
  world.step();
  ASSERT_EQ(world.events().size(), 1);
  EXPECT_DOUBLE_EQ(world.events()[0].time, 0.08);
}

TEST(Events, KeepTheirSpeciesWhenOthersComeAndGo) {
  World world(arena(2, R"(
      count = 0
      [species.b]
      count = 0
      [emitters]
      first = { species = "a", rate = 50, limit = 9 }
      second = { species = "b", rate = 50, limit = 9 })"));
  world.step();
  world.erase("emitters.first");
  world.erase("species.a");
  ASSERT_EQ(world.events().size(), 1);
  EXPECT_STREQ(world.events()[0].name, "second");
  EXPECT_EQ(world.events()[0].species, 0);
  Scene scene = world.scene();
  scene.add("species.A");
  world.set_scene(scene);
  EXPECT_EQ(world.events()[0].species, 1);
}

TEST(Events, TooManyForOneCallAreAnErrorAndNeverAPartOfThem) {
  World world(arena(2, R"(
      count = 10000
      vision.radius = 0.01
      states = { tick = {}, tock = {} }
      triggers = { tick.to = "tick", tock.to = "tock" })"));
  world.step(110);
  EXPECT_THAT(error_of([&] { world.events(); }), HasSubstr("the last 110 steps had over"));
  world.step(2);
  EXPECT_EQ(world.events().size(), 20'000);
}

}  // namespace
}  // namespace volery
