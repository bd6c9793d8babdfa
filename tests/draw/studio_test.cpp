// The clock, the camera, the pointer's tools and the overlays, none of which needs OpenGL.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "draw/bodies.hpp"
#include "draw/flock_batches.hpp"
#include "draw/overlays.hpp"
#include "draw/pointer.hpp"
#include "support/errors.hpp"

namespace volery::draw {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// A world of 100 by 50 in a picture of 1000 by 500, so the point (x, y) is at (10x, 500 - 10y).
class Flat : public testing::Test {
 protected:
  Flat() { studio.camera.set_size({1000, 500}); }

  static World two_boids() {
    const std::vector<Boid> boids{{0, 0, {50, 25, 0}, {5, 0, 0}}, {1, 0, {51, 26, 0}, {0, 5, 0}}};
    return World(Scene::from_text(R"(
      world = { size = [100, 50], dt = 0.125, look.guides = false }
      species.a = { count = 2, speed = { min = 0, max = 10 } })"),
                 boids);
  }

  void drag(Tool tool, vec2 from, vec2 to) {
    pointer.tool = tool;
    pointer.press(from);
    pointer.hold(to);
    pointer.release();
  }
  void click(Tool tool, vec2 pixel) { drag(tool, pixel, pixel); }

  std::string key(std::string_view path) { return studio.world().scene().get(path).to_toml(); }

