// Steps that are taken ahead of time. The reference is a plain world that gets the same edits at
// the same steps.
#include <atomic>
#include <cmath>
#include <numbers>
#include <thread>

#include "engine/support.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

using testing::HasSubstr;

Scene stocked_pond(const std::string& more = "") {
  return Scene::from_text(
      "world = { size = [60, 40, 60], dt = 0.0625 }\nspecies.fish.count = 300\n"
      "obstacles.rock = { at = [30, 20, 30], radius = 6 }\n" +
      more);
}

std::vector<Id> ids_in_events(const World& world) {
  std::vector<Id> ids;
  for (const Event& event : world.events()) ids.push_back(event.id);
  return ids;
}

std::vector<float> matrices_of(World& world, std::optional<double> part = {}) {
  std::vector<float> matrices(16 * world.count());
  world.read({.capacity = world.count(), .matrices = {matrices.data()}, .interpolation = part});
  return matrices;
}

class Stepping : public testing::TestWithParam<const char*> {
 protected:
  static World start(const Scene& scene) {
    World world(scene, on("auto"));
    world.set_stepping(GetParam());
    return world;
  }
};
INSTANTIATE_TEST_SUITE_P(, Stepping, testing::Values("background", "sliced"));

TEST_P(Stepping, FramesOfAnyLengthGiveTheBitsOfTheSameEditsOneStepLater) {
  const Scene scene =
      stocked_pond("sinks.pit.radius = 12\nemitters.nest = { rate = 20, limit = 300 }");
  for (const double frame : {0.01, 0.07, 0.2}) {
    World world = start(scene), plain(scene, on("auto"));
    std::vector<Value> places;
    for (int i = 0; world.steps() < 40; ++i) {
      const int steps = world.advance(frame);
      std::this_thread::yield();
      if (steps > 0) {
        plain.step();
        for (const Value& place : std::exchange(places, {})) plain.set("obstacles.rock.at", place);
        for (int more = 1; more < steps; ++more) plain.step_keeping_events();
        ASSERT_EQ(hash_of(world), hash_of(plain));
        ASSERT_EQ(ids_in_events(world), ids_in_events(plain));
      } else {
        ASSERT_TRUE(world.events().empty());
      }
      world.set("obstacles.rock.at", places.emplace_back(Value{20 + i % 50 * 0.4, 20, 30}));
    }
  }
}

TEST_P(Stepping, WalkersThatAreFirstDrawnAfterAnEraseLeanWithTheGroundThatIsLeft) {
  World world = start(Scene::from_text(R"(
    world.size = [20, 20, 20]
    obstacles.hill = { shape = "box", at = [10, 0, 10], size = [60, 10, 60], rotation = [0, 0, 20] }
    obstacles.cloud = { at = [10, 18, 10], radius = 1 }
    [species.hen]
    count = 1
    gait = "walk"
    speed = { min = 0, max = 0.1 }
    spawn = { at = [10, 5.5, 10], radius = 0 }
  )"));
  world.step(200);
  world.erase("obstacles.cloud");
  matrices_of(world);
  world.step();
  const std::vector<float> matrix = matrices_of(world);
  EXPECT_NEAR(matrix[5], std::cos(20 * std::numbers::pi / 180), 1e-3);
}

TEST_P(Stepping, AnEditShowsAtOnceAndLasts) {
  World world = start(stocked_pond("emitters.nest = { rate = 50, limit = 1000 }"));
  world.step();
  const Id added = world.add(std::vector<Boid>{{.position = {5, 5, 5}}});
  world.remove(std::array{Id{3}});
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(world.boid(added).position, (Vector{5, 5, 5}));
    EXPECT_THROW(world.boid(3), Error);
    world.step();
  }
}

TEST_P(Stepping, BirthsInTheStepUnderWayCountTowardANewCountAndTakeTheirIdsFirst) {
  const Scene scene = stocked_pond("emitters.nest = { rate = 48, limit = 1000 }");
  World world = start(scene), plain(scene, on("auto"));
  world.step();
  plain.step(2);
  for (World* each : {&world, &plain}) {
    each->set("species.fish.count", 320);
    EXPECT_EQ(each->add(std::vector<Boid>{{.position = {5, 5, 5}}}), 320U);
  }
  world.step();
  EXPECT_EQ(hash_of(world), hash_of(plain));
}

