#include "draw/scene_cache.hpp"

#include <gmock/gmock.h>

#include "volery/keys.hpp"

namespace volery::draw {
namespace {

// A new shape fails this until `Shape` and `solid_mesh` have it.
TEST(SceneCache, ShapesAreInTheOrderOfTheKey) {
  EXPECT_THAT(key("obstacles.any.shape").choices,
              testing::ElementsAre("sphere", "box", "capsule", "plane", "mesh", "terrain", "point",
                                   "cylinder", "hull"));
}

TEST(SceneCache, BoundsFollowEachAxisEdge) {
  const SceneCache cache(World(Scene::from_text(R"(
    world = { origin = [-10, 0, 0], size = [100, 50, 20], edges = ["wrap", "bounce", "open"] }
    species.a.count = 0)")));
  EXPECT_EQ(cache.bounds.confined({95, 60, 30}), vec3(-5, 50, 30));
  EXPECT_EQ(cache.bounds.nearest_image({70, 40, 15}), vec3(-30, 40, 15));
}

TEST(SceneCache, AMovedSolidKeepsItsRenderMesh) {
  World world(Scene::from_text(R"(
    species.a.count = 0
    obstacles.gem.points = [[0, 0], [4, 0], [0, 4]])"));
  const SolidForm before = SceneCache(world).solids[0].form;
  world.set("obstacles.gem.at", {20, 20});
  world.set("obstacles.gem.rotation", 30);
  EXPECT_TRUE(SceneCache(world).solids[0].form == before);
  world.set("obstacles.gem.scale", 2);
  EXPECT_FALSE(SceneCache(world).solids[0].form == before);
}

}  // namespace
}  // namespace volery::draw
