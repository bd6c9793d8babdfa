// Thousands of fast boids are drawn toward a goal that a solid keeps them from.
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <fstream>

#include "io/mesh/surface_files.hpp"
#include "solid/scenes.hpp"

namespace volery {
namespace {

using namespace judge;

constexpr int kBoids = 2000;
constexpr int kSteps = 24;

struct Tally {
  int crossings = 0, too_fast_or_slow = 0, outside_walls = 0;
};

class Siege : public InEachSpace {
 protected:
  static Vec3d tilt() { return dimensions() == 2 ? Vec3d{0, 0, 25} : Vec3d{40, -70, 25}; }
  static std::string tilt_key() {
    return dimensions() == 2 ? "rotation = 25" : "rotation = " + text(tilt());
  }

  std::string mesh_key(const std::vector<Face>& faces) const {
    folder_.write("rock.obj", to_obj(faces));
    return "file = 'rock.obj'";
  }

  /// Lays siege with bare points that don't steer, and then with bodies that do.
  void expect_safe(const std::string& obstacles, const Judge& judge, Vec3d goal = {}) const {
    Scene scene = loners(dimensions(), obstacles, folder_.path());
    scene.set("world.dt", 0.05);
    scene.set("species.bird.count", kBoids);
    scene.set("species.bird.speed.min", 10);
    scene.set("species.bird.speed.max", 60);
    scene.set("goals.bait.at", value(goal));
    scene.set("goals.bait.weight", 600);
    for (const bool steers : {false, true}) {
      SCOPED_TRACE(steers ? "steering bodies" : "bare points");
      scene.set("species.bird.avoid.weight", steers ? 200 : 0);
      scene.set("species.bird.body.radius", steers ? 0.3 : 0);
      World world(scene);
      const Tally tally = watch(world, judge, kSteps);
      EXPECT_EQ(count_held(world, judge), 0);
      EXPECT_EQ(tally.crossings, 0);
      EXPECT_EQ(tally.too_fast_or_slow, 0);
      EXPECT_EQ(tally.outside_walls, 0);
      if (steers) {
        world.erase("goals.bait");
        EXPECT_EQ(count_stuck(world), 0);
        continue;
      }

      // The same boids do get through once the solid is gone, and the judge sees it.
      for (const std::string& name : scene.names("obstacles")) world.erase("obstacles." + name);
      EXPECT_GT(watch(world, judge, 2).crossings, kBoids / 20);
    }
  }

  static Tally watch(World& world, const Judge& judge, int steps) {
    Tally tally;
    std::vector<Boid> before = world.boids();
    for (int step = 0; step < steps; ++step) {
      world.step();
      std::vector<Boid> after = world.boids();
      for (std::size_t i = 0; i < after.size(); ++i) {
        const double speed = length(velocity_of(after[i]));
        tally.crossings += judge.crosses(position_of(before[i]), position_of(after[i]));
        tally.too_fast_or_slow += !(speed > 9.999 && speed < 60.001);
        tally.outside_walls += !(largest(absolute(position_of(after[i]))) <= 20);
      }
      before = std::move(after);
    }
    return tally;
  }

  /// A boid that crossed nothing is on the side where it was spawned, so a sample is enough.
  static int count_held(const World& world, const Judge& judge) {
    int held = 0;
    for (Id id = 0; id < kBoids; id += 10) held += judge.holds(position_of(world.boid(id)));
    return held;
  }

  /// The boids that don't move off in the next few steps.
  static int count_stuck(World& world) {
    std::vector<Boid> stuck = world.boids();
    for (int step = 0; step < 8 && !stuck.empty(); ++step) {
      world.step();
      std::erase_if(stuck, [&](const Boid& boid) {
        return length(position_of(world.boid(boid.id)) - position_of(boid)) > 0.01;
      });
    }
    return static_cast<int>(stuck.size());
  }

