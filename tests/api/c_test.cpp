// What is particular to the C API. The C# tests drive its calls from end to end.
#include <gmock/gmock.h>

#include <csignal>
#include <cstddef>
#include <string>
#include <thread>

#include "support/temp_folder.hpp"
#include "volery/volery.h"

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#endif

namespace {

class CApi : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(volery_scene_from_text("species.bird.count = 10", nullptr, &scene), VOLERY_OK);
    ASSERT_EQ(volery_world_create(scene, nullptr, &world), VOLERY_OK);
  }
  void TearDown() override {
    volery_world_destroy(world);
    volery_scene_destroy(scene);
  }

  static std::string outcome(volery_status status) {
    return status == VOLERY_OK ? "ok" : std::to_string(status) + " " + volery_message();
  }
  static auto is_bad(const std::string& cause) {
    return testing::AllOf(testing::StartsWith("1 "), testing::HasSubstr(cause));
  }

  volery_scene* scene = nullptr;
  volery_world* world = nullptr;
};

TEST_F(CApi, ABatchIsCheckedAndItsErrorHasDetails) {
  volery_edit edits[2] = {};
  edits[0].path = "species.bird.count";
  edits[0].value = "4";
  const auto apply = [&] { return outcome(volery_world_apply(world, edits, 2, sizeof edits[0])); };
  EXPECT_THAT(apply(), is_bad("the path is a null"));
  edits[1] = {"world.dt", nullptr, {-1}, 4, VOLERY_EDIT_SET};
  EXPECT_THAT(apply(), is_bad("world.dt: a value has 1, 2 or 3 numbers"));
  edits[1].value = "[1,";
  EXPECT_THAT(apply(), is_bad("world.dt: [1, is not valid TOML"));
  edits[1].kind = 260;
  EXPECT_THAT(apply(), is_bad("260 is no kind of edit"));
  edits[1] = {"world.dt", nullptr, {-1}, 1, VOLERY_EDIT_SET};
  EXPECT_THAT(apply(), is_bad("world.dt"));
  volery_error error{};
  error.size = sizeof error;
  ASSERT_EQ(volery_error_details(&error), VOLERY_OK);
  EXPECT_STREQ(error.code, "bad_value");
  EXPECT_STREQ(error.path, "world.dt");
  EXPECT_EQ(volery_world_count(world), 10);

  volery_phase phase{};
  EXPECT_EQ(volery_world_profile(world, &phase, 1, nullptr), VOLERY_NO_ROOM);
  ASSERT_EQ(volery_error_details(&error), VOLERY_OK);
  EXPECT_STREQ(error.code, "");
  EXPECT_STREQ(error.path, "");

  edits[1].numbers[0] = 0.5;
  EXPECT_EQ(apply(), "ok");
  EXPECT_EQ(volery_world_count(world), 4);
}

TEST_F(CApi, ANullPointerIsAnErrorThatNamesIt) {
  volery_world* made = world;
  const float point[3] = {};
  EXPECT_THAT(outcome(volery_world_create(nullptr, nullptr, &made)), is_bad("the scene is a null"));
  EXPECT_EQ(made, nullptr);
  EXPECT_THAT(outcome(volery_scene_create(nullptr)), is_bad("null"));
  EXPECT_THAT(outcome(volery_world_step(nullptr, 1)), is_bad("the world is a null"));
  EXPECT_THAT(outcome(volery_world_set(world, nullptr, "1")), is_bad("the path is a null"));
  EXPECT_THAT(outcome(volery_world_set(world, "world.dt", nullptr)), is_bad("the value is a null"));
  EXPECT_THAT(outcome(volery_world_remove(world, nullptr, 1)), is_bad("ids is a null"));
  EXPECT_THAT(outcome(volery_world_read(world, nullptr, nullptr)),
              is_bad("volery_buffers is a null"));
  EXPECT_THAT(outcome(volery_world_explain(world, 0, nullptr)), is_bad("null"));
  EXPECT_THAT(outcome(volery_world_measure(world, nullptr, 0, nullptr)), is_bad("null"));
  EXPECT_THAT(outcome(volery_world_nearest(nullptr, point, 1, nullptr, nullptr)), is_bad("null"));
  EXPECT_THAT(outcome(volery_world_nearest(world, nullptr, 1, nullptr, nullptr)), is_bad("null"));
  EXPECT_THAT(outcome(volery_world_cast(world, point, point, 0, VOLERY_ALL, nullptr)),
              is_bad("null"));
  EXPECT_THAT(outcome(volery_world_shift_origin(world, nullptr)), is_bad("null"));
  EXPECT_THAT(outcome(volery_world_pairs(world, 1, nullptr)), is_bad("null"));
  EXPECT_THAT(outcome(volery_world_set_trait(world, "speed.max", nullptr, point, 1)),
              is_bad("null"));
  EXPECT_THAT(outcome(volery_world_trait(world, nullptr, nullptr, 0, nullptr)), is_bad("null"));
  EXPECT_THAT(outcome(volery_world_set_heights(world, "a", nullptr, 2, 2)), is_bad("null"));
  EXPECT_EQ(outcome(volery_world_remove(world, nullptr, 0)), "ok");
  EXPECT_EQ(volery_world_count(nullptr), 0);
}

