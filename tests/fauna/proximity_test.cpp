// `near` with a species, against a comparison of every pair.
#include <cmath>

#include "fauna/support.hpp"
#include "support/dice.hpp"

namespace volery {
namespace {

constexpr std::uint32_t kWatchers = 150;

/// The watchers fill the box. Their subjects are in two clumps, with a wide gap between them.
std::vector<Boid> watchers_and_subjects(int dimensions, std::uint32_t subjects) {
  Dice dice(subjects);
  dice.dimensions = dimensions;
  std::vector<Boid> boids;
  for (Id id = 0; id < kWatchers + subjects; ++id) {
    const double left = id % 2 == 0 ? 1 : 70;
    const Vec3d at = id < kWatchers ? dice.between({}, Vec3d::splat(99))
                                    : dice.between({left, 1, 1}, {left + 12, 60, 40});
    boids.push_back({id, id < kWatchers ? 0U : 1U, Vec3f(at).at, {}});
  }
  boids[1].position = boids[0].position;
  return boids;
}

double distance_to_closest(const std::vector<Boid>& boids, Id id, std::uint32_t species,
                           bool wraps) {
  double least = INFINITY;
  for (const Boid& other : boids) {
    if (other.species != species || other.id == id) continue;
    Vec3d offset = absolute(vec(other.position) - vec(boids[id].position));
    if (wraps) offset = min_each(offset, Vec3d::splat(100) - offset);
    least = std::min(least, length(offset));
  }
  return least;
}

class Proximity : public testing::TestWithParam<std::tuple<int, bool>> {
 protected:
  static int dimensions() { return std::get<0>(GetParam()); }
  static bool wraps() { return std::get<1>(GetParam()); }

  static Scene watching(const char* subject, double radius) {
    Scene scene = arena(dimensions(), fmt::format(R"(
        speed.min = 0
        vision.radius = 1
        states = {{ calm = {{}}, wild = {{}} }}
        triggers.go = {{ to = "wild", near = "{}", radius = {} }}
        [species.b]
        speed.min = 0
        vision.radius = 1)",
                                                  subject, radius));
    if (wraps()) scene.set("world.edges", "wrap");
    return scene;
  }

  static void expect_as_all_pairs(const std::vector<Boid>& boids, std::uint32_t subject) {
    std::vector<double> closest(kWatchers);
    for (Id id = 0; id < kWatchers; ++id)
      closest[id] = distance_to_closest(boids, id, subject, wraps());
    for (const double radius : {0.5, 2.5, 4.0, 12.0, 27.0, 60.0, 1e6}) {
      for (const std::string& simd : simd_targets()) {
        World world(watching(subject == 0 ? "a" : "b", radius), boids, on(simd));
        world.step();
        for (Id id = 0; id < kWatchers; ++id) {
          if (std::abs(closest[id] - radius) < 1e-4) continue;
          ASSERT_EQ(world.state(id) == "wild", closest[id] < radius)
              << boids.size() << " boids, radius " << radius << ", " << simd << ", id " << id;
        }
      }
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Spaces, Proximity,
                         testing::Combine(testing::Values(2, 3), testing::Bool()));

// The counts lie on both sides of those at which the tree gains a level.
TEST_P(Proximity, AnyBoidOfAnotherSpeciesIsFoundAtAnyRadius) {
  for (const std::uint32_t subjects : {0U, 1U, 16U, 17U, 256U, 257U, 4097U})
    expect_as_all_pairs(watchers_and_subjects(dimensions(), subjects), 1);
}

TEST_P(Proximity, ABoidFindsAnotherAtItsOwnPlaceButNeverItself) {
  expect_as_all_pairs(watchers_and_subjects(dimensions(), 0), 0);
  World alone = world_of(watching("a", 1e6), {{.position = {5, 5}}});
  EXPECT_THAT(story_of(alone, 1), testing::IsEmpty());
}

TEST_P(Proximity, ARadiusThatIsWidenedCountsInTheNextStep) {
  World world =
      world_of(watching("b", 1e-3), {{.position = {5, 5}}, {.species = 1, .position = {35, 5}}});
  world.step();
  world.explain(0);  // This sorts the boids before the edit.
  world.set("species.a.triggers.go.radius", 31);
  EXPECT_THAT(story_of(world, 1), testing::ElementsAre("2 state 0 wild"));
}

TEST_P(Proximity, ASpeciesWithALevelOfDetailIsFoundToo) {
  Scene scene = watching("b", 31);
  scene.set("observers.eye.at", Value::List(dimensions(), 5));
  scene.set("species.b.lod.far", 90);
  World world = world_of(scene, {{.position = {5, 5}}, {.species = 1, .position = {35, 5}}});
  EXPECT_THAT(story_of(world, 1), testing::ElementsAre("1 state 0 wild"));
}

}  // namespace
}  // namespace volery
