#include "fauna/support.hpp"
#include "io/text_file.hpp"
#include "support/temp_folder.hpp"

namespace volery {
namespace {

TEST(FaunaManual, EachBlockAddsToASoundSceneAndThePigeonsGoThroughAllTheirStates) {
  const std::string page = read_text(VOLERY_SOURCE_DIR "/docs/fauna.md", 1 << 20);
  const std::string fence = "```toml\n";
  std::string scene;
  for (auto at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
    at += fence.size();
    scene += page.substr(at, page.find("```", at) - at);
    EXPECT_THAT(Scene::from_text(scene).warnings(), testing::IsEmpty());
  }
  World world(Scene::from_text(scene));
  std::map<std::string, int> landings;
  for (const Logged& event : logged(world, EventKind::kLanded, 3000)) ++landings[event.text];
  EXPECT_GT(landings["wire"], 150);
  EXPECT_GT(landings["paving"], 50);
}

World example_in(const std::string& name) {
  const std::string page = read_text(VOLERY_SOURCE_DIR "/docs/" + name, 1 << 20);
  const std::size_t start = page.find("```toml\n") + 8;
  return World(Scene::from_text(page.substr(start, page.find("```", start) - start)));
}

TEST(FaunaManual, TheSheepFindTheGateAndTheCrowsSit) {
  World sheep = example_in("walking.md"), crows = example_in("perching.md");
  for (World* world : {&sheep, &crows}) {
    world->step(2400);
    EXPECT_THAT(world->scene().warnings(), testing::IsEmpty());
    EXPECT_THAT(world->warnings(), testing::IsEmpty());
  }
  for (const Boid& boid : sheep.boids()) EXPECT_GT(boid.position[0], 20);
  for (const Boid& boid : crows.boids()) EXPECT_EQ(boid.velocity, Vector{});
}

TEST(FaunaManual, TheBuiltInDogPensItsSheep) {
  World world(Scene::load("sheep"));
  world.step(60 * 60);
  EXPECT_GE(headcounts(world)["penned"], 54);
}

TEST(Manual, ThePageOnDirectingBuildsAShot) {
  const std::string page = read_text(VOLERY_SOURCE_DIR "/docs/directing.md", 1 << 20);
  std::string toml;
  for (std::size_t at = 0; (at = page.find("```toml\n", at)) != std::string::npos;) {
    at += 8;
    toml += page.substr(at, page.find("```", at) - at);
  }
  const TempFolder folder;
  folder.write("word.obj", "v -9 -3 0\nv 9 -3 0\nv 9 3 0\nv -9 3 0\nf 1 2 3 4\n");
  Scene scene = Scene::from_text(toml, folder.path());
  EXPECT_THAT(scene.warnings(), testing::IsEmpty());
  scene.set("species.starling.count", 300);
  World world(scene);
  world.step(8 * 60);
  for (const Boid& boid : world.boids()) EXPECT_LT(std::abs(boid.position[2]), 2);
  world.step(6 * 60);
  EXPECT_EQ(headcounts(world)["fly"], 300);
}

}  // namespace
}  // namespace volery
