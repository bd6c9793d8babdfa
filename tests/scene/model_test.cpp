// How keys and their defaults reach the model.
#include "scene/scene_support.hpp"

namespace volery {
namespace {

using testing::ElementsAre;

TEST(Model, HoldsEveryKeyOfTheWorld) {
  const Model model = model_of(R"(
    [world]
    size = [10, 20, 30]
    origin = [1, 2, 3]
    edges = ["open", "steer", "bounce"]
    dt = 0.25
    seed = 4
    wind = [5, 6, 7]
    index = "brute"
    [species.bird])");
  EXPECT_EQ(model.bounds,
            (Bounds{3, {1, 2, 3}, {11, 22, 33}, {Edge::kOpen, Edge::kSteer, Edge::kBounce}}));
  EXPECT_EQ(model.dt, 0.25);
  EXPECT_EQ(model.seed, 4U);
  EXPECT_EQ(model.wind, Vec3d(5, 6, 7));
  EXPECT_EQ(model.index, IndexKind::kBrute);
}

TEST(Model, HoldsEveryKeyOfASpecies) {
  const Species s = bird_with(R"(
    count = 1
    mass = 2
    steering = "unit"
    vision = { radius = 30, angle = 4, nearest = 5, rays = 6, hits = 7 }
    body.radius = 8
    cohesion.weight = 9
    alignment = { weight = 10, match = "heading" }
    separation = { weight = 11, radius = 12, falloff = "inverse_square" }
    speed = { min = 13, max = 14, spread = 0.5 }
    limits = { force = 15, turn = 16 }
    spawn = { at = [17, 18], radius = 19, heading = [3, -4], speed = 20 }
    walls = { weight = 21, margin = 22, ramp = false }
    cruise = { weight = 23, speed = 24 }
    level.weight = 25
    turbulence = { weight = 26, size = 27, period = 28 }
    wander = { weight = 29, period = 31 }
    avoid = { weight = 32, distance = 33 })");
  using Numbers = std::vector<double>;
  EXPECT_EQ(s.count, 1U);
  EXPECT_EQ((std::vector{s.vision.nearest, s.vision.rays, s.vision.hits}), (std::vector{5, 6, 7}));
  EXPECT_EQ((Numbers{s.mass, s.vision.radius, s.vision.angle, s.body.radius, s.cohesion.weight,
                     s.alignment.weight, s.separation.weight, s.separation.radius}),
            (Numbers{2, 30, 4, 8, 9, 10, 11, 12}));
  EXPECT_EQ((Numbers{s.speed.min, s.speed.max, s.speed.spread, s.limits.force, s.limits.turn}),
            (Numbers{13, 14, 0.5, 15, 16}));
  EXPECT_EQ((Numbers{s.walls.weight, s.walls.margin, s.cruise.weight, s.cruise.speed,
                     s.level.weight, s.turbulence.weight, s.turbulence.size, s.turbulence.period,
                     s.wander.weight, s.wander.period, s.avoid.weight, s.avoid.distance}),
            (Numbers{21, 22, 23, 24, 25, 26, 27, 28, 29, 31, 32, 33}));
  EXPECT_EQ(s.steering, Steering::kUnit);
  EXPECT_EQ(s.alignment.match, Match::kHeading);
  EXPECT_EQ(s.separation.falloff, Falloff::kInverseSquare);
  EXPECT_FALSE(s.walls.ramp);
  EXPECT_EQ(s.spawn.at, Vec3d(17, 18, 0));
  EXPECT_EQ(s.spawn.radius, 19);
  EXPECT_EQ(s.spawn.heading, Vec3d(0.6, -0.8, 0));
  EXPECT_EQ(s.spawn.speed, 20);
}

TEST(Model, SpeciesAreNumberedByName) {
  const Model model = model_of(R"(
    species.cod = { flocks_with = ["ant"], flees.bat = { weight = 2, radius = 3 } }
    species.bat = { chases.cod = { weight = 4, radius = 5 } }
    species.ant = {})");
  EXPECT_EQ(model.species[2].flocks_with, SpeciesSet(0b101));
  EXPECT_EQ(model.species[0].flocks_with, SpeciesSet(0b001));
  EXPECT_THAT(model.species[2].flees, ElementsAre(testing::FieldsAre(1U, 2, 3, 0, 0)));
  EXPECT_THAT(model.species[1].chases, ElementsAre(testing::FieldsAre(2U, 4, 5, 0, 0)));
}

TEST(Model, APointObstacleIsAGoalThatRepels) {
  const Model model = model_of(R"(
    species = { a = {}, b = {} }
    goals.loop = { path = [[1, 2], [3, 4]], speed = 5, weight = 6, species = "b" }
    obstacles.post = { shape = "point", at = [7, 8], radius = 9, weight = 10 })");
  EXPECT_TRUE(model.obstacles.empty());
  EXPECT_THAT(
      model.goals,
      ElementsAre(
          testing::FieldsAre("goals.loop", ElementsAre(Vec3d(1, 2, 0), Vec3d(3, 4, 0)), true, 5, 6,
                             kUnlimited, 0, 0, std::nullopt, std::nullopt, SpeciesSet(0b10),
                             nullptr),
          testing::FieldsAre("obstacles.post", ElementsAre(Vec3d(7, 8, 0)), true, 0, -10, 9, 0, 0,
                             std::nullopt, std::nullopt, SpeciesSet().set(), nullptr)));
}

TEST(Model, FlatSolidsGetADepthAndTurnAboutZ) {
  const Model model = model_of(R"(
    species.bird = {}
    obstacles.a = { at = [1, 2], size = [3, 4], rotation = 30, inside = true }
    obstacles.b = { at = [5, 6], to = [7, 8], radius = 2 }
    obstacles.c = { normal = [-2, 0] })");
  const auto& solids = model.obstacles;
  EXPECT_EQ(solids[0].shape, ShapeKind::kBox);
  EXPECT_EQ(solids[0].size, Vec3d(3, 4, 4));
  EXPECT_EQ(solids[0].rotation, Vec3d(0, 0, 30));
  EXPECT_TRUE(solids[0].inside);
  EXPECT_EQ(solids[1].shape, ShapeKind::kCapsule);
  EXPECT_EQ(solids[1].to, Vec3d(7, 8, 0));
  EXPECT_EQ(solids[1].radius, 2);
  EXPECT_EQ(solids[2].shape, ShapeKind::kPlane);
  EXPECT_EQ(solids[2].normal, Vec3d(-1, 0, 0));
}

TEST(Defaults, AreThoseOfTheModelsPage) {
  const Model model = model_of("[species.bird]");
  const Species& s = model.species.front();
  EXPECT_EQ(model.bounds.dimensions, 2);
  EXPECT_EQ(model.bounds.edges[2], Edge::kOpen);
  EXPECT_EQ(s.steering, Steering::kForce);
  EXPECT_EQ(s.separation.falloff, Falloff::kInverse);
  EXPECT_EQ(s.vision.hits, 2);
  EXPECT_THAT((std::vector{s.limits.force, s.limits.turn}), testing::Each(kUnlimited));
  EXPECT_THAT((std::vector{s.cruise.weight, s.level.weight, s.turbulence.weight, s.wander.weight,
                           s.speed.spread}),
              testing::Each(0));
  EXPECT_FALSE(s.spawn.radius || s.spawn.heading || s.spawn.speed);
}

TEST(Defaults, FollowWhatWasGiven) {
  EXPECT_LT(bird_with("vision.radius = 0.1").separation.radius, 0.1);
  EXPECT_GT(bird_with("separation.radius = 50").vision.radius, 50);
  EXPECT_LT(bird_with("speed.max = 0.1").speed.min, 0.1);
  EXPECT_GT(bird_with("speed.min = 50").speed.max, 50);
  EXPECT_EQ(bird_with("cruise = { weight = 1, speed = 0 }").speed.min, 0);
  EXPECT_GE(bird_with("spawn.speed = 50").speed.max, 50);
  EXPECT_EQ(bird_with("vision.nearest = 7").vision.radius, kUnlimited);
  EXPECT_LT(bird_with("vision.nearest = 7").separation.radius, kUnlimited);
  EXPECT_LT(bird_with("vision = { nearest = 7, rays = 9 }").vision.radius, kUnlimited);
  EXPECT_EQ(bird_with("speed.max = 40").avoid.distance, 30);
  EXPECT_TRUE(bird_with("spawn.at = [1, 1]").spawn.radius);
  EXPECT_EQ(bird_with("[world]\nsize = [4, 6]\norigin = [10, 20]").spawn.at, Vec3d(12, 23, 0));
  EXPECT_EQ(model_of("species.a.vision.radius = inf").bounds.edges[0], Edge::kSteer);
}

TEST(Defaults, AnyKeyWithThreeAxesMakesTheWorld3D) {
  for (const char* key : {"world.wind = [0, 0, 1]", "world.edges = ['wrap', 'open', 'wrap']",
                          "goals.g.path = [[1, 2, 3]]", "obstacles.o.at = [1, 2, 3]"})
    EXPECT_EQ(model_of(std::string(key) + "\n[species.bird]").bounds.dimensions, 3) << key;
}

TEST(Defaults, WallsCanStopABoidWithinTheirMargin) {
  for (const char* speed : {"0.01", "9", "5000"}) {
    const Species s = bird_with(std::string("speed.max = ") + speed + "\n[world]\nedges = 'steer'");
    // The work of a ramp against the energy of a boid at full speed.
    EXPECT_GT(s.walls.weight * s.walls.margin / 2, s.speed.max * s.speed.max / 2) << speed;
    EXPECT_LT(s.walls.margin, 50) << speed;
  }
}

TEST(Defaults, AnUrgeWorksOnceItIsNamed) {
  const Scene scene = Scene::from_text(R"(
    species.fish.flees.shark = {}
    species.shark.chases.fish.radius = 30
    goals.reef = {}
    obstacles.post.shape = "point")");
  const Model model = SceneAccess::model(scene);
  EXPECT_GT(model.species[0].flees.at(0).weight, 0);
  EXPECT_GT(model.species[0].flees.at(0).radius, 0);
  EXPECT_GT(model.species[1].chases.at(0).weight, 0);
  EXPECT_GT(model.goals[0].weight, 0);
  EXPECT_LT(model.goals[1].weight, 0);
  EXPECT_EQ(scene.get("species.shark.flees.fish.weight"), Value(0));
}

}  // namespace
}  // namespace volery
