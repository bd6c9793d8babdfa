#include "direction/support.hpp"

namespace volery {
namespace {

using testing::HasSubstr;
constexpr double kTurn = 2 * std::numbers::pi;

class Streams : public BothDimensions {
 protected:
  static Vec3d ring(double turns) {
    return point(50 + 30 * std::cos(kTurn * turns), 50 + 30 * std::sin(kTurn * turns));
  }
  static Vec3d eight(double turns) {
    return point(50 + 42 * std::sin(kTurn * turns), 50 + 22 * std::sin(2 * kTurn * turns));
  }
  static std::vector<Vec3d> samples(Vec3d (*curve)(double), int count) {
    std::vector<Vec3d> points(count);
    for (int i = 0; i < count; ++i) points[i] = curve(static_cast<double>(i) / count);
    return points;
  }
  static void add_stream(Scene& scene, Vec3d (*curve)(double), int corners = 24) {
    Value::List path;
    for (const Vec3d& corner : samples(curve, corners)) path.push_back(value(corner));
    scene.set("goals.s.path", path);
    scene.set("goals.s.width", 8);
    scene.set("goals.s.speed", 7);
  }
};
INSTANTIATE_TEST_SUITE_P(, Streams, testing::Values(2, 3));

TEST_P(Streams, TheAccelerationIsTheManuals) {
  Scene scene = arena(dimensions(), "");
  add_stream(scene, ring, 360);
  // The boid is 5 outside the ring, which runs along +y there. The pull begins at 0.3 × the width.
  World world = world_of(scene, {{.position = Vec3f(point(85, 50)).at, .velocity = {1, 6, 0}}});
  EXPECT_THAT(share_of(world, 0, "goals.s"),
              is_near(4 * (-4 * (5 - 2.4F) - 1) - 6.F * 6 / 30, 4 * (7 - 6), 0, 0.05F));
}

TEST_P(Streams, AFlockStaysInATubeThatCrossesItselfAndKeepsItsLength) {
  for (const double dt : {1.0 / 60, 0.2}) {
    Scene scene = Scene::from_text("species.a = { count = 400, spawn.along = 's' }");
    scene.set("world.size", value(Vec3d::splat(100)));
    scene.set("world.dt", dt);
    add_stream(scene, eight);
    World world(scene, on("auto"));
    const std::vector<Vec3d> curve = samples(eight, 400);
    EXPECT_EQ(share_within(4.2, positions_of(world), curve), 1);
    world.step(std::lround(60 / dt));
    EXPECT_GE(share_within(4, positions_of(world), curve), 0.9) << dt;
    EXPECT_GE(share_within(4, curve, positions_of(world)), 0.9) << dt;
  }
}

TEST_P(Streams, EveryBoidKeepsItsBranchAtACrossing) {
  Scene scene = arena(dimensions(), "count = 50\nspawn.along = 's'");
  add_stream(scene, eight);
  World world(scene, on("auto"));
  std::vector<int> lobes(50);
  for (int second = 0; second < 45; ++second) {
    world.step(50);
    for (const Boid& boid : world.boids())
      lobes[boid.id] |= boid.position[0] > 80 ? 1 : boid.position[0] < 20 ? 2 : 0;
  }
  EXPECT_THAT(lobes, testing::Each(3));
}

TEST_P(Streams, BoidsJoinTheNearestStreamAndLeaveAnOpenOneAtItsEnd) {
  Scene scene = arena(dimensions(), "");
  for (const auto& [name, y] : {std::pair{"goals.low", 20}, {"goals.high", 80}}) {
    scene.set(name + std::string(".path"), Value::List{value(point(10, y)), value(point(40, y))});
    scene.set(name + std::string(".width"), 2);
    scene.set(name + std::string(".loop"), false);
  }
  World world = world_of(
      scene, {{.position = Vec3f(point(10, 30)).at}, {.position = Vec3f(point(10, 70)).at}});
  world.step(350);
  EXPECT_NEAR(world.boid(0).position[1], 20, 2);
  EXPECT_NEAR(world.boid(1).position[1], 80, 2);
  EXPECT_GT(world.boid(0).position[0], 45);
  EXPECT_EQ(world.explain(0).acceleration, Vector{});
}

TEST(StreamErrors, NameTheirCause) {
  const std::string bird = "species.a = {}\n";
  EXPECT_THAT(refusal_of(bird + "goals.s = { path = [[1, 1], [1, 1]], width = 2 }"),
              HasSubstr("needs two different points"));
  EXPECT_THAT(refusal_of(bird + "goals.s = { path = [[1, 1], [2, 1]], width = 2, weight = -1 }"),
              HasSubstr("can't be negative in a stream"));
  EXPECT_THAT(refusal_of("species.a.spawn.along = 'rivr'\ngoals.river = {}"),
              HasSubstr("did you mean river"));
  EXPECT_THAT(Scene::from_text("species.a.spawn.along = 'g'\ngoals.g = {}").warnings(),
              testing::ElementsAre(HasSubstr("a goal with a width")));
}

}  // namespace
}  // namespace volery
