// The document, its history, and the lowered view of it that runs.
#include <gmock/gmock.h>

#include "draw/pointer.hpp"
#include "support/dice.hpp"
#include "support/errors.hpp"

namespace volery::draw {
namespace {

class Lowered : public testing::Test {
 protected:
  void open(const Scene& scene, double shown) {
    Lowering lowering;
    lowering.slows_steps = true;
    lowering.thin_to(scene, shown);
    studio.open(scene, lowering);
    studio.camera.set_size({800, 600});
  }

  void drag(Tool tool, vec2 from, vec2 to) {
    pointer.tool = tool;
    pointer.press(from);
    pointer.hold(to);
    pointer.release();
  }
  void click(Tool tool, vec2 pixel = {400, 300}) { drag(tool, pixel, pixel); }
  vec3 place_of(const std::string& path) {
    return to_glm(studio.document().get(path + ".at").vector());
  }

  Studio studio{World(Scene::from_text("species.a.count = 0"))};
  Pointer pointer{studio};
};

TEST_F(Lowered, ItChangesOnlyTheStepAndTheCounts) {
  const Scene asked = Scene::from_text(R"(
    world = { size = [200, 100], dt = 0.0125 }
    species = { bird.count = 2000, hawk.count = 3 }
    emitters.nest = { species = "bird", limit = 4000 }
    obstacles.rock = { at = [100, 50], radius = 9 })");
  open(asked, 500);
  Scene expected = asked;
  expected.set("world.dt", 0.05);
  expected.set("species.bird.count", 500);
  expected.set("emitters.nest.limit", 999);
  EXPECT_EQ(studio.world().scene().to_toml(), expected.to_toml());
  EXPECT_EQ(studio.document().to_toml(), asked.to_toml());
}

TEST_F(Lowered, StepsAreSlowedBeforeBoidsAreDroppedButNotInAResearchModel) {
  for (const std::string steering : {"force", "vicsek"}) {
    studio.open(Scene::from_text("species.a = { count = 2000, steering = '" + steering +
                                 "' }\nworld.dt = 0.025"),
                {});
    studio.lower(0.5);
    EXPECT_EQ(studio.cache().dt, steering == "force" ? 0.05 : 0.025);
    EXPECT_EQ(studio.world().count(), steering == "force" ? 2000U : 1000U);
    studio.lower(0.5);
    EXPECT_EQ(studio.world().count(), steering == "force" ? 1000U : 500U);
  }
}

TEST_F(Lowered, UndoingAnAddTakesAwayOnlyThoseBoids) {
  for (const char* more : {"", "emitters.nest = { rate = 100, limit = 4000 }"}) {
    open(Scene::from_text(std::string("species.a.count = 2000\n") + more), 500);
    studio.world().step(10);
    const std::size_t before = studio.world().count();
    click(Tool::kAdd);
    EXPECT_EQ(studio.world().count(), before + 12);
    EXPECT_EQ(studio.document().get("species.a.count"), Value(2012));
    studio.undo();
    EXPECT_EQ(studio.world().count(), before);
    studio.redo();
    EXPECT_EQ(studio.world().count(), before + 12);
  }
}

TEST_F(Lowered, AGestureIsOneKeyOrOnePressAndARefusedEditIsNone) {
  open(Scene::from_text("species.a.count = 10"), 10);
  studio.set("species.a.mass", 2);
  for (const double weight : {3, 4, 5}) studio.set("species.a.cohesion.weight", weight);
  studio.history().end_gesture();
  studio.set("species.a.cohesion.weight", 5);
  EXPECT_THROW(studio.set("species.a.speed.min", -1), Error);
  EXPECT_THROW(studio.set("species.a.flees.nobody.weight", 1), Error);
  drag(Tool::kObstacle, {300, 300}, {500, 300});
  EXPECT_EQ(studio.history().undoable().size(), 3U);

  pointer.press({200, 100});
  pointer.cancel();
  EXPECT_EQ(studio.document().names("obstacles").size(), 1U);
  EXPECT_TRUE(studio.history().redoable().empty());
}

// The reference is a plain list of the documents that each gesture has left.
TEST_F(Lowered, RandomGesturesUndoAndRedoWhateverIsLowered) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Dice dice(seed);
    open(Scene::from_text("species = { a.count = 1500, b.count = 4 }"), 1504);
    std::vector<std::string> documents{studio.document().to_toml()};
    std::size_t now = 0;
    for (int i = 0; i < 40; ++i) {
      const vec2 pixel(dice.between(150, 650), dice.between(50, 550));
      studio.history().end_gesture();
      switch (dice.below(7)) {
        case 0: studio.undo(), now -= now > 0 ? 1 : 0; break;
        case 1: studio.redo(), now += now + 1 < documents.size() ? 1 : 0; break;
        case 2: dice.chance(0.7) ? studio.lower(0.6) : studio.set_lowering({}); break;
        case 3: studio.advance(0.1); break;
        default:
          if (dice.chance(0.3)) {
            studio.set("species.a.count", dice.below(2000));
          } else {
            drag(dice.one_of(std::vector{Tool::kAdd, Tool::kObstacle, Tool::kGoal, Tool::kDelete}),
                 pixel, pixel + vec2(20, 0));
          }
          if (studio.document().to_toml() == documents[now]) break;
          documents.resize(++now);
          documents.push_back(studio.document().to_toml());
      }
      ASSERT_EQ(studio.document().to_toml(), documents[now]) << "seed " << seed << ", call " << i;
      ASSERT_EQ(studio.world().count(), total_count(studio.running_scene())) << seed << ", " << i;
    }
  }
}

TEST_F(Lowered, ARulesWeightIsShownForTheStartStateAndSetForAll) {
  open(Scene::load("sheep"), 1000);
  EXPECT_EQ(shown_value(studio.document(), "species.sheep.cohesion.weight"), Value(0.02));
  studio.set("species.sheep.cohesion.weight", 3);
  for (const std::string state : {"graze", "run"})
    EXPECT_EQ(studio.world().scene().get("species.sheep.states." + state + ".cohesion.weight"),
              Value(3.0));
  studio.undo();
  EXPECT_EQ(studio.document().to_toml(), Scene::load("sheep").to_toml());
}

TEST_F(Lowered, ThingsLandOnTheSurfaceThatIsClickedAndAreDraggedAlongIt) {
  open(Scene::from_text(R"(
      world = { size = [90, 30, 70], camera = { at = [45, 6, 36], zoom = 4.4, yaw = 12, pitch = 13 } }
      species.bird.count = 10
      obstacles.hill = { at = [44, -52, 32], radius = 60 })"),
       1000);
  const vec3 hill = place_of("obstacles.hill");
  const vec2 pixel(400, 380);
  for (const auto& [tool, path] :
       {std::pair(Tool::kGoal, "goals.goal1"), std::pair(Tool::kObstacle, "obstacles.ball1")}) {
    click(tool, pixel);
    EXPECT_NEAR(distance(place_of(path), hill), 60, 0.01);
    EXPECT_LT(distance(studio.camera.pixel_of(place_of(path)).value_or(vec2()), pixel), 1);
    drag(tool, pixel, pixel + vec2(60, 30));
    EXPECT_NEAR(distance(place_of(path), hill), 60, 0.01);
    EXPECT_GT(distance(studio.camera.pixel_of(place_of(path)).value_or(pixel), pixel), 60);
  }
  EXPECT_EQ(place_of("obstacles.hill"), hill);
}

}  // namespace
}  // namespace volery::draw
