#include <gmock/gmock.h>

#include "solid/scenes.hpp"
#include "support/errors.hpp"

namespace volery {
namespace {

using namespace judge;
using testing::HasSubstr;

class Contact : public testing::TestWithParam<int> {
 protected:
  static std::string text(Vec3d v) { return toml(v, GetParam()); }
  static Value value(Vec3d v) {
    return GetParam() == 2 ? Value{v[0], v[1]} : Value{v[0], v[1], v[2]};
  }
  static std::string floor_at(double y) { return rock("shape = 'plane', at = " + text({0, y, 0})); }

  Scene scene_of(const std::string& obstacles) const {
    return loners(GetParam(), obstacles, folder_.path());
  }

  Scene mesh_scene(const std::vector<Face>& faces, const std::string& keys = "") const {
    folder_.write("rock.obj", to_obj(faces));
    return scene_of(rock("file = 'rock.obj'" + keys));
  }

  static bool is_solid(const Scene& scene, Vector point) {
    return error_of([&] { with_boid(scene, point); }).find("inside obstacles.rock") !=
           std::string::npos;
  }

  /// Where a resting boid ends up when the solids of `after` are put into its world.
  Vec3d pushed(Vector from, const Scene& after) const {
    World world = with_boid(scene_of(""), from);
    world.set_scene(after);
    world.step();
    return position_of(world.boid(0));
  }

