// Edits of a living world: its timers, its gaits, and the solids of its states.
#include <functional>

#include "fauna/support.hpp"
#include "support/dice.hpp"

namespace volery {
namespace {

using testing::HasSubstr;

/// When each boid first changes state, while `dt` is edited before every step.
std::vector<double> times_of_change(const std::string& trigger, int count) {
  World world(arena(2, fmt::format("count = {}\nstates = {{ p = {{}}, q = {{}} }}\n"
                                   "triggers.go = {{ to = 'q', {} }}",
                                   count, trigger)));
  Dice dice(1);
  std::vector<double> times;
  while (world.time() < 10) {
    world.set("world.dt", dice.between(0.01, 0.03));
    world.step();
    for (const Event& event : world.events()) times.push_back(event.time);
  }
  return times;
}

TEST(Timers, KeepTheirSecondsWhileDtChangesAtEveryStep) {
  const auto is_soon_after = [](double time, double steps) {
    return testing::ElementsAre(
        testing::AllOf(testing::Ge(time), testing::Le(time + steps * 0.03)));
  };
  EXPECT_THAT(times_of_change("after = 5", 1), is_soon_after(5, 1));
  // The trigger fires at the end of the first step, and its delay is rounded up to steps.
  EXPECT_THAT(times_of_change("delay = 2", 1), is_soon_after(2, 3));
  const std::vector<double> drawn = times_of_change("after = [2, 8]", 1000);
  ASSERT_EQ(drawn.size(), 1000);
  EXPECT_NEAR(drawn[250], 3.5, 0.25);
  EXPECT_NEAR(drawn[750], 6.5, 0.25);
}

TEST(Gaits, PerchersFlyOffWhenTheirSpeciesNoLongerPerchesAndMayGrow) {
  World world(arena(3, R"(
      count = 30
      gait = "perch"
      [perches]
      wire = { at = [10, 50, 50], to = [90, 50, 50] })"));
  world.step(1500);
  ASSERT_EQ(world.boid(0).velocity, Vector{});
  world.set("species.a.gait", "fly");
  world.set("species.a.count", 5000);
  world.step(2);
  for (const Boid& boid : world.boids()) ASSERT_GE(length(vec(boid.velocity)), 2.999);
}

TEST(Gaits, AWalkerFarFromTheOriginLiftsNoOther) {
  Scene scene = arena(3, "gait = 'walk'\nbody.radius = 0.15");
  scene.set("world.edges", Value::List{"open", "bounce", "open"});
  World world = world_of(scene, {{.position = {5, 0.15F, 5}}, {.position = {1e5, 0.15F, 5}}});
  world.step(30);
  EXPECT_FLOAT_EQ(world.boid(0).position[1], 0.15F);
}

Scene with_tank(int dimensions, const std::string& gait, const std::string& shape) {
  return arena(dimensions, fmt::format(R"(
      gait = "{}"
      speed.max = 5
      states = {{ free = {{}}, kept = {{}} }}
      triggers.go = {{ to = "kept", after = 0.1 }}
      [obstacles]
      tank = {{ at = [70, 3{}], {}, inside = true, states = "kept" }})",
                                       gait, dimensions == 3 ? ", 60" : "", shape));
}

TEST(StateSolids, ABoidTravelsToItsNewTankAndThenStaysInIt) {
  for (const int dimensions : {2, 3}) {
    for (const std::string gait : {"fly", "walk"}) {
      for (const std::string shape : {"shape = 'sphere'", "shape = 'box'"}) {
        SCOPED_TRACE(fmt::format("{}D, {}, {}", dimensions, gait, shape));
        World world = world_of(with_tank(dimensions, gait, shape), {{.position = {10, 0.5, 10}}});
        for (int step = 0; step < 2000; ++step) {
          const Vec3d before = vec(world.boid(0).position);
          world.step();
          const Vec3d after = vec(world.boid(0).position);
          ASSERT_LT(length(after - before), 5 * 0.02 * 1.5) << step;
          // Either shape reaches 10 from its center.
          const Vec3d center{70, 3, dimensions == 3 ? 60.0 : 0};
          ASSERT_TRUE(step < 1200 || largest(absolute(after - center)) < 10) << step;
        }
      }
    }
  }
}

TEST(StateSolids, ABoidOnItsWayToATankGetsRoundAWall) {
  for (const int dimensions : {2, 3}) {
    Scene scene = with_tank(dimensions, "fly", "radius = 8");
    scene.set("world.dt", 0.1);
    scene.set("species.a.count", 30);
    scene.set("species.a.spawn.at", dimensions == 2 ? Value{10, 20} : Value{10, 20, 60});
    scene.set("obstacles.wall.at", dimensions == 2 ? Value{40, 10} : Value{40, 10, 60});
    scene.set("obstacles.wall.size", dimensions == 2 ? Value{2, 50} : Value{2, 50, 40});
    World world(scene);
    world.step(900);
    for (const Boid& boid : world.boids())
      EXPECT_LT(length(vec(boid.position) - Vec3d{70, 3, dimensions == 3 ? 60.0 : 0}), 8)
          << dimensions;
  }
}

TEST(StateSolids, ATankOfAnotherStateBlocksNoRoute) {
  World world(arena(2, R"(
      count = 20
      spawn.at = [20, 50]
      states = { free = {}, kept = {} }
      [goals]
      home = { at = [80, 50], route = true, resolution = 2, arrive = 10 }
      [obstacles]
      wall = { at = [50, 50], size = [2, 60] }
      tank = { at = [10, 90], radius = 5, inside = true, states = "kept" })"));
  world.step(2000);
  EXPECT_THAT(world.warnings(), testing::IsEmpty());
  for (const Boid& boid : world.boids()) EXPECT_NEAR(boid.position[0], 80, 10);
}

TEST(StateSolids, ThatLeaveNoRoomAreRefusedWhicheverStateTheBoidsAreIn) {
  const Scene scene = arena(3, "count = 5\nstates = { p = {}, q = {} }");
  for (const std::string state : {"p", "q"}) {
    World world(scene);
    Scene filled = scene;
    filled.set("obstacles.rock.states", state);
    world.set_scene(filled);
    filled.set("obstacles.rock.radius", 500);
    EXPECT_THAT(error_of([&] { world.set_scene(filled); }), HasSubstr("in the state " + state));
    EXPECT_THAT(error_of([&] { world.set("obstacles.rock.radius", 500); }), HasSubstr("no room"));
    EXPECT_THAT(error_of([&] { const World refused(filled); }), HasSubstr("no room"));
  }
}

TEST(StateSolids, ThatLeaveNoRoomKeepLaterBoidsOutOfTheState) {
  World world(arena(2, R"(
      count = 0
      states = { p = {}, q = {} }
      triggers.go.to = "q"
      [obstacles]
      rock = { radius = 500, states = "q" })"));
  const std::array ids{world.add(std::array{Boid{.position = {5, 5}}})};
  EXPECT_THAT(error_of([&] { world.set_state(ids, "q"); }), HasSubstr("no room"));
  world.step();
  EXPECT_EQ(world.state(ids[0]), "p");
  EXPECT_THAT(world.warnings(), testing::Contains(HasSubstr("no room")));
}

TEST(MovedSolids, PushBoidsWhateverElseTheFrameEdits) {
  const std::vector<std::function<void(World&)>> edits{
      [](World& world) {
        world.set("perches.rail.at", {90, 51, 50});
      },
      [](World& world) {
        world.shift_origin({0, 0, 1});
      },
      [](World& world) {
        world.set("world.size", {101, 100, 100});
      },
      [](World& world) { world.set("species.gull.states.new.mass", 1); }};
  for (std::size_t i = 0; i < edits.size(); ++i) {
    World world(arena(3, R"(
        count = 100
        speed.max = 0
        spawn = { at = [30, 50, 50], radius = 10 }
        [species.gull]
        count = 1
        gait = "perch"
        spawn = { at = [90, 50, 50], radius = 0 }
        states.old = {}
        [perches]
        rail.at = [90, 50, 50]
        [obstacles]
        wall = { at = [5, 50, 50], size = [0.2, 300, 300], species = ["a", "gull"] })"));
    world.step(200);
    ASSERT_EQ(world.boid(100).velocity, Vector{});
    edits[i](world);
    world.set("obstacles.wall.at", {60, 50, 50});
    for (const Boid& boid : world.boids()) ASSERT_GT(boid.position[0], 60) << "edit " << i;
  }
}

}  // namespace
}  // namespace volery