TEST_F(CApi, BadValuesAndStaleIdsAreNamed) {
  const volery_id id = 3;
  const double two[2] = {1, 2};
  EXPECT_EQ(outcome(volery_world_remove(world, &id, 1)), "ok");
  EXPECT_THAT(outcome(volery_world_remove(world, &id, 1)), is_bad("no boid has the id 3"));
  EXPECT_THAT(outcome(volery_world_remove(world, &id, SIZE_MAX)), is_bad("ids can't have"));
  EXPECT_THAT(outcome(volery_scene_set(scene, "world.size", "[1, 2")),
              is_bad("world.size: [1, 2 is not valid TOML"));
  EXPECT_THAT(outcome(volery_scene_set(scene, "world.edges", "warp")), is_bad("did you mean wrap"));
  EXPECT_THAT(outcome(volery_world_set_numbers(world, "world.dt", two, 2)),
              is_bad("world.dt must be a number"));
  EXPECT_THAT(outcome(volery_scene_get_numbers(scene, "world.edges", nullptr, 0, nullptr)),
              is_bad("not a number"));
}

#if __has_include(<sys/resource.h>)
TEST_F(CApi, ASaveThatRunsOutOfSpaceIsAFailureAndKeepsTheOldFile) {
  const volery::TempFolder folder;
  const std::string file = folder.write("flock.volery", "the old one").string();
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const volery_status status = volery_world_save(world, file.c_str());
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_EQ(status, VOLERY_FAILURE);
  EXPECT_THAT(volery_message(), testing::HasSubstr("flock.volery"));
  EXPECT_EQ(folder.read("flock.volery"), "the old one");
}
#endif

TEST_F(CApi, EachThreadHasItsOwnMessage) {
  volery_world_erase(world, "goals.mine");
  std::thread([&] { volery_scene_erase(scene, "goals.theirs"); }).join();
  EXPECT_THAT(volery_message(), testing::HasSubstr("goals.mine"));
}

TEST_F(CApi, AResultIsWrittenWholeOrNotAtAll) {
  char text[] = "untouched";
  size_t count = 0;
  EXPECT_EQ(outcome(volery_scene_names(scene, "species", nullptr, 0, &count)), "ok");
  EXPECT_EQ(count, sizeof "bird\n");
  EXPECT_EQ(outcome(volery_scene_names(scene, "species", text, 5, nullptr)),
            "2 the result needs room for 6, but the capacity is 5");
  EXPECT_STREQ(text, "untouched");
  EXPECT_EQ(outcome(volery_scene_names(scene, "species", text, 6, nullptr)), "ok");
  EXPECT_STREQ(text, "bird\n");
}

TEST_F(CApi, PolarizationIsNanWhereThereAreNoBoids) {
  EXPECT_EQ(outcome(volery_world_set(world, "species.bird.count", "1")), "ok");
  EXPECT_NEAR(volery_world_polarization(world), 1, 1e-9);
  EXPECT_EQ(outcome(volery_world_set(world, "species.bird.count", "0")), "ok");
  EXPECT_THAT(volery_world_polarization(world), testing::IsNan());
  EXPECT_THAT(volery_world_polarization(nullptr), testing::IsNan());
}

TEST_F(CApi, AnEarlierReleasesShorterStructIsNotOverrun) {
  volery_measures measures{offsetof(volery_measures, speed), 0, 0, 0, 0, -7, -7};
  EXPECT_EQ(outcome(volery_world_measure(world, nullptr, 0, &measures)), "ok");
  EXPECT_EQ(measures.size, offsetof(volery_measures, speed));
  EXPECT_EQ(measures.count, 10);
  EXPECT_EQ(measures.speed, -7);

  volery_buffers buffers{};
  buffers.layout = 99;
  EXPECT_THAT(outcome(volery_world_read(world, &buffers, nullptr)),
              is_bad("sizeof(volery_buffers)"));
  buffers.size = sizeof buffers;
  EXPECT_THAT(outcome(volery_world_read(world, &buffers, nullptr)), is_bad("layout 99"));
  buffers.size = offsetof(volery_buffers, layout);
  size_t count = 0;
  EXPECT_EQ(outcome(volery_world_read(world, &buffers, &count)), "ok");
  EXPECT_EQ(count, 10);
}

TEST_F(CApi, ALaterReleasesLongerStructWorksUntilItUsesANewField) {
  struct {
    volery_boid boid;
    float color;
  } boids[2] = {{{0, 0, {1, 2}, {}, 0}, 0}, {{0, 0, {3, 4}, {}, 0}, 0}};
  EXPECT_EQ(outcome(volery_world_add(world, &boids[0].boid, 2, sizeof boids[0], nullptr)), "ok");
  boids[0].color = boids[1].color = 1;
  EXPECT_EQ(outcome(volery_world_boid(world, 11, &boids[0].boid, sizeof boids[0])), "ok");
  EXPECT_THAT(boids[0].boid.position, testing::ElementsAre(3, 4, 0));
  EXPECT_EQ(boids[0].color, 0);
  EXPECT_THAT(outcome(volery_world_add(world, &boids[0].boid, 2, sizeof boids[0], nullptr)),
              is_bad("doesn't know"));
  EXPECT_EQ(volery_world_count(world), 12);
}

}  // namespace