TEST_P(Stepping, AnEditOfABoidThatDiesMeanwhileIsPassedOver) {
  World world = start(stocked_pond());
  world.set("sinks.pit.radius", 0);
  world.step();
  world.set("sinks.pit.at", {0, 20, 30});
  world.set("sinks.pit.radius", 30);
  world.step();
  std::vector<Id> all;
  for (const Boid& boid : world.boids()) all.push_back(boid.id);
  ASSERT_EQ(all.size(), 300U);
  world.set_trait("speed.max", all, std::vector(all.size(), 1.F));
  world.set_all_forces(std::vector(3 * all.size(), 1.F));
  world.step();
  EXPECT_EQ(world.steps(), 3U);
  EXPECT_LT(world.count(), 300U);
  EXPECT_THAT(world.trait("speed.max"), testing::Each(1.F));
}

TEST_P(Stepping, AnEditThatFitsOnlyTheStepOnShowActsThere) {
  const Scene scene =
      stocked_pond("obstacles.bus = { at = [5, 5, 5], radius = 2, velocity = [80, 0, 0] }");
  const std::vector<Boid> in_its_way{{.id = 0, .position = {15, 5, 5}}};
  World world = start(scene), plain(scene, on("auto"));
  for (World* each : {&world, &plain}) {
    each->step();
    each->update(in_its_way);
    each->step(2);
  }
  EXPECT_EQ(hash_of(world), hash_of(plain));
}

TEST_P(Stepping, EditsThatEveryResultRefusesDontStopTheWorld) {
  World world = start(stocked_pond(
      "emitters.nest = { rate = 1, limit = 9 }\nobstacles.bus = { at = [5, 5, 5], radius = 2, "
      "velocity = [80, 0, 0] }"));
  const std::vector<Boid> in_its_way{{.position = {10, 5, 5}}};
  for (int frame = 0; frame < 8 && world.steps() == 0; ++frame) {
    for (int i = 0; i < 2; ++i) world.add(in_its_way);
    world.advance(1.0 / 32);
  }
  EXPECT_EQ(world.steps(), 1U);
}

TEST_P(Stepping, ACheckpointHoldsTheStepUnderWayAndResumesToTheSameBits) {
  World world = start(stocked_pond());
  world.step(4);
  world.set("obstacles.rock.radius", 9);
  const std::vector<std::byte> saved = world.to_bytes();
  World resumed = World::from_bytes(saved, on("auto"));
  EXPECT_EQ(world.steps(), 4U);
  EXPECT_EQ(resumed.steps(), 5U);
  world.step(6);
  resumed.step(5);
  EXPECT_EQ(hash_of(world), hash_of(resumed));
  world.restore(saved);
  EXPECT_EQ(world.steps(), 5U);
  world.step(5);
  EXPECT_EQ(hash_of(world), hash_of(resumed));
}

TEST_P(Stepping, APausedWorldTakesAnyNumberOfEdits) {
  World world = start(stocked_pond()), plain(stocked_pond(), on("auto"));
  world.step();
  plain.step(2);
  for (int i = 0; i < 300; ++i)
    for (World* each : {&world, &plain})
      each->set_all_forces(std::vector(900, static_cast<float>(i)));
  world.step(3);
  plain.step(2);
  EXPECT_EQ(hash_of(world), hash_of(plain));
}

TEST_P(Stepping, GoingBackToImmediateKeepsTheWorldAsItIsShown) {
  World world = start(stocked_pond()), plain(stocked_pond(), on("auto"));
  for (World* each : {&world, &plain}) {
    each->step(3);
    each->set("species.fish.count", 350);
    each->set_stepping("immediate");
    each->step(3);
  }
  EXPECT_EQ(world.to_bytes(), plain.to_bytes());
}

TEST_P(Stepping, ABoidThatIsKickedInEveryStepMovesOn) {
  World world(Scene::from_text("world.dt = 0.125\nspecies.a = {}"),
              std::vector<Boid>{{0, 0, {20, 50}, {5, 0}}}, on("auto"));
  for (int i = 0; i < 8; ++i) {
    world.set_stepping(GetParam());
    Boid boid = world.boid(0);
    boid.velocity = {5, 0};
    world.update({&boid, 1});
    world.step();
  }
  EXPECT_EQ(world.boid(0).position[0], 25);
}

