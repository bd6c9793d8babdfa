// What a game asks of a level: casts, shifts of the origin, spawning and warnings.
#include <gmock/gmock.h>

#include "base/random.hpp"
#include "solid/scenes.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

using namespace judge;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

using Host = InEachSpace;
INSTANTIATE_TEST_SUITE_P(Dimensions, Host, testing::Values(2, 3),
                         testing::PrintToStringParamName());

TEST_P(Host, ACastMeetsTheFirstBoidOrSolid) {
  Scene scene =
      loners(dimensions(), rock("size = " + text({2, 2, 2}) + ", at = " + text({10, 0, 0})));
  scene.set("species.bird.body.radius", 0.5);
  World world = with_boids(scene, {{{15, 0, 0}, {}}, {{5, 0.3F, 0}, {}}});
  const World::Hit boid = world.cast({}, {20, 0, 0}).value();
  EXPECT_EQ(boid.obstacle, 0);
  EXPECT_EQ(boid.boid, 1);
  EXPECT_FLOAT_EQ(boid.distance, 4.6F);
  EXPECT_THAT(boid.normal, Pointwise(FloatNear(1e-5F), Vector{-0.8F, -0.6F, 0}));

  const World::Hit wall = world.cast({}, {20, 0, 0}, 0, Targets::kSolids).value();
  EXPECT_EQ(wall.obstacle, world.handle("obstacles.rock"));
  EXPECT_THAT(wall.point, Pointwise(FloatNear(1e-5F), Vector{9, 0, 0}));
  EXPECT_EQ(world.cast({7, 0, 0}, {20, 0, 0}, 0, Targets::kBoids).value().boid, 0);
  EXPECT_FALSE(world.cast({}, {4, 0, 0}));

  // A ball of radius 1 that passes 0.6 above the box meets its edge 0.8 before it.
  EXPECT_NEAR(world.cast({0, 1.6F, 0}, {20, 1.6F, 0}, 1, Targets::kSolids).value().distance, 8.2,
              1e-4);
  EXPECT_THAT(error_of([&] { world.cast({}, {1, 0, 0}, -1); }), HasSubstr("radius"));
}

TEST_P(Host, ACastPassesThroughWhatItIgnores) {
  Scene scene = loners(dimensions(), rock("radius = 1, at = " + text({0, 0, 0})));
  scene.set("obstacles.far.radius", 1);
  scene.override_key("obstacles.far.at=" + text({10, 0, 0}));
  scene.set("species.bird.body.radius", 0.5);
  World world = with_boids(scene, {{{5, 0, 0}, {}}});
  const std::array ignored{world.handle("obstacles.rock"), world.handle("species.bird")};
  const auto distance_ignoring = [&](std::size_t count) {
    return world.cast({}, {20, 0, 0}, 0, Targets::kAll, {ignored.data(), count}).value().distance;
  };
  EXPECT_EQ(distance_ignoring(0), 0);
  EXPECT_NEAR(distance_ignoring(1), 4.5, 1e-4);
  EXPECT_NEAR(distance_ignoring(2), 9, 1e-4);
}

TEST(Terrain, IsSplitAlongEitherDiagonal) {
  for (const bool flipped : {false, true}) {
    Scene scene = loners(3, "count = 0");
    scene.set_heights("ground", std::array{1.F, 0.F, 0.F, 0.F}, 2);
    scene.set("obstacles.ground.size", Value{8, 4, 8});
    scene.set("obstacles.ground.at", Value{0, 0, 0});
    scene.set("obstacles.ground.flip_diagonal", flipped);
    World world(scene);
    for (const auto& [u, v] : {std::pair{0.25F, 0.5F}, {0.5F, 0.125F}, {0.75F, 0.5F}}) {
      const float height = 4 * (flipped ? std::max(1 - u - v, 0.F) : 1 - std::max(u, v));
      EXPECT_NEAR(world.cast({8 * u, 9, 8 * v}, {8 * u, -9, 8 * v}).value().point[1], height, 1e-3);
      const auto add_at = [&, x = 8 * u, z = 8 * v](float y) {
        return error_of([&] { world.add(std::array{Boid{.position = {x, y, z}}}); });
      };
      EXPECT_EQ(add_at(height + 0.1F), "no error");
      EXPECT_NE(add_at(height - 0.1F), "no error");
      world.remove(std::array{world.boids().front().id});
    }
  }
}

TEST(Terrain, ABoidThatTwoTilesBuryAtTheirSeamRisesToTheSurface) {
  Scene scene = loners(3, "count = 0");
  World world(scene);
  const Id boid = world.add(std::array{Boid{.position = {0.25F, -6, 1}}});
  for (const auto& [name, x] : {std::pair{"west", -16.0}, {"east", 0.0}}) {
    scene.set_heights(name, std::array{0.F, 0.F, 1.F, 1.F}, 2);
    scene.set(std::string("obstacles.") + name + ".size", Value{16, 4, 16});
    scene.set(std::string("obstacles.") + name + ".at", Value{x, 0, -7});
    world.set_obstacle(name, scene);
  }
  const Vector position = world.boid(boid).position;
  EXPECT_EQ(position[0], 0.25F);
  EXPECT_NEAR(position[1], 2, 1e-3);
  EXPECT_EQ(position[2], 1);
}

