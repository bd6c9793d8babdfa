#include "base/random.hpp"
#include "direction/support.hpp"
#include "world/direction/matching.hpp"

namespace volery {
namespace {

using testing::HasSubstr;

class InFormation : public BothDimensions {
 protected:
  /// An L of two bars, 4 thick and 16 long, with its corner at the point (42, 42).
  static void add_letter(Scene& scene) {
    scene.set_mesh("formations.f",
                   std::vector<float>{0, 0, 0, 16, 0, 0, 16, 4, 0, 4, 4, 0, 4, 16, 0, 0, 16, 0},
                   std::vector<std::uint32_t>{0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5});
    scene.set("formations.f.at", value(point(42, 42)));
  }
  static std::vector<Vec3d> letter() {
    std::vector<Vec3d> points;
    for (int x = 0; x < 32; ++x)
      for (int y = 0; y < 32; ++y)
        if (x < 8 || y < 8) points.push_back(point(42.25 + x / 2.0, 42.25 + y / 2.0));
    return points;
  }
  static std::vector<Vec3d> flattened(std::vector<Vec3d> points) {
    for (Vec3d& each : points) each = point(each[0], each[1]);
    return points;
  }
  static Value row_of(int count) {
    Value::List points;
    for (int i = 0; i < count; ++i) points.push_back(value(point(30 + 4 * i, 50)));
    return points;
  }
};
INSTANTIATE_TEST_SUITE_P(, InFormation, testing::Values(2, 3));

TEST_P(InFormation, TheAccelerationIsTheManuals) {
  Scene scene = arena(dimensions(), "");
  scene.set("formations.f.points", Value::List{value({2, 0, 0})});
  scene.set("formations.f.at", value(point(50, 50)));
  scene.set("formations.f.scale", 5);
  const double spin = 0.5 * 180 / std::numbers::pi;
  scene.set("formations.f.rotation", dimensions() == 2 ? Value(90) : Value{0, 0, 90});
  scene.set("formations.f.spin", dimensions() == 2 ? Value(spin) : Value{0, 0, spin});
  // The spot is at (50, 60), moves at (-5, 0) and accelerates by (0, -2.5).
  World world = world_of(scene, {{.position = Vec3f(point(51, 60.5)).at, .velocity = {-4, 1, 0}}});
  EXPECT_THAT(share_of(world, 0, "formations.f"), is_near(-36 - 12, -18 - 12 - 2.5F, 0, 1e-3F));
}

TEST_P(InFormation, AFlockCoversALogoWithinTwoSecondsAndGoesOnFlying) {
  Scene scene = Scene::from_text("species.a = { count = 600, spawn.radius = 8 }");
  scene.set("world.size", value(Vec3d::splat(100)));
  add_letter(scene);
  World world(scene, on("auto"));
  world.step(120);
  const std::vector<Vec3d> seen = flattened(positions_of(world));
  EXPECT_GE(share_within(0.5, letter(), seen), 0.95);
  EXPECT_GE(share_within(1.6, seen, letter()), 0.95);
  double speeds = 0;
  for (const Boid& boid : world.boids()) speeds += length(vec(boid.velocity));
  EXPECT_GT(speeds / 600, 3);
}

TEST_P(InFormation, SpotsAreDealtAgainAsBoidsComeAndGo) {
  Scene scene = arena(dimensions(), "count = 8");
  scene.set("formations.f.points", row_of(8));
  scene.set("formations.f.circle", 0);
  World world(scene, on("auto"));
  const std::vector<Vec3d> spots{point(30, 50), point(34, 50), point(38, 50), point(42, 50),
                                 point(46, 50), point(50, 50), point(54, 50), point(58, 50)};
  const auto filled = [&] {
    world.step(700);
    return 8 * share_within(0.05, spots, positions_of(world));
  };
  EXPECT_EQ(filled(), 8);
  world.remove(std::vector<Id>{1, 2, 5});
  EXPECT_EQ(filled(), 5);
  EXPECT_THAT(world.warnings(), testing::IsEmpty());
  world.add(std::vector(4, Boid{.position = Vec3f(point(20, 20)).at, .velocity = {5, 1, 0}}));
  EXPECT_EQ(filled(), 8);
  EXPECT_THAT(world.warnings(), testing::ElementsAre(HasSubstr("more boids than its 8 spots")));
}

TEST_P(InFormation, TheHeaviestFormationOfAStateGetsItsBoids) {
  Scene scene = arena(dimensions(), "count = 1\nstates = { p = {}, q = {} }\nstart = 'p'");
  for (const auto& [name, x] : {std::pair{"formations.left", 20}, {"formations.right", 80}}) {
    scene.set(name + std::string(".points"), Value::List{value(point(x, 50))});
    scene.set(name + std::string(".circle"), 0);
    scene.set(name + std::string(".weight"), x);
  }
  scene.set("formations.right.states", "q");
  World world(scene, on("auto"));
  for (const auto& [state, x] : {std::pair{"p", 20}, {"q", 80}, {"p", 20}}) {
    world.set_state(std::vector<Id>{0}, state);
    world.step(800);
    EXPECT_NEAR(world.boid(0).position[0], x, 0.01);
  }
}

TEST_P(InFormation, ASpinningFormationRepeatsWithItsWingBeats) {
  Scene scene = Scene::from_text(
      "species.a = { count = 150, spawn.radius = 8, speed.max = 30, look.beat = 3.3 }");
  scene.set("world.size", value(Vec3d::splat(100)));
  add_letter(scene);
  scene.set("formations.f.spin", dimensions() == 2 ? Value(45) : Value{0, 45, 0});
  scene.set("formations.f.circle", 0.5);
  World world(scene, on("auto"));
  drawn(world);
  world.step(600);
  const std::vector<Vec3d> before = positions_of(world);
  const std::vector<Drawn> poses = drawn(world);
  world.step(8 * 60);
  const std::vector<Drawn> later = drawn(world);
  for (const Boid& boid : world.boids()) {
    EXPECT_LT(length(vec(boid.position) - before[boid.id]), 0.02);
    EXPECT_LT(length(later[boid.id].facing() - poses[boid.id].facing()), 0.05);
    EXPECT_NEAR(std::remainder(later[boid.id].phase - poses[boid.id].phase, 1), 0, 1e-3);
  }
}

TEST_P(InFormation, FollowersKeepTheirRanksOnTheLeadersTrackThroughATurn) {
  for (const double side : {0.0, 1.0}) {
    Scene scene = arena(dimensions(), "count = 6\nspeed.max = 12");
    // The leader circles the box's center at a radius of 20, in a level plane.
    Value::List path;
    const Vec3d center = point(50, 50);
    for (int i = 0; i < 720; ++i) {
      Vec3d corner = center;
      corner[0] += 20 * std::cos(i * std::numbers::pi / 360);
      corner[dimensions() - 1] += 20 * std::sin(i * std::numbers::pi / 360);
      path.push_back(value(corner));
    }
    scene.set("goals.mother.path", path);
    scene.set("goals.mother.weight", 0);
    scene.set("formations.f.behind", "mother");
    scene.set("formations.f.spacing", {2, side});
    World world(scene, on("auto"));
    world.step(1500);
    const Vec3d leader = unit(vec(world.placement("goals.mother").position) - center);
    std::set<std::pair<long, long>> spots;
    for (const Vec3d& position : positions_of(world)) {
      const double back = 20 * std::acos(dot(unit(position - center), leader)),
                   out = length(position - center) - 20;
      spots.emplace(std::lround(back / 2), std::lround(out));
      EXPECT_LT(std::abs(std::remainder(back, 2)) + std::abs(std::remainder(out, 1)), 0.2);
    }
    using Spots = decltype(spots);
    EXPECT_EQ(spots, side == 0 ? Spots({{1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}, {6, 0}})
                               : Spots({{1, -1}, {1, 1}, {2, -2}, {2, 2}, {3, -3}, {3, 3}}));
  }
}

TEST_P(InFormation, TheOldestBoidLeadsItsOwnSpeciesAcrossASeam) {
  Scene scene = arena(
      dimensions(), "count = 4\nspeed = { min = 3, max = 12 }\nspawn = { radius = 5, speed = 5 }");
  scene.set("world.edges", "wrap");
  scene.set("species.a.spawn.heading", value({1, 0, 0}));
  scene.set("formations.f.behind", "a");
  scene.set("formations.f.spacing", {2, 0});
  World world(scene, on("auto"));
  for (const Id leader : {0, 1}) {
    world.step(900);
    std::set<long> gaps;
    for (const Boid& boid : world.boids())
      gaps.insert(
          std::lround(10 * std::remainder(world.boid(leader).position[0] - boid.position[0], 100)));
    EXPECT_EQ(gaps, leader == 0 ? std::set<long>({0, 20, 40, 60}) : std::set<long>({0, 20, 40}));
    world.remove(std::vector{leader});
  }
}

TEST(Matching, PairsEveryPointOnceAndIsNearlyAsShortAsAShift) {
  RandomStream draws(1, 0);
  std::vector<Vec3f> from(5000), to(5000);
  for (Vec3f& each : from) each = Vec3f(draws.in_ball(3) * 50);
  for (Vec3f& each : to) each = Vec3f(draws.in_ball(3) * 50 + Vec3d{200, 0, 0});
  std::vector<std::uint32_t> partners = match_points(from, to);
  double strays = 0;
  for (std::size_t i = 0; i < from.size(); ++i)
    strays += length(to[partners[i]] - from[i] - Vec3f{200, 0, 0}) / 5000;
  EXPECT_LT(strays, 51.0 / 4) << "two points at random are 51 apart";
  std::sort(partners.begin(), partners.end());
  EXPECT_EQ(std::adjacent_find(partners.begin(), partners.end()), partners.end());
}

TEST(FormationErrors, ComeBeforeTheRunAndNameTheirCause) {
  const std::string birds = "species.duck.count = 3\n";
  EXPECT_THAT(refusal_of(birds + "formations.f.points = [[1, 1], [2, 2]]"),
              HasSubstr("scene:2: formations.f.points has 2 spots for 3 boids"));
  EXPECT_THAT(refusal_of(birds + "formations.f.behind = 'duk'"), HasSubstr("did you mean duck"));
  EXPECT_THAT(refusal_of(birds + "formations.f = {}"), HasSubstr("has no spots"));
  EXPECT_THAT(refusal_of(birds + "formations.f = { behind = 'duck', spacing = [0, 1] }"),
              HasSubstr("back above 0"));
  EXPECT_THAT(
      refusal_of(birds +
                 "formations.f.file = '''data:model/obj,\nv 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3'''"),
      HasSubstr("no area as seen along z"));
  EXPECT_THAT(Scene::from_text(birds + "species.mother.count = 0\nformations.f.behind = 'mother'")
                  .warnings(),
              testing::ElementsAre(HasSubstr("has no leader until")));
  World world(Scene::from_text(birds + "goals.g = {}\nformations.f.behind = 'g'"));
  EXPECT_THAT(error_of([&] { world.erase("goals.g"); }), HasSubstr("formations.f.behind names g"));
}

}  // namespace
}  // namespace volery
