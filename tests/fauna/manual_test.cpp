#include "fauna/support.hpp"
#include "io/text_file.hpp"

namespace volery {
namespace {

/// Returns the TOML blocks of one of the manual's pages, or those whose fence begins as given.
std::vector<std::string> scenes_in(const std::string& name, const std::string& fence = "```toml") {
  const std::string page = read_text(VOLERY_SOURCE_DIR "/docs/" + name, 1 << 20);
  std::vector<std::string> blocks;
  for (auto at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
    at = page.find('\n', at);
    blocks.push_back(page.substr(at, page.find("```", at) - at));
  }
  return blocks;
}

TEST(FaunaManual, EachBlockAddsToASoundSceneAndThePigeonsGoThroughAllTheirStates) {
  std::string scene;
  for (const std::string& block : scenes_in("how-to/fauna.md", "```toml title")) {
    scene += block;
    EXPECT_THAT(Scene::from_text(scene).warnings(), testing::IsEmpty());
  }
  World world(Scene::from_text(scene));
  std::map<std::string, int> landings;
  for (const Logged& event : logged(world, EventKind::kLanded, 3000)) ++landings[event.text];
  EXPECT_GT(landings["wire"], 150);
  EXPECT_GT(landings["paving"], 50);
}

TEST(FaunaManual, TheSheepFindTheGateAndTheCrowsSit) {
  const std::vector<std::string> scenes = scenes_in("how-to/walk.md");
  World sheep(Scene::from_text(scenes.at(0))), crows(Scene::from_text(scenes.at(1)));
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
  std::string toml;
  for (const std::string& block : scenes_in("tutorials/shot.md")) toml += block;
  Scene scene = Scene::from_text(toml, VOLERY_SOURCE_DIR "/examples/models");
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
