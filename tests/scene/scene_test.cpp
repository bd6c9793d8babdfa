// Setting, getting and erasing keys.

#include "scene/scene_support.hpp"

namespace volery {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Value, WritesTomlAndRefusesOtherKinds) {
  EXPECT_EQ(Value({1.5, 2, kUnlimited}).to_toml(), "[1.5, 2, inf]");
  EXPECT_EQ(Value("a\"b\\c\n").to_toml(), R"("a\"b\\c\u000a")");
  EXPECT_EQ(Value(2), Value(2.0));
  EXPECT_NE(Value(1), Value(true));
  EXPECT_EQ(error_of([] { Value("far").number(); }), "\"far\" is not a number");
}

TEST(Scene, SettingAKeyAddsItsItem) {
  Scene scene;
  scene.set("species.zebra.count", 3);
  scene.set("species.ant.speed.max", 2.5);
  EXPECT_THAT(scene.names("species"), ElementsAre("ant", "zebra"));
  EXPECT_THAT(scene.names("goals"), IsEmpty());
  EXPECT_EQ(scene.get("species.ant.speed.max"), Value(2.5));
  EXPECT_EQ(scene.get("species.ant.vision.angle"), Value(360));
}

TEST(Scene, KeysAndWordsIgnoreCaseAndNamesKeepIt) {
  Scene scene;
  scene.set("Species.Bird.STEERING", "Reynolds");
  EXPECT_EQ(scene.get("species.Bird.steering"), Value("reynolds"));
  EXPECT_THAT(error_of([&] { scene.get("species.bird.steering"); }), says("did you mean Bird?"));
}

TEST(Scene, ARefusedValueChangesNothing) {
  Scene scene;
  const std::string before = scene.to_toml();
  const auto refusal = [&](const char* path, const Value& value) {
    return error_of([&] { scene.set(path, value); });
  };
  EXPECT_EQ(refusal("species.a.vision.angle", 400),
            "species.a.vision.angle must be a number from 0 to 360, not 400");
  EXPECT_THAT(refusal("species.a.steering", "renolds"), says("did you mean reynolds?"));
  EXPECT_THAT(refusal("species.a.count", 2.5), says("whole number"));
  EXPECT_THAT(refusal("species.a.count", -1), says("from 0"));
  EXPECT_THAT(refusal("species.a.mass", 0), says("species.a.mass"));
  EXPECT_THAT(refusal("species.a.speed", 3), says("table", "set speed.min, speed.max"));
  EXPECT_THAT(refusal("species.a.flees", "b"), says("species.a.flees.NAME.weight"));
  EXPECT_THAT(refusal("species.a\n.count", 1), says("control characters"));
  EXPECT_THAT(refusal("species.\xff.count", 1), says("UTF-8"));
  EXPECT_THAT(refusal("species..count", 1), says("empty"));
  EXPECT_THAT(refusal("world.dt", 0), says("world.dt"));
  EXPECT_THAT(refusal("world.dt", kUnlimited), says("not inf"));
  EXPECT_THAT(refusal("world.size", {1, 2, 3, 4}), says("[x, y] or [x, y, z]"));
  EXPECT_THAT(refusal("world.seed", 1e30), says("whole number"));
  EXPECT_THAT(refusal("obstacles.a.file", "missing.obj"), says("obstacles.a.file", "missing.obj"));
  EXPECT_EQ(scene.to_toml(), before);
}

TEST(Scene, CopiesAreIndependent) {
  Scene first = Scene::from_text("[species.bird]\ncount = 5");
  const Scene second = first;
  first.set("species.bird.count", 6);
  EXPECT_EQ(second.get("species.bird.count"), Value(5));
}

TEST(Scene, ErasingReturnsKeysToTheirDefaultsAndRemovesItems) {
  Scene scene =
      Scene::from_text("[species.a]\nvision = {radius = 2, angle = 90}\n[obstacles.rock]");
  scene.erase("species.a.vision.angle");
  EXPECT_EQ(scene.get("species.a.vision.angle"), Value(360));
  EXPECT_EQ(scene.get("species.a.vision.radius"), Value(2));
  scene.erase("species.a.vision");
  scene.erase("obstacles.rock");
  EXPECT_EQ(scene.to_toml(), "format = 1\n\n[species.a]\n");
  EXPECT_THAT(error_of([&] { scene.erase("obstacles.rock"); }), says("no obstacles.rock"));
}

TEST(Scene, ErasingASpeciesErasesWhatNamesIt) {
  Scene scene = Scene::from_text(R"(
    species.hawk = {}
    species.hawkmoth = {}
    species.dove = { flocks_with = "hawk", flees = { hawk.weight = 2, hawkmoth.weight = 3 } }
    goals.nest.species = ["dove", "hawk"])");
  scene.erase("species.hawk");
  const Model model = SceneAccess::model(scene);
  ASSERT_EQ(model.species[0].flees.size(), 1U);
  EXPECT_EQ(model.species[0].flees[0].weight, 3);
  EXPECT_EQ(model.species[0].flocks_with, SpeciesSet(0b01));
  EXPECT_EQ(model.goals[0].species, SpeciesSet(0b01));
}

TEST(Scene, EverySeedOfTomlKeepsItsBits) {
  EXPECT_EQ(model_of("world.seed = 9223372036854775807\n[species.a]").seed, (1ULL << 63U) - 1);
  EXPECT_EQ(model_of("world.seed = -1\n[species.a]").seed, ~0ULL);
}

TEST(Override, TakesTomlBareWordsAndInlineTables) {
  Scene scene = Scene::from_text("[species.bird]\nvision.angle = 90\n[species.7]");
  for (const char* assignment : {"world.edges=bounce", "world.size = [10, 20]", "world.dt=.5",
                                 "world.index='tree'", "species.bird.vision={radius=3, nearest=7}",
                                 "species.bird.count=1e3", "species.bird.limits.turn=inf",
                                 "species.bird.walls.ramp=False", "species.bird.flocks_with=7"})
    scene.override_key(assignment);
  EXPECT_EQ(scene.to_toml(), R"(format = 1

[world]
size = [10, 20]
edges = "bounce"
dt = 0.5
index = "tree"

[species.7]

[species.bird]
count = 1000
flocks_with = ["7"]
vision = { radius = 3, angle = 90, nearest = 7 }
limits = { turn = inf }
walls = { ramp = false }
)");
}

TEST(Override, ARefusalChangesNothing) {
  Scene scene = Scene::from_text("[species.bird]");
  const std::string before = scene.to_toml();
  const auto refusal = [&](const char* assignment) {
    return error_of([&] { scene.override_key(assignment); });
  };
  EXPECT_EQ(refusal("species.brid.count=5"),
            "--set: the scene has no species.brid (did you mean bird?)");
  EXPECT_THAT(refusal("goals={nest={weight=1}}"), says("no goals.nest"));
  EXPECT_THAT(refusal("species.bird.speed={max=4, min=-1}"), says("--set", "speed.min"));
  EXPECT_THAT(refusal("world.seed"), says("PATH=VALUE"));
  EXPECT_THAT(refusal("world.seed="), says("whole number"));
  EXPECT_THAT(refusal("world.dt=0,5"), says("world.dt", "0,5"));
  EXPECT_THAT(refusal("world.size=[1, 2"), says("not valid TOML"));
  EXPECT_THAT(refusal("world.size=[1, 2]\nother=3"), says("more than one value"));
  EXPECT_EQ(scene.to_toml(), before);
}

}  // namespace
}  // namespace volery