  TempFolder folder_;
};

INSTANTIATE_TEST_SUITE_P(Dimensions, Contact, testing::Values(2, 3),
                         testing::PrintToStringParamName());

using ContactIn3d = Contact;
INSTANTIATE_TEST_SUITE_P(Dimensions, ContactIn3d, testing::Values(3),
                         testing::PrintToStringParamName());

TEST_P(Contact, AFastBoidDoesNotTunnelThroughAThinWall) {
  for (const char* index : {"grid", "tree", "brute"}) {
    for (const double least_speed : {0, 50}) {
      Scene scene =
          scene_of(rock("at = " + text({0.1, 0, 0}) + ", size = " + text({0.2, 100, 100})));
      scene.set("world.dt", 0.1);
      scene.set("world.index", index);
      scene.set("species.bird.speed.min", least_speed);
      World world = with_boid(scene, {-1, 0, 0}, {50, 0, 0});
      for (int step = 0; step < 20; ++step) {
        world.step();
        ASSERT_LE(world.boid(0).position[0], 0);
        ASSERT_GE(length(velocity_of(world.boid(0))), least_speed - 1e-3);
      }
    }
  }
}

TEST_P(Contact, ABoidSlidesAlongASurfaceAndKeepsItsLeastSpeed) {
  Scene scene = scene_of(floor_at(0));
  scene.set("world.dt", 1);
  for (const double least_speed : {0, 4}) {
    scene.set("species.bird.speed.min", least_speed);
    World world = with_boid(scene, {0, 1, 0}, {3, -4, 0});
    world.step();
    EXPECT_LT(length(position_of(world.boid(0)) - Vec3d{3, 0, 0}), 1e-4);
    EXPECT_LT(length(velocity_of(world.boid(0)) - Vec3d{std::max(3.0, least_speed), 0, 0}), 1e-5);
  }
}

TEST_P(Contact, ABoidThatStartsOnASurfaceCanLeaveButNotEnter) {
  World world =
      with_boids(scene_of(floor_at(0)), {{{0, 0, 0}, {0, 5, 0}}, {{1, 0, 0}, {5, -5, 0}}});
  world.step(10);
  EXPECT_NEAR(world.boid(0).position[1], 1, 0.11);
  EXPECT_GE(world.boid(1).position[1], 0);
  EXPECT_NEAR(world.boid(1).position[0], 2, 0.11);
}

TEST_P(Contact, BodiesKeepTheirRadiusClear) {
  const std::vector<Face> ring = torus(4, 2, 16, 8);
  const std::vector<std::pair<Scene, Depth>> cases{
      {scene_of(rock("radius = 4")), sphere({}, 4)},
      {scene_of(rock("size = " + text({4, 6, 8}))), box({}, {4, 6, 8})},
      {mesh_scene(ring), [&](Vec3d p) { return distance(ring, p); }}};
  for (auto [scene, depth] : cases) {
    scene.set("species.bird.count", 200);
    scene.set("species.bird.speed.max", 10);
    scene.set("species.bird.body.radius", 0.5);
    scene.set("goals.bait.weight", 50);
    World world(scene);
    double least = INFINITY;
    for (int look = 0; look < 5; ++look) {
      world.step(40);
      for (const Boid& boid : world.boids()) least = std::min(least, depth(position_of(boid)));
    }
    EXPECT_NEAR(least, 0.5, 0.01);
  }
}

TEST_P(Contact, ABodyKeepsToTheMiddleOfAPassageThatIsTooNarrow) {
  Scene scene = scene_of(rock("inside = true, size = " + text({38, 0.5, 38})));
  scene.set("species.bird.body.radius", 1);
  World world = with_boid(scene, {0, 0.1, 0}, {5, 0, 0});
  for (int step = 1; step <= 20; ++step) {
    world.step();
    EXPECT_LT(length(position_of(world.boid(0)) - Vec3d{0.1 * step, 0, 0}), 1e-4);
  }
}

TEST_P(Contact, ABoidThatWouldWrapIntoOrThroughASolidIsReflected) {
  for (const std::string& obstacles :
       {floor_at(-15), rock("at = " + text({0, -19.5, 0}) + ", size = " + text({4, 0.01, 4}))}) {
    Scene scene = scene_of(obstacles);
    scene.set("world.edges", "wrap");
    World world = with_boids(scene, {{{0, 19.5, 0}, {0, 100, 0}}, {{19.5, 0, 0}, {100, 0, 0}}});
    world.step();
    EXPECT_EQ(world.boid(0).position, (Vector{0, 19.5, 0}));
    EXPECT_EQ(world.boid(0).velocity, (Vector{0, -100, 0}));
    EXPECT_EQ(world.boid(1).position, (Vector{-18.5, 0, 0}));
  }
}

TEST_P(Contact, AStepOfSeveralLapsIsSweptAllTheWay) {
  Scene scene = scene_of(rock("radius = 1"));
  scene.set("world.edges", "wrap");
  scene.set("world.dt", 1);
  World world = with_boids(scene, {{{5, 0, 0}, {125, 0, 0}}, {{5, 2, 0}, {125, 0, 0}}});
  world.step();
  EXPECT_EQ(world.boid(0).position, (Vector{5, 0, 0}));
  EXPECT_EQ(world.boid(1).position, (Vector{10, 2, 0}));
}

TEST_P(Contact, ASolidThatIsPutOntoABoidPushesItOutTheNearestWay) {
  const auto expect_exit = [&](const Scene& scene, Vector from, Vec3d to, double within = 1e-3) {
    EXPECT_LT(length(pushed(from, scene) - to), within) << scene.to_toml();
  };
  expect_exit(scene_of(rock("radius = 10")), {3, 4, 0}, {6, 8, 0});
  expect_exit(scene_of(rock("radius = 2.5, inside = true")), {12, 16, 0}, {1.5, 2, 0});
  expect_exit(scene_of(rock("size = " + text({8, 6, 9}))), {1, -2, 0}, {1, -3, 0});
  expect_exit(scene_of(floor_at(3)), {1, -7, 0}, {1, 3, 0});
  expect_exit(mesh_scene(cube({-4, -3, -9}, {4, 3, 9})), {1, -2, 0}, {1, -3, 0});
  // The nearest face is beyond a wall.
  expect_exit(scene_of(rock("at = " + text({18, 0, 0}) + ", size = " + text({6, 30, 30}))),
              {19, 1, 0}, {15, 1, 0});
  if (GetParam() == 2) return;
  folder_.write("flat.asc", to_grid({{0, 0}, {0, 0}}));
  const Scene ground = scene_of(rock("file = 'flat.asc', at = " + text({-20, 3, -20})));
  expect_exit(ground, {1, -7, 0}, {1, 3, 0});
  expect_exit(ground, {19, -7, 0}, {19, 3, 0});
}

TEST_P(Contact, ABoidInOverlappingSolidsIsPushedToTheirCrease) {
  const Scene scene = scene_of(
      fmt::format("[obstacles]\na = {{ radius = 5, at = {} }}\nb = {{ radius = 5, at = {} }}",
                  text({3, 0, 0}), text({-3, 0, 0})));
  EXPECT_LT(length(pushed({0.1, 1, 0}, scene) - Vec3d{0, 4, 0}), 0.3);
}

TEST_P(Contact, NoBoidIsLeftInASolidThatPlowsThroughTheFlock) {
  const std::vector<Face> block = cube({-5, -5, -5}, {5, 5, 5});
  for (Scene scene : {scene_of(rock("size = " + text({10, 10, 10}))), mesh_scene(block)}) {
    scene.set("species.bird.count", 1000);
    scene.set("species.bird.speed.max", 1);
    World world(scene);
    for (int x = -19; x < 20; x += 2) {
      const Vec3d at{1.0 * x, 17, 0};
      world.set("obstacles.rock.at", value(at));
      world.step();
      for (const Boid& boid : world.boids()) {
        ASSERT_GE(box(at, {10, 10, 10})(position_of(boid)), 0);
        ASSERT_LE(largest(absolute(position_of(boid))), 20);
      }
    }
  }
}

TEST_P(Contact, AMeshIsSolidWhicheverWayItsFacesAreWound) {
  std::vector<Face> faces = cube({-2, -2, -2}, {2, 2, 2});
  for (std::size_t i = 0; i < faces.size(); i += 3) std::swap(faces[i][0], faces[i][1]);
  const Scene scene = mesh_scene(faces);
  EXPECT_TRUE(is_solid(scene, {0, 0, 0}));  // in line with the faces' diagonals
  EXPECT_TRUE(is_solid(scene, {1, -1.5, 0}));
  EXPECT_FALSE(is_solid(scene, {-3, 0, 0}));
  EXPECT_FALSE(is_solid(scene, {-3, 2, 0}));
}

TEST_P(Contact, OverlappingPartsOfAMeshAreSolidAndItsOpenPartsAreNot) {
  std::vector<Face> faces = cube({-2, -2, -2}, {2, 2, 2});
  for (const Face& face : cube({1, 1, -1}, {5, 5, 1})) faces.push_back(face);
  for (const Face& face : cube({-9, -9, -1}, {-5, -5, 1})) faces.push_back(face);
  faces.pop_back();
  const Scene scene = mesh_scene(faces);
  EXPECT_TRUE(is_solid(scene, {1.5, 1.5, 0}));
  EXPECT_TRUE(is_solid(scene, {4, 4, 0}));
  EXPECT_FALSE(is_solid(scene, {-7, -6, 0}));
}

TEST_P(Contact, AnOpenMeshCannotBeATank) {
  std::vector<Face> cup = cube({-2, -2, -2}, {2, 2, 2});
  cup.pop_back();
  EXPECT_THAT(error_of([&] { World world(mesh_scene(cup, ", inside = true")); }),
              HasSubstr("obstacles.rock.inside needs a closed mesh"));
}

TEST_P(ContactIn3d, GroundHasNoBottomAndItsHolesAreShafts) {
  const std::vector<double> row{0, 1, 1, NAN, 1, 1};
  folder_.write("ground.asc", to_grid({row, row}));
  Scene scene = scene_of(rock("file = 'ground.asc'"));  // the hole spans x = -4 to 12
  scene.set("world.edges", "open");
  EXPECT_TRUE(is_solid(scene, {-16, -15.1, 0}));
  EXPECT_FALSE(is_solid(scene, {-16, -14.9, 0}));
  EXPECT_TRUE(is_solid(scene, {-5, -5000, 0}));
  World world = with_boid(scene, {0, 0, 0}, {1, -500, 0});
  world.step(1000);
  EXPECT_NEAR(world.boid(0).position[1], -10000, 1);
  EXPECT_NEAR(world.boid(0).position[0], 11.99, 0.01);
}

TEST_P(Contact, RaysEndAtSolids) {
  for (Scene scene : {scene_of(rock("radius = 2")), scene_of(rock("size = " + text({4, 4, 4}))),
                      mesh_scene(cube({-2, -2, -2}, {2, 2, 2}))}) {
    scene.set("species.bird.vision.radius", 10);
    scene.set("species.bird.vision.angle", 0.001);
    scene.set("species.bird.vision.rays", 1);
    World world = with_boids(scene, {{{-5, 0, 0}, {1, 0, 0}}, {{-5, 3, 0}, {1, 0, 0}}});
    EXPECT_NEAR(world.explain(0).rays.at(0)[0], 3, 1e-4);
    EXPECT_NEAR(world.explain(1).rays.at(0)[0], 10, 1e-4);
  }
}

TEST(Slice, AMeshThatLiesInOrEndsAtThePlaneIsSolidThere) {
  const std::vector<Face> flat{{Vec3d{-2, -2, 0}, {2, -2, 0}, {2, 2, 0}},
                               {Vec3d{-2, -2, 0}, {2, 2, 0}, {-2, 2, 0}}};
  for (const auto& faces : {flat, cube({-2, -2, 0}, {2, 2, 1}), cube({-2, -2, -1}, {2, 2, 0})}) {
    const TempFolder folder;
    folder.write("rock.obj", to_obj(faces));
    const Scene scene = loners(2, rock("file = 'rock.obj'"), folder.path());
    EXPECT_THAT(error_of([&] { with_boid(scene, {1, 0, 0}); }), HasSubstr("obstacles.rock"));
    World world = with_boid(scene, {-5, 0, 0}, {500, 0, 0});
    world.step();
    EXPECT_NEAR(world.boid(0).position[0], -2, 1e-3);
  }
}

}  // namespace
}  // namespace volery