  Studio studio{two_boids()};
  Pointer pointer{studio};
};

TEST_F(Flat, AnyFrameRateGivesTheSameFlock) {
  World plain = two_boids();
  plain.step(8);
  for (const int rate : {8, 16, 64}) {
    Studio shown(two_boids());
    for (int frame = 0; frame < rate; ++frame) shown.advance(1.0 / rate);
    EXPECT_EQ(shown.world().boid(1).position, plain.boid(1).position) << rate;
  }
}

TEST_F(Flat, AStreamIsDrawnByHandAndUndoneAsOneEdit) {
  pointer.tool = Tool::kStream;
  pointer.press({100, 400});
  for (const vec2 pixel : {vec2(110, 400), {500, 400}, {500, 100}, {100, 100}, {100, 390}})
    pointer.hold(pixel);
  pointer.release();
  EXPECT_EQ(key("goals.stream1.path"), "[[10, 10], [50, 10], [50, 40], [10, 40]]");
  EXPECT_EQ(key("goals.stream1.width"), "5");
  studio.undo();
  click(Tool::kStream, {100, 100});
  EXPECT_THAT(studio.world().scene().names("goals"), IsEmpty());
}

TEST_F(Flat, ACueMovesTheCameraBetweenStepsAndOutlastsAnotherEdit) {
  Scene scene = studio.document();
  scene.set("cues.c.over", 1);
  scene.set("cues.c.ease", "linear");
  scene.set("cues.c.set.world.camera.zoom", 9);
  studio.set_scene(scene);
  for (int step = 0; step < 2; ++step) {
    studio.pass(0.125);
    studio.look_again();
  }
  for (int half_steps = 1; half_steps < 8; ++half_steps) {
    studio.pass(0.0625);
    studio.look_again();
    EXPECT_NEAR(studio.camera.viewpoint().zoom, 1 + 0.5 * half_steps, 1e-3);
  }
  studio.pass(2);
  studio.set("species.a.mass", 2);
  EXPECT_EQ(studio.camera.viewpoint().zoom, 9);
  EXPECT_FALSE(studio.document().is_set("world.camera.zoom"));
}

TEST_F(Flat, BetweenStepsABoidIsShownPartOfTheWay) {
  studio.advance(0.125);
  studio.advance(0.125 / 4);
  studio.look_again();
  EXPECT_FLOAT_EQ(studio.position_of(studio.boids()[0]).x,
                  0.75F * 50 + 0.25F * studio.world().boid(0).position[0]);
}

TEST_F(Flat, AStallIsNotMadeUpFor) {
  studio.advance(60);
  EXPECT_LE(studio.world().time(), 0.25);
  EXPECT_LT(studio.pace(), 0.01);
}

TEST_F(Flat, PausingStopsTheClockAndTheTimeScaleSlowsIt) {
  studio.paused = true;
  studio.advance(0.2);
  EXPECT_EQ(studio.world().steps(), 0U);
  studio.paused = false;
  studio.time_scale = 0.25F;
  for (int frame = 0; frame < 8; ++frame) studio.advance(0.125);
  EXPECT_EQ(studio.world().steps(), 2U);
}

TEST_F(Flat, ZoomingKeepsWhatIsUnderThePointer) {
  studio.camera.zoom(4, {200, 100});
  EXPECT_LT(distance(*studio.camera.pixel_of({20, 40, 0}), vec2(200, 100)), 0.01);
  EXPECT_LT(distance(*studio.camera.pixel_of({21, 40, 0}), vec2(240, 100)), 0.01);
}

TEST_F(Flat, ASavedSceneHasTheCameraWhereItWasLeft) {
  drag(Tool::kSelect, {100, 100}, {200, 150});
  const Look look(Scene::from_text(studio.scene_as_shown().to_toml()));
  EXPECT_EQ(look.viewpoint.at, vec3(40, 30, 0));
}

TEST_F(Flat, AClickAddsBoidsAroundThePointer) {
  click(Tool::kAdd, {200, 100});
  ASSERT_EQ(studio.world().count(), 14U);
  EXPECT_EQ(key("species.a.count"), "14");
  EXPECT_LT(distance(to_glm(studio.world().boid(13).position), vec3(20, 40, 0)), 4);
}

TEST_F(Flat, ObstaclesAndGoalsArePlacedDraggedAndDeleted) {
  for (const auto& [tool, path] :
       {std::pair(Tool::kObstacle, "obstacles.ball1"), std::pair(Tool::kGoal, "goals.goal1")}) {
    const std::string at = path + std::string(".at");
    click(tool, {200, 100});
    EXPECT_EQ(studio.world().scene().get(at), Value({20, 40}));
    drag(tool, {205, 100}, {305, 200});
    EXPECT_EQ(studio.world().scene().get(at), Value({30, 30}));
    click(Tool::kDelete, {200, 100});
    EXPECT_EQ(error_of([&] { key(at); }), "no error");
    click(Tool::kDelete, {300, 200});
    EXPECT_NE(error_of([&] { key(at); }), "no error");
  }
}

TEST_F(Flat, ThePointerPullsAndPushesOnlyWhileItIsDown) {
  const auto push = [&] { return studio.world().explain(0).acceleration[0]; };
  const float own = push();
  for (const auto& [tool, sign] : {std::pair(Tool::kAttract, 1), std::pair(Tool::kScatter, -1)}) {
    pointer.tool = tool;
    pointer.press({550, 250});
    pointer.hold({550, 250});
    EXPECT_GT(sign * (push() - own), 10);
    pointer.release();
    EXPECT_EQ(push(), own);
  }
}

TEST_F(Flat, ASelectedBoidGetsAnArrowForEachRule) {
  click(Tool::kSelect, {498, 252});
  ASSERT_EQ(studio.selected, 0U);
  Sketch sketch(studio.camera);
  sketch_overlays(sketch, studio);
  std::map<std::string, vec2> ways;  // with y downward
  for (const Label& label : sketch.labels()) ways[label.text] = sign(label.away);
  EXPECT_EQ(ways.size(), 4U);
  EXPECT_EQ(ways["cohesion"], vec2(1, -1));
  EXPECT_EQ(ways["separation"], vec2(-1, 1));
  EXPECT_EQ(ways["alignment"], vec2(-1, -1));
}

TEST_F(Flat, TheCameraFollowsABoidUntilItIsGone) {
  studio.select(1);
  studio.following = true;
  studio.step();
  studio.look_again();
  EXPECT_EQ(studio.camera.viewpoint().at, to_glm(studio.world().boid(1).position));
  studio.set("species.a.count", 1);
  EXPECT_FALSE(studio.selected);
  EXPECT_FALSE(studio.following);
}

TEST_F(Flat, TheCameraCanFollowTheWholeFlock) {
  studio.set("world.camera.follow", true);
  EXPECT_EQ(studio.camera.viewpoint().at, vec3(50.5F, 25.5F, 0));
}

TEST_F(Flat, ATrailDoesNotStreakAcrossAWrappedWorld) {
  studio.set("species.a.look.trail", 2);
  studio.set("species.a.count", 1);
  while (studio.world().boid(0).position[0] >= 50) {
    studio.step();
    studio.look_again();
  }
  std::vector<Trails::Segment> segments;
  studio.trails().list(0, studio.look(), studio.cache().bounds, studio.boids(), segments);
  ASSERT_THAT(segments, testing::Not(IsEmpty()));
  EXPECT_EQ(segments[0].newer, to_glm(studio.world().boid(0).position));
  EXPECT_GE(segments.back().ages.y, 2 + 0.125);
  for (const Trails::Segment& segment : segments) {
    EXPECT_LE(distance(segment.newer, segment.older), 10.01 * (segment.ages.y - segment.ages.x));
    EXPECT_GT(std::abs(segment.older.x - 50), 25);
  }
}

TEST_F(Flat, BoidsAreReadAndBatchedOnlyAfterAStepAnEditOrAFarMoveOfTheCamera) {
  FlockBatches batches(1000);
  const auto frame = [&](double seconds) {
    const std::uint64_t before = studio.reads();
    studio.advance(seconds);
    studio.look_again();
    return std::pair(studio.reads() - before, batches.update(studio));
  };
  using testing::Pair;
  EXPECT_THAT(frame(0.125), Pair(1, true));
  for (int i = 0; i < 3; ++i) EXPECT_THAT(frame(0.125 / 4), Pair(0, false));
  EXPECT_EQ(studio.interpolation(), 0.75F);
  EXPECT_THAT(frame(0.125 / 4), Pair(1, true));
  studio.paused = true;
  EXPECT_THAT(frame(1), Pair(0, false));
  studio.camera.pan({10, 0});
  EXPECT_THAT(frame(1), Pair(0, false));
  studio.set("species.a.look.size", 3);
  EXPECT_TRUE(frame(1).second);
  EXPECT_EQ(batches.all()[0].bodies.size(), 2U);
  studio.camera.pan({900, 0});
  EXPECT_THAT(frame(1), Pair(0, true));
  EXPECT_THAT(batches.all()[0].bodies, IsEmpty());
}

TEST(Batches, HaveEveryBoidThatAMovingCameraShows) {
  Studio studio(World(Scene::from_text(R"(
    world = { size = [60, 60, 60], edges = "wrap", dt = 0.25, camera.zoom = 3 }
    species.a = { count = 3000, look.size = 0.01 })")));
  studio.advance(0.25);
  FlockBatches batches(1000);
  int refills = 0;
  for (int frame = 0; frame < 100; ++frame) {
    studio.advance(0.002);
    studio.camera.turn({0.3F, 0.1F});
    studio.camera.zoom(0.995F, {});
    studio.look_again();
    refills += batches.update(studio) ? 1 : 0;
    std::set<Vector> batched;
    for (const PointInstance& point : batches.all()[0].points) batched.insert(point.position);
    for (const BodyInstance& body : batches.all()[0].bodies) batched.insert(body.position);
    for (const DrawnBoid& boid : studio.boids())
      ASSERT_TRUE(!studio.camera.shows(studio.position_of(boid)) ||
                  batched.contains(boid.position));
  }
  EXPECT_LT(refills, 25);
}

TEST(Batches, AModelThatIsSmallOrOverTheBudgetTakesItsFarMesh) {
  const auto counts = [](double size, std::size_t max_triangles) {
    Scene scene = Scene::from_text("world.size = [9, 9, 9]\nspecies.a.count = 10");
    scene.set("species.a.look.model", VOLERY_SOURCE_DIR "/examples/models/hen.glb");
    scene.set("species.a.look.size", size);
    Studio studio{World(scene)};
    studio.look_again();
    FlockBatches batches(max_triangles);
    batches.update(studio);
    return std::tuple(batches.all()[0].clips.size(), batches.all()[1].clips.size(),
                      batches.all()[1].points.size());
  };
  EXPECT_EQ(counts(5, 100'000), std::tuple(10, 0, 0));
  EXPECT_EQ(counts(0.3, 100'000), std::tuple(0, 10, 0));
  EXPECT_EQ(counts(5, 4500), std::tuple(0, 10, 0));
  EXPECT_EQ(counts(5, 10), std::tuple(0, 0, 10));
}

TEST(Batches, ANewbornGrowsInAndArrivesAtItsSpeed) {
  Studio studio(World(Scene::from_text(R"(
    world = { size = [100, 50], dt = 0.125 }
    species.a = { count = 0, speed = { min = 8, max = 8 }, look.size = 2 }
    emitters.nest = { at = [50, 25], rate = 8, limit = 9 })")));
  FlockBatches batches(1000);
  for (int step = 0; step < 2; ++step) {
    studio.advance(0.125);
    studio.look_again();
  }
  batches.update(studio);
  const std::vector<BodyInstance>& bodies = batches.all()[0].bodies;
  ASSERT_EQ(bodies.size(), 2U);
  EXPECT_EQ(bodies[0].colors[0].a, 255);
  EXPECT_EQ(bodies[1].colors[0].a, 0);
  EXPECT_LT(distance(to_glm(bodies[1].travel), to_glm(studio.boids()[1].velocity) / 8.0F), 1e-5);
}

TEST(HugeFlock, ASelectedBoidIsFoundThoughTheFlockIsReadInAnyOrder) {
  Studio studio(World(Scene::from_text("world.size = [4000, 4000]\nspecies.a.count = 200_000")));
  studio.step();
  studio.look_again();
  studio.select(77);
  studio.following = true;
  studio.look_again();
  EXPECT_EQ(studio.camera.viewpoint().at, to_glm(studio.world().boid(77).position));
}

TEST(Space, ASolidIsGraspedWhereItIsSeen) {
  Studio studio(World(Scene::from_text(R"(
    species.a.count = 0
    world.camera = { yaw = 70, pitch = 40 }
    obstacles = { floor.shape = "plane", near.at = [40, 30, 10], far.at = [10, 10, 40] })")));
  Pointer pointer(studio);
  pointer.tool = Tool::kDelete;
  pointer.press(*studio.camera.pixel_of({40, 30, 10}));
  EXPECT_THAT(studio.world().scene().names("obstacles"), ElementsAre("far", "floor"));
}

TEST(Labels, ThoseAtOnePlaceAreSetApartWithinThePicture) {
  const std::vector<Label> labels(2, {{95, 50}, {1, 0}, "", {}});
  const std::vector<vec2> corners = place_labels(labels, {{40, 12}, {40, 12}}, {100, 100});
  EXPECT_THAT(corners, ElementsAre(vec2(60, 44), vec2(60, 56)));
}

TEST(Colors, SpeedPicksAlongTheGradient) {
  const Look look(Scene::from_text(R"([species.a]
    speed = { min = 2, max = 6 }
    look = { color = ["#ff0000", "#0000ff"], color_by = "speed" })"));
  EXPECT_EQ(look.species[0].color_of({0, 0, {}, {0, 3, 0}}, {}), vec3(0.75F, 0, 0.25F));
}

TEST(Colors, EachStateHasItsOwn) {
  const Look look(Scene::from_text(R"([species.a]
    states = { calm = {}, wild = {} }
    look = { color = ["#ff0000", "#0000ff"], color_by = "state" })"));
  EXPECT_EQ(look.states[0][0].color_of({}, {}), vec3(1, 0, 0));
  EXPECT_EQ(look.states[0][1].color_of({}, {}), vec3(0, 0, 1));
}

TEST(Bodies, EachIsAboutOneLongAndHasWholeTriangles) {
  for (int i = 0; i < 2 * kBodies; ++i) {
    const BodyMesh mesh = body_mesh(static_cast<Body>(i / 2), i % 2 == 1);
    Box3f box;
    for (const std::uint16_t corner : mesh.corners) {
      box.add(from_glm(mesh.vertices.at(corner).position));
      EXPECT_NEAR(length(mesh.vertices[corner].normal), 1, 1e-5) << i;
    }
    EXPECT_NEAR(box.size()[2], 1, 0.2) << i;
    EXPECT_EQ(mesh.corners.size() % 3, 0U) << i;
  }
}

}  // namespace
}  // namespace volery::draw
