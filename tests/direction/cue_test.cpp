#include "direction/support.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kPlain = R"(
  world = { size = [50, 50, 50], dt = 0.1, camera.yaw = 10 }
  species.a = { count = 20, start = "p", states = { p = {}, q = {} }, look.color = "#000000" }
  goals.g = { at = [10, 10, 10], weight = 2 }
)";

Scene with_cues(const std::string& cues) { return Scene::from_text(kPlain + cues); }

/// A key's value during each of some steps.
std::vector<Value> course_of(World& world, const std::string& path, int steps) {
  std::vector<Value> values;
  for (int i = 0; i < steps; ++i) {
    world.step();
    values.push_back(world.scene().get(path));
  }
  return values;
}

TEST(Cues, OneActsFromTheStepThatBeginsAtItsTimeAsAnEditWould) {
  World cued(
      with_cues("cues.c = { time = 0.3, set.goals.g.weight = -5, set.species.a.state = 'q' }"));
  World edited(with_cues(""));
  cued.step(10);
  edited.step(3);
  edited.set("goals.g.weight", -5);
  edited.set_state(ids_of(edited), "q");
  edited.step(7);
  EXPECT_EQ(hash_of(cued), hash_of(edited));
  EXPECT_EQ(headcounts(cued), headcounts(edited));
  cued.set("goals.g.weight", 1);
  EXPECT_THAT(course_of(cued, "goals.g.weight", 2), ElementsAre(1.0, 1.0));
}

TEST(Cues, NumbersAndVectorsAreEasedAndWordsSwitchAtTheStart) {
  for (const bool is_linear : {false, true}) {
    World world(with_cues(fmt::format(R"(
        [cues.c]
        time = 0.2
        over = 1
        ease = "{}"
        set.world.camera.yaw = 110
        set.goals.g = {{ at = [20, 10, 0], radius = 7 }}
        set.species.a.look.shape = "bat")",
                                      is_linear ? "linear" : "smooth")));
    for (int step = 0; step < 15; ++step) {
      world.step();
      const double t = std::clamp((step - 2) / 10.0, 0.0, 1.0),
                   done = is_linear ? t : t * t * (3 - 2 * t);
      EXPECT_NEAR(world.scene().get("world.camera.yaw").number(), 10 + 100 * done, 1e-3);
      EXPECT_NEAR(world.scene().get("goals.g.at").vector()[2], 10 - 10 * done, 1e-3);
      EXPECT_EQ(world.scene().get("species.a.look.shape"), step < 2 ? "dart" : "bat");
      EXPECT_EQ(world.scene().get("goals.g.radius"), step < 2 ? INFINITY : 7.0);
    }
    EXPECT_EQ(world.scene().get("goals.g.at"), (Value{20, 10, 0}));
  }
}