TEST_P(Stepping, TheProfileCountsTheSteps) {
  World world = start(stocked_pond());
  world.step();
  EXPECT_EQ(world.profile().steer_and_move, 0);
  world.step();
  EXPECT_GT(world.profile().steer_and_move, 0);
}

TEST(SlicedStepping, KeepsTimeAndDrawsAsAPlainWorldDoes) {
  for (const double frame : {1.0 / 64, 1.0 / 50, 0.1}) {
    World world(stocked_pond(), on("auto")), plain(stocked_pond(), on("auto"));
    world.set_stepping("sliced");
    matrices_of(plain);
    for (int i = 0; i < 60; ++i) {
      const double seconds = i % 20 > 17 ? 0.5 : frame * (1 + i % 3);
      world.advance(seconds);
      plain.advance(seconds);
      ASSERT_EQ(world.steps(), plain.steps()) << "frame " << i << " of " << frame;
      ASSERT_THAT(matrices_of(world),
                  testing::Pointwise(testing::FloatNear(1e-4F), matrices_of(plain)));
    }
  }
}

/// Counts the loops that it is given, and holds them up while it is closed.
class Gate : public Jobs {
 public:
  int threads() const override { return 2; }
  void for_each(std::size_t count, Task task, void* context) override {
    while (is_closed && std::this_thread::get_id() != host) std::this_thread::yield();
    tasks += count;
    for (std::size_t i = 0; i < count; ++i) task(context, i);
  }

  const std::thread::id host = std::this_thread::get_id();
  std::atomic<bool> is_closed = false;
  std::atomic<std::size_t> tasks = 0;
};

TEST(BackgroundStepping, AStepThatIsWaitedForIsNeverLate) {
  World world(stocked_pond(), on("auto"));
  const double dt = world.scene().get("world.dt").number();
  world.set_stepping("background");
  world.advance(0);
  for (int frame = 0; frame < 20; ++frame) {
    world.wait_for_step();
    EXPECT_EQ(world.advance(dt), 1);
  }
}

TEST(BackgroundStepping, NoFrameReadOrEditWaitsForTheStep) {
  const auto gate = std::make_shared<Gate>();
  World world(stocked_pond(), {.jobs = gate});
  world.set_stepping("background");
  gate->is_closed = true;
  std::vector<World::Neighbor> found;
  for (int frame = 0; frame < 20; ++frame) {
    EXPECT_EQ(world.advance(0.1), 0);
    world.set("obstacles.rock.at", {20.0 + frame, 20, 30});
    world.set("species.fish.cohesion.weight", frame);
    world.add(std::vector<Boid>{{.position = {5, 5, 5}}});
    world.nearest({}, 3, found);
    matrices_of(world);
  }
  gate->is_closed = false;
  world.step();
  EXPECT_EQ(world.count(), 320U);
}

TEST(SlicedStepping, NoFrameDoesMostOfAStep) {
  const auto gate = std::make_shared<Gate>();
  Scene scene = stocked_pond();
  scene.set("species.fish.count", 4000);
  World world(scene, {.jobs = gate});
  world.set_stepping("sliced");
  std::size_t most = 0;
  for (int frame = 0; frame < 4; ++frame) {
    const std::size_t before = gate->tasks;
    EXPECT_EQ(world.advance(1.0 / 64), frame == 3 ? 1 : 0);
    most = std::max(most, gate->tasks - before);
  }
  EXPECT_LT(most, gate->tasks / 2);
}

TEST(SetStepping, RefusesWhatItCantDo) {
  World world(stocked_pond());
  EXPECT_THAT(error_of([&] { world.set_stepping("backgrond"); }),
              HasSubstr("did you mean background"));
  world.set_device("auto");
  EXPECT_THAT(error_of([&] { world.set_stepping("sliced"); }),
              HasSubstr("needs the device \"cpu\""));
  world.set_device("cpu");
  world.set_stepping("sliced");
  EXPECT_THAT(error_of([&] { world.set_device("auto"); }), HasSubstr("needs the stepping"));
}

}  // namespace
}  // namespace volery