  TempFolder folder_;
};

INSTANTIATE_TEST_SUITE_P(Dimensions, Siege, testing::Values(2, 3),
                         testing::PrintToStringParamName());

using SiegeIn3d = Siege;
INSTANTIATE_TEST_SUITE_P(Dimensions, SiegeIn3d, testing::Values(3),
                         testing::PrintToStringParamName());

TEST_P(Siege, ASphereHolds) { expect_safe(rock("radius = 6"), solid(sphere({}, 6))); }

TEST_P(Siege, ATurnedBoxHolds) {
  expect_safe(rock("size = " + text({9, 5, 7}) + ", " + tilt_key()),
              solid(box({}, {9, 5, 7}, tilt())));
}

TEST_P(Siege, AWallThinnerThanAFloatStepHolds) {
  const Vec3d at = flat({5, 5, 5});
  const Depth side = plane(at, rotated({1, 0, 0}, tilt()));
  expect_safe(
      rock(fmt::format("at = {}, size = {}, {}", text(at), text({1e-7, 200, 200}), tilt_key())),
      {solid(box(at, {1e-7, 200, 200}, tilt())).holds,
       [=](Vec3d p, Vec3d q) { return side(p) * side(q) <= 0; }});
}

TEST_P(Siege, ACapsuleHolds) {
  expect_safe(
      rock(fmt::format("at = {}, to = {}, radius = 2", text({-6, -3, -2}), text({6, 3, 2}))),
      solid(capsule(flat({-6, -3, -2}), flat({6, 3, 2}), 2)));
}

TEST_P(Siege, ACylinderHoldsFromBothSides) {
  const Vec3d at = flat({-6, -3, -2}), to = flat({6, 3, 2});
  const std::string keys =
      fmt::format("shape = 'cylinder', at = {}, to = {}, radius = 5", text(at), text(to));
  expect_safe(rock(keys), solid(cylinder(at, to, 5)));
  expect_safe(rock(keys + ", inside = true"), tank(cylinder(at, to, 5)), {19, 19, 0});
}

// An octahedron, among whose points some are inside it, on its edges, or there twice.
TEST_P(Siege, AHullHoldsFromBothSides) {
  std::vector<std::string> points;
  for (int k = 0; k < dimensions(); ++k)
    for (const double reach : {-9, 2, 9, 9}) {
      Vec3d point;
      point[k] = reach;
      points.push_back(text(point));
    }
  points.push_back(text({4.5, 4.5, 0}));
  const Depth depth = [](Vec3d p) { return std::abs(p[0]) + std::abs(p[1]) + std::abs(p[2]) - 9; };
  const std::string keys = fmt::format("points = [{}]", fmt::join(points, ", "));
  expect_safe(rock(keys), solid(depth));
  expect_safe(rock(keys + ", inside = true"), tank(depth), {19, 19, 0});
}

TEST_P(Siege, AMirroredMeshHolds) {
  const std::string keys = mesh_key(cube({-2, -3, -1}, {6, 1, 5})) + ", " + tilt_key();
  expect_safe(
      rock(keys + ", scale = " + text({-1.5, 2, 1})),
      solid(box(rotated({-3, -2, dimensions() == 2 ? 0.0 : 2.0}, tilt()), {12, 8, 6}, tilt())));
}

TEST_P(Siege, APlaneThatMeetsTheWallsHolds) {
  expect_safe(rock("normal = " + text({1, 3, 1})), solid(plane({}, flat({1, 3, 1}))),
              {-30, -20, 0});
}

TEST_P(Siege, ASharpWedgeHolds) {
  const Depth left = plane({}, {1, 0.1, 0});
  const Depth right = plane({}, {-1, 0.1, 0});
  const auto holds = [=](Vec3d p) { return left(p) < 0 || right(p) < 0; };
  expect_safe(fmt::format("[obstacles]\na.normal = {}\nb.normal = {}", text({1, 0.1, 0}),
                          text({-1, 0.1, 0})),
              {holds, [=](Vec3d, Vec3d to) { return holds(to); }}, {0, -10, 0});
}

TEST_P(Siege, AHeapOfOverlappingSpheresHolds) {
  std::string obstacles = "[obstacles]\n";
  std::vector<Judge> balls;
  for (int i = 0; i < 40; ++i) {
    const Vec3d at = flat(rotated({i * 0.2, 0, 0}, {0, i * 57.0, i * 137.0}));
    obstacles += fmt::format("s{} = {{ at = {}, radius = 2 }}\n", i, text(at));
    balls.push_back(solid(sphere(at, 2)));
  }
  const auto crosses = [&](Vec3d p, Vec3d q) {
    return std::any_of(balls.begin(), balls.end(),
                       [&](const Judge& ball) { return ball.crosses(p, q); });
  };
  expect_safe(obstacles, {[&](Vec3d p) { return crosses(p, p); }, crosses});
}

TEST_P(Siege, TanksHold) {
  const Vec3d goal{19, 19, 0};
  expect_safe(rock("radius = 9, inside = true"), tank(sphere({}, 9)), goal);
  expect_safe(rock("inside = true, size = " + text({19, 9, 12}) + ", " + tilt_key()),
              tank(box({}, {19, 9, 12}, tilt())), goal);
  expect_safe(rock(fmt::format("at = {}, to = {}, radius = 5, inside = true", text({-6, 3, -2}),
                               text({6, -3, 2}))),
              tank(capsule(flat({-6, 3, -2}), flat({6, -3, 2}), 5)), goal);
}

TEST_P(Siege, AClosedMeshHoldsFromBothSides) {
  const std::vector<Face> ring = torus(2, 1, 20, 9);
  const std::string keys = mesh_key(ring) + ", scale = 4, " + tilt_key();
  const std::vector<Face> faces = placed(ring, 4, tilt(), {});
  expect_safe(rock(keys), closed(faces), rotated({8, 0, 0}, tilt()));
  expect_safe(rock(keys + ", inside = true"), closed(faces, true));
}

TEST_P(Siege, AnOpenMeshHolds) {
  std::vector<Face> cup = cube({-6, -6, -6}, {6, 6, 6});
  cup.resize(10);
  expect_safe(rock(mesh_key(cup) + ", " + tilt_key()), sheet(placed(cup, 1, tilt(), {})),
              rotated({-7, 0, 0}, tilt()));
}

TEST_P(SiegeIn3d, RoughGroundWithHolesHolds) {
  std::vector<std::vector<double>> rows = crags();
  folder_.write("ground.asc", to_grid(rows));
  const Vec3d at{-16, -2, -15};
  const Vec3d size{32, 9, 30};
  expect_safe(rock(fmt::format("file = 'ground.asc', at = {}, size = {}", text(at), text(size))),
              terrain(rows, at, size), {1, -12, 0});
}

TEST_P(Siege, TheRealMeshesHoldFromBothSides) {
  const std::filesystem::path meshes = VOLERY_SHARED_DATA "/meshes";
  if (!std::filesystem::exists(meshes)) GTEST_SKIP() << meshes << " is absent";
  // Polygons that aren't flat have no one right cut, so the judge is given our reader's.
  const Mesh control = read_mesh(meshes / "spot_control_mesh.obj");
  std::vector<Face> control_faces;
  control_faces.reserve(control.triangles.size());
  for (const auto& [a, b, c] : control.triangles)
    control_faces.push_back(
        {Vec3d(control.vertices[a]), Vec3d(control.vertices[b]), Vec3d(control.vertices[c])});

  for (const auto& [name, model] :
       {std::pair("spot_control_mesh.obj", control_faces),
        std::pair("spot_triangulated.obj", read_obj(meshes / "spot_triangulated.obj"))}) {
    SCOPED_TRACE(name);
    const std::string keys =
        fmt::format("file = '{}', scale = 14, {}", (meshes / name).generic_string(), tilt_key());
    const std::vector<Face> faces = placed(model, 14, tilt(), {});
    expect_safe(rock(keys), closed(faces));
    expect_safe(rock(keys + ", inside = true"), closed(faces, true), {19, -19, 0});
  }
}

TEST_P(SiegeIn3d, TheRealTerrainHolds) {
  const std::filesystem::path file = VOLERY_SHARED_DATA "/terrain/srtm_colorado.asc";
  if (!std::filesystem::exists(file)) GTEST_SKIP() << file << " is absent";
  std::ifstream in(file);
  for (int line = 0; line < 6; ++line) in.ignore(100, '\n');
  std::vector<std::vector<double>> rows(144, std::vector<double>(240));
  double low = INFINITY;
  double high = 0;
  for (auto& row : rows) {
    for (double& height : row) {
      in >> height;
      low = std::min(low, height);
      high = std::max(high, height);
    }
  }
  ASSERT_GT(low, 0);
  for (auto& row : rows)
    for (double& height : row) height = (height - low) / (high - low);
  expect_safe(rock(fmt::format("file = '{}'", file.generic_string())),
              terrain(rows, Vec3d::splat(-20), {40, 10, 40}), {0, -30, 0});
}

}  // namespace
}  // namespace volery