TEST(Cues, ALaterOneTakesAKeyOverFromOneThatIsStillEasing) {
  World world(with_cues(R"(
      cues.slow = { over = 1, ease = "linear", set.world.camera.yaw = 110, set.goals.g.weight = 12 }
      cues.cut = { time = 0.3, set.world.camera.yaw = -5 })"));
  const std::vector<Value> yaw = course_of(world, "world.camera.yaw", 15);
  EXPECT_NEAR(yaw[2].number(), 30, 1e-3);
  EXPECT_THAT(std::span(yaw).subspan(3), testing::Each(-5.0));
  EXPECT_EQ(world.scene().get("goals.g.weight"), 12.0);
}

TEST(DirectedScenes, WarnOfWhatTheBoidsCannotFly) {
  const auto warnings = [](const std::string& keys) {
    return Scene::from_text(
               "world.size = [99, 99, 99]\nspecies.a = { count = 1, speed.max = 10 }\n" + keys)
        .warnings();
  };
  const std::string ring = "formations.f = { points = [[0, 30, 5]], scale = 2, ";
  EXPECT_THAT(warnings(ring + "spin = [0, 57, 0] }"), testing::IsEmpty());
  EXPECT_THAT(warnings(ring + "spin = [0, 90, 0] }"),
              ElementsAre(HasSubstr("moves the rim at 15.7")));
  EXPECT_THAT(warnings(ring + "weight = 0 }\ncues.c.set.formations.f.weight = 1"),
              ElementsAre(HasSubstr("cues.c.set.formations.f.weight is 1, which is too weak")));
  EXPECT_THAT(warnings("goals.g = { path = [[0, 0, 0], [9, 9, 9]], width = 2, speed = 11 }"),
              ElementsAre(HasSubstr("goals.g.speed is 11, but no speed.max is above 10")));
  EXPECT_EQ(Scene::from_text("species.a = { count = 1, speed.max = 8 }\nformations.f = { points = "
                             "[[1, 1]], spin = 0 }\nworld.size = [9, 9]")
                .get("formations.f.circle"),
            1.0);
}

TEST(Cues, CountsAndColorsKeepPaceThoughTheirStepsAreBelowOne) {
  World world(
      with_cues("cues.c = { over = 100, ease = 'linear', set.species.a = { count = 120, look.color "
                "= '#c80000' } }"));
  world.step(501);
  EXPECT_NEAR(world.count(), 70, 12);
  EXPECT_NEAR(std::stoi(world.scene().get("species.a.look.color").text().substr(1, 2), nullptr, 16),
              100, 16);
  world.step(500);
  EXPECT_EQ(world.count(), 120U);
}

TEST(Cues, GiveTheSameBitsAfterACheckpointAndWhenSteppedAhead) {
  const Scene scene = with_cues(R"(
      cues.first = { set.goals.g.weight = 9 }
      cues.slow = { time = 0.25, over = 2, set.world.dt = 0.05, set.species.a.count = 31 }
      cues.turn = { time = 1, set.species.a.state = "q", set.species.a.states.q.speed.max = 4 })");
  for (const char* stepping : {"background", "sliced"}) {
    World plain(scene), ahead(scene);
    ahead.set_stepping(stepping);
    plain.step();
    for (int step = 0; step < 40; ++step) {
      plain = World::from_bytes(plain.to_bytes());
      plain.step();
      ahead.step();
      ASSERT_EQ(ahead.checksum(), plain.checksum()) << stepping << step;
    }
  }
}

TEST(Cues, AreWrittenAsTomlAndMoveWithTheOrigin) {
  World world(
      with_cues("cues.c = { time = 5, set.world = { dt = 0.5, camera.at = [1, 2, 3] }, "
                "set.goals.g.at = [7, 8, 9] }"));
  EXPECT_EQ(Scene::from_text(world.scene().to_toml()).to_bytes(), world.scene().to_bytes());
  world.shift_origin({1, 1, 1});
  EXPECT_EQ(world.scene().get("cues.c.set.world.camera.at"), (Value{0, 1, 2}));
  EXPECT_EQ(world.scene().get("cues.c.set.goals.g.at"), (Value{6, 7, 8}));
}

TEST(Cues, AFaultyOneIsRefusedBeforeTheRun) {
  const auto refusal = [](const std::string& keys) {
    return refusal_of(kPlain + ("cues.c = { time = 9, " + keys + " }"));
  };
  EXPECT_THAT(refusal("set.world.camera.zom = 2"),
              HasSubstr("cues.c.set: unknown key world.camera.zom (did you mean zoom?)"));
  EXPECT_THAT(refusal("set.world.camera.zoom = -2"),
              HasSubstr("cues.c.set.world.camera.zoom must be"));
  EXPECT_THAT(refusal("world.camera.zoom = 2"), HasSubstr("did you mean set.world?"));
  EXPECT_THAT(refusal("set.'world.camera.zoom' = 2"), HasSubstr("drop the quotes"));
  EXPECT_THAT(refusal("set.world.camera = 2"), HasSubstr("world.camera is a table"));
  EXPECT_THAT(refusal("set.goals.h.weight = 2"),
              HasSubstr("names h, which is not among the goals"));
  EXPECT_THAT(refusal("set.species.a.state = 'r'"), HasSubstr("not a state of species.a"));
  EXPECT_THAT(refusal("set.species.a.states.r.mass = 1"), HasSubstr("not a state of species.a"));
  EXPECT_THAT(refusal("set.goals.g.at = [1, 2]"), HasSubstr("is 2D"));
  EXPECT_THAT(refusal("set.species.a.look.model = 'a.glb'"), HasSubstr("can't load a file"));
  EXPECT_THAT(refusal("set.species.a.speed = { min = 5, max = 4 }"), HasSubstr("after cues.c, "));
}

TEST(Cues, OneThatAnEditHasSpoiledIsSkippedWithAWarning) {
  World world(
      with_cues("cues.c = { time = 1, set.species.a.speed.min = 5 }\ncues.d = { time = 1, "
                "set.goals.g.weight = 0 }"));
  EXPECT_THAT(error_of([&] { world.erase("goals.g"); }), HasSubstr("cues.d.set.goals.g.weight"));
  world.set("species.a.speed.max", 4);
  world.step(20);
  EXPECT_THAT(world.warnings(),
              ElementsAre(HasSubstr("cues.c was refused: species.a.speed.min = 5")));
  EXPECT_EQ(world.scene().get("goals.g.weight"), 0.0);
}

TEST(DirectedScenes, HaveTheSameBitsOnEveryTargetAndAreUnchangedByExplaining) {
  for (const char* name : {"geese", "skywriting"}) {
    Scene scene = Scene::load(name);
    scene.set("world.dt", 0.05);
    if (scene.has_item("species.starling")) scene.set("species.starling.count", 700);
    std::set<std::uint64_t> hashes;
    for (const std::string& simd : simd_targets()) {
      World world(scene, on(simd, hashes.empty() ? 1 : 3));
      for (int step = 0; step < 200; ++step) {
        if (hashes.empty()) world.explain(3);
        world.step();
      }
      hashes.insert(hash_of(world));
    }
    EXPECT_EQ(hashes.size(), 1U) << name;
  }
}

}  // namespace
}  // namespace volery
