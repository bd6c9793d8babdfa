#include <cmath>
#include <thread>

#include "api/scene_access.hpp"
#include "engine/random_scene.hpp"
#include "engine/support.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

using testing::HasSubstr;
using Found = std::vector<std::pair<float, Id>>;

/// Every boid by its distance, the shorter way round each wrapped axis.
Found by_distance(const World& world, Vector point) {
  const Bounds bounds = SceneAccess::model(world.scene()).bounds;
  point = bounds.wrapped(point).at;
  Found all;
  for (const Boid& boid : world.boids()) {
    double sum = 0;
    for (int k = 0; k < world.dimensions(); ++k) {
      double gap = std::abs(double{boid.position[k]} - point[k]);
      if (bounds.wraps(k)) gap = std::min(gap, bounds.size(k) - gap);
      sum += gap * gap;
    }
    all.emplace_back(static_cast<float>(std::sqrt(sum)), boid.id);
  }
  std::sort(all.begin(), all.end());
  return all;
}

Found pairs_of(const std::vector<World::Neighbor>& neighbors) {
  Found pairs;
  for (const auto [id, distance] : neighbors) pairs.emplace_back(distance, id);
  return pairs;
}

TEST(Queries, FindWhatMeasuringEveryBoidFinds) {
  std::vector<World::Neighbor> found;
  for (std::uint64_t seed = 0; seed < 90; ++seed) {
    SCOPED_TRACE(seed);
    RandomScene made = random_scene(seed, 400, true);
    made.scene.set("world.index", std::array{"brute", "grid", "tree"}[seed % 3]);
    World world = made.world(on("auto"));
    world.step();
    const Vector at_boid = world.boids().back().position;
    for (const Vector point : {at_boid, Vector{}, Vector{3, 17, 5}, Vector{-1e5, 3e4, 70}}) {
      const Found all = by_distance(world, point);
      for (const std::size_t k : {0, 1, 7, 60, 1000}) {
        const auto end = all.begin() + static_cast<int>(std::min(k, all.size()));
        world.nearest(point, k, found);
        ASSERT_EQ(pairs_of(found), Found(all.begin(), end));
        const float radius = end == all.end() ? INFINITY : end->first;
        world.within(point, radius, found);
        ASSERT_EQ(pairs_of(found),
                  Found(all.begin(), std::lower_bound(all.begin(), end, std::pair(radius, Id{0}))));
      }
    }
  }
}

TEST(Queries, RefuseWhatIsNoPointOrRadius) {
  World world(Scene::from_text("species.a.count = 0"));
  std::vector<World::Neighbor> found(3);
  EXPECT_THAT(error_of([&] { world.nearest({NAN, 0}, 1, found); }), HasSubstr("coordinate nan"));
  EXPECT_THAT(error_of([&] { world.within({}, -1, found); }),
              HasSubstr("radius must be 0 or more"));
  world.nearest({}, 5, found);
  EXPECT_TRUE(found.empty());
}

class MeshFromMemory : public testing::Test {
 protected:
  std::vector<float> vertices{0, 0, 0, 20, 0, 0, 0, 20, 0, 0, 0, 20};
  std::vector<std::uint32_t> indices{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
  World world{Scene::from_text(R"(
    world.size = [30, 30, 30]
    species.a.count = 300
    obstacles.rock = { shape = "sphere", at = [2, 2, 2] }
  )")};

  std::string refusal() {
    return error_of([&] { world.set_mesh("rock", vertices, indices); });
  }
};

TEST_F(MeshFromMemory, KeepsBoidsOutWhereTheObstacleStands) {
  const auto inside = [&] {
    int count = 0;
    for (const Boid& boid : world.boids()) {
      const auto [x, y, z] = boid.position;
      count += static_cast<int>(std::min({x, y, z}) > 2 && x + y + z < 26);
    }
    return count;
  };
  ASSERT_GT(inside(), 0);
  world.set_mesh("rock", vertices, indices);
  for (int step = 0; step < 100; ++step, world.step()) ASSERT_EQ(inside(), 0);
}

TEST_F(MeshFromMemory, IsRefusedWithItsFault) {
  indices[4] = 4;
  EXPECT_THAT(refusal(), HasSubstr("obstacles.rock: triangle 1 uses vertex 4, but the mesh has 4"));
  vertices[7] = NAN;
  EXPECT_THAT(refusal(), HasSubstr("vertex 2 has the coordinate nan"));
  indices.pop_back();
  EXPECT_THAT(refusal(), HasSubstr("11 indices"));
  indices.clear();
  EXPECT_THAT(refusal(), HasSubstr("triangles, not 0"));
  EXPECT_EQ(world.scene().get("obstacles.rock.shape"), "sphere");
}

TEST_F(MeshFromMemory, AWorldAndItsCopyStepAtOnce) {
  world.set_mesh("rock", vertices, indices);
  World copy = world;
  const std::uint64_t before = hash_of(world);
  std::thread other([&] { copy.step(30); });
  world.step(30);
  other.join();
  EXPECT_EQ(hash_of(copy), hash_of(world));
  EXPECT_NE(hash_of(copy), before);
}

TEST(SceneTables, AreAddedWithTheirDefaults) {
  Scene scene;
  scene.add("species.hawk");
  scene.add("species.dove.flees.hawk");
  EXPECT_EQ(scene.to_toml(),
            Scene::from_text("[species.hawk]\n[species.dove.flees.hawk]").to_toml());
  EXPECT_THAT(error_of([&] { scene.add("world.dt"); }), HasSubstr("is a key"));
  EXPECT_THAT(error_of([&] { scene.add("goals"); }), HasSubstr("needs a table with a name"));
}

}  // namespace
}  // namespace volery