TEST_P(Host, ACastAgreesWithTryingEveryBoid) {
  Scene scene = loners(dimensions(), "");
  scene.set("species.bird.count", 2000);
  scene.set("species.bird.body.radius", 0.05);
  World world(scene);
  const std::vector<Boid> boids = world.boids();
  RandomStream draws(1, 0);
  int hits = 0;
  for (int shot = 0; shot < 200; ++shot) {
    const Vec3d from(Vec3f(draws.direction(dimensions()) * 40)),
        to(Vec3f(draws.in_ball(dimensions()) * 20));
    const float radius = shot % 2 == 0 ? 0 : 0.5F;
    double first = INFINITY;
    for (const Boid& boid : boids) {
      const Vec3d offset = position_of(boid) - from;
      const double along = dot(offset, unit(to - from));
      const double half2 = std::pow(radius + 0.05, 2) - (dot(offset, offset) - along * along);
      if (half2 > 0 && along > 0) first = std::min(first, along - std::sqrt(half2));
    }
    const std::optional<World::Hit> hit = world.cast(Vec3f(from).at, Vec3f(to).at, radius);
    ASSERT_EQ(hit.has_value(), first <= length(to - from)) << shot;
    if (!hit) continue;
    EXPECT_NEAR(hit->distance, first, 1e-3);
    ++hits;
  }
  EXPECT_GT(hits, 30);
}

TEST_P(Host, AShiftedWorldGoesOnAsTheOtherDoes) {
  Scene scene =
      loners(dimensions(),
             fmt::format(R"(
      turbulence = {{ weight = 5, size = 10 }}
      [goals]
      guide = {{ path = [{}, {}], speed = 3, weight = 4 }}
      home = {{ route = true, weight = 2 }}
      [obstacles]
      log = {{ at = {}, to = {}, radius = 2, velocity = {} }}
      stone = {{ file = """data:model/obj,{}""" }}
      middle.radius = 1)",
                         text({-9, 0, 0}), text({9, 5, 0}), text({-8, -9, 0}), text({8, -7, 0}),
                         text({0, 2, 0}), to_obj(cube({5, 5, -3}, {9, 9, 3}))));
  scene.set("species.bird.count", 200);
  scene.set("species.bird.speed.max", 5);
  scene.set("species.bird.avoid.weight", 10);
  World still(scene), shifted(scene);
  for (World* world : {&still, &shifted}) world->step(10);
  const Vec3d origin = flat({64, -32, 16});
  shifted.shift_origin(Vec3f(origin).at);
  shifted = World::from_bytes(shifted.to_bytes());
  for (World* world : {&still, &shifted}) world->step(10);
  int alike = 0;
  for (const Boid& boid : still.boids())
    alike += length(position_of(shifted.boid(boid.id)) + origin - position_of(boid)) < 1e-3;
  EXPECT_GE(alike, 196);  // rounding may put one into another cell of the route
  EXPECT_EQ(shifted.scene().get("world.origin"), value(Vec3d::splat(-20) - origin));
}

// Floats near 10,000 are a thousandth apart, and this boid's step is 6 thousandths.
TEST_P(Host, SlowBoidsFarFrom0GetAWarningThatAShiftEnds) {
  Scene scene = loners(dimensions(), "");
  scene.set("world.edges", "open");
  scene.set("species.bird.speed.max", 0.5);
  World world = with_boid(scene, {10'000, 0, 0}, {0.3F, 0, 0});
  EXPECT_THAT(world.warnings(), ElementsAre(HasSubstr("species.bird is so far from 0")));
  world.shift_origin({10'000, 0, 0});
  EXPECT_THAT(world.warnings(), IsEmpty());
  world.step(100);
  EXPECT_NEAR(world.boid(0).position[0], 0.6, 1e-4);
}

TEST(Spawning, NoBoidIsBornInAHutWithNoFloorUnlessThatIsItsRegion) {
  std::vector<Face> hut = cube({-10, -20, -10}, {10, 0, 10});
  std::erase_if(hut, [](const Face& face) { return face[0][1] + face[1][1] + face[2][1] == -60; });
  Scene scene = loners(3, "count = 500");
  scene.set("obstacles.hut.file", "data:model/obj," + to_obj(hut));
  const auto indoors = [](Vec3d p) { return box({0, -10, 0}, {20, 20, 20})(p) < 0; };
  EXPECT_EQ(count_where(World(scene), indoors), 0);
  scene.set("species.bird.spawn.at", {0, -10, 0});
  scene.set("species.bird.spawn.radius", 5);
  EXPECT_EQ(count_where(World(scene), indoors), 500);
}

TEST(Heights, FromMemoryTheyAreGroundWithHolesThatTheSceneKeeps) {
  Scene scene = loners(3, "");
  scene.set_heights("ground", std::vector<float>{2, 4, 6, 2, 4, NAN}, 3);
  scene.set("obstacles.ground.size", {40, 8, 40});
  for (const Scene& each : {scene, Scene::from_text(scene.to_toml())}) {
    World world = with_boid(each, {0, 10, 0});
    EXPECT_NEAR(world.cast({-10, 0, 0}, {-10, -30, 0}).value().point[1], -18, 1e-4);
    EXPECT_FALSE(world.cast({10, 0, 0}, {10, -30, 0}));
  }
  EXPECT_THAT(error_of([&] { scene.set_heights("ground", std::vector<float>(5), 3); }),
              HasSubstr("whole rows"));
}

}  // namespace
}  // namespace volery
