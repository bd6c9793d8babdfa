// The built-in scenes do what their first lines say, and stop doing it when the named key changes.
#include <gtest/gtest.h>

#include "base/vec3.hpp"
#include "volery/world.hpp"

namespace volery {
namespace {

using Changes = std::vector<std::pair<std::string, Value>>;

/// Each scene is run with several seeds, none of them its own.
class Lesson : public testing::TestWithParam<int> {
 protected:
  static World after(double seconds, const std::string& name, const Changes& changes = {}) {
    Scene scene = Scene::load(name);
    scene.set("world.seed", GetParam());
    for (const auto& [path, value] : changes) scene.set(path, value);
    World world(scene, {1, "auto", nullptr});
    while (world.time() < seconds) world.step();
    return world;
  }
};

/// The root mean square distance from the center.
double spread_of(const World& world) {
  const std::vector<Boid> boids = world.boids();
  const auto count = static_cast<double>(boids.size());
  Vec3d center;
  for (const Boid& boid : boids) center += Vec3d(Vec3f(boid.position)) / count;
  double squares = 0;
  for (const Boid& boid : boids) {
    const Vec3d offset = Vec3d(Vec3f(boid.position)) - center;
    squares += dot(offset, offset);
  }
  return std::sqrt(squares / count);
}

/// The mean of `score` over each boid and its nearest neighbor.
template <class Score>
double mean_with_nearest(World& world, const Score& score) {
  double sum = 0;
  std::vector<World::Neighbor> found;
  for (const Boid& boid : world.boids()) {
    world.nearest(boid.position, 2, found);
    sum += score(boid, world.boid(found[1].id), found[1].distance);
  }
  return sum / static_cast<double>(world.count());
}

double agreement_of(World& world) {
  return mean_with_nearest(world, [](const Boid& a, const Boid& b, float /*gap*/) {
    return dot(unit(Vec3f(a.velocity)), unit(Vec3f(b.velocity)));
  });
}

double gap_of(World& world) {
  return mean_with_nearest(world, [](const Boid&, const Boid&, float gap) { return gap; });
}

TEST_P(Lesson, WithoutSeparationAFlockShrinksToAPoint) {
  EXPECT_GT(spread_of(after(0, "collapse")), 30);
  EXPECT_LT(spread_of(after(20, "collapse")), 0.1);
  EXPECT_GT(spread_of(after(20, "collapse", {{"species.boid.separation.weight", 8}})), 5);
}

TEST_P(Lesson, WithoutCohesionBoidsFollowThoseAheadButKeepTheirDistance) {
  World world = after(30, "leader");
  EXPECT_GT(agreement_of(world), 0.9);
  World cohesive = after(30, "leader", {{"species.boid.cohesion.weight", 2}});
  EXPECT_GT(gap_of(world), 1.5 * gap_of(cohesive));
}

TEST_P(Lesson, AFileOfBoidsTurnsAfterItsLeaderWhoHeedsNoOne) {
  Scene scene = Scene::load("leader");
  scene.erase("species.boid.wander");
  std::vector<Boid> file;
  for (Id id = 0; id < 5; ++id)
    file.push_back({id, 0, {80 - 6.0F * static_cast<float>(id), 20, 0}, {10, 0, 0}});
  const float side = GetParam() % 2 == 0 ? 3 : -3;
  file[0].velocity[1] = side;
  World world(scene, file);
  world.step(300);
  EXPECT_NEAR(world.boid(0).velocity[1], side, 1e-3);
  for (Id id = 1; id < 5; ++id) EXPECT_NEAR(world.boid(id).velocity[1], side, 0.3) << id;
}

TEST_P(Lesson, WithoutAlignmentThereIsNoOrder) {
  // 300 random headings have a polarization of about 0.05.
  World world = after(30, "chaos");
  EXPECT_LT(world.polarization(), 0.2);
  EXPECT_LT(agreement_of(world), 0.3);
  World aligning = after(30, "chaos", {{"species.boid.alignment.weight", 3}});
  EXPECT_GT(agreement_of(aligning), 0.9);
}

TEST_P(Lesson, ColorsKeepApartUntilTheyFlockWithEachOther) {
  const auto alike = [](World world) {
    return mean_with_nearest(
        world, [](const Boid& a, const Boid& b, float /*gap*/) { return a.species == b.species; });
  };
  const Value all = Value::List{"coral", "gold", "teal"};
  const double mixed = alike(after(20, "colors",
                                   {{"species.coral.flocks_with", all},
                                    {"species.gold.flocks_with", all},
                                    {"species.teal.flocks_with", all}}));
  EXPECT_NEAR(mixed, 1.0 / 3, 0.2);
  EXPECT_GT(alike(after(20, "colors")), mixed + 0.15);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Lesson, testing::Values(1, 2, 3));

}  // namespace
}  // namespace volery
